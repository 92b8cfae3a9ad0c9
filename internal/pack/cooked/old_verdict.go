package cooked

import (
	"fmt"
	"slices"
	"strings"
)

// NotRead starts the warning of a Verdict whose Read is false.
const NotRead = "its cooked files were not read"

// Want is what the cooked files should be.
type Want struct {
	Pack   string // its id; if empty, no map is looked for
	City   string // the name of the map's asset; if empty, any name that gives the pack's id
	Engine string // by default the game's
}

// A Verdict says whether the game can use the cooked files.
type Verdict struct {
	Failures []string // certain
	Warnings []string // inferred; the first starts with NotRead if Read is false
	// Read is false if a file is no container, has an unknown version, or hides whether it holds the map.
	Read       bool
	Engine     string // such as "5.7 to 5.8"; empty if unknown
	MapFound   bool   // the package /<pack>/StreetMap/<City> is there
	Containers []Report
}

// A Report is the verdict on one container.
type Report struct {
	File     string   `json:"file"`
	Engine   string   `json:"engine"`
	Packages []string `json:"packages"`
	// Problems are its failures and then its warnings, with those of the whole pack.
	Problems     []string `json:"problems"`
	CheckedShare float64  `json:"checked_share"` // of the .ucas, from 0 to 1
}

// An Error holds the failures of a Verdict. The caller adds the pack's name and the next step.
type Error struct{ Causes []string }

func (e *Error) Error() string { return strings.Join(e.Causes, ", and ") }

// Err returns an *Error if there are Failures, and nil if not.
func (v Verdict) Err() error {
	if len(v.Failures) == 0 {
		return nil
	}
	return &Error{v.Failures}
}

// findings are sentences, by their weight.
type findings struct{ failures, warnings, unread []string }

func (f findings) plus(other findings) findings {
	return findings{slices.Concat(f.failures, other.failures), slices.Concat(f.warnings, other.warnings), slices.Concat(f.unread, other.unread)}
}

func (f findings) allWarnings() []string {
	if len(f.unread) == 0 {
		return f.warnings
	}
	return slices.Concat([]string{fmt.Sprintf("%s (%s)", NotRead, some(f.unread))}, f.warnings)
}

// Judge holds the facts against what is wanted.
func (f Facts) Judge(want Want) Verdict {
	v := Verdict{Containers: []Report{}}
	var ofMap, all findings
	v.MapFound, ofMap = f.findMap(want)
	var engineNames []string
	for _, c := range f.Containers {
		own := c.judge(want.Engine)
		all = all.plus(own)
		own = own.plus(ofMap)
		v.Containers = append(v.Containers, Report{
			File: c.File, Engine: c.Engine(), CheckedShare: c.CheckedShare,
			// Never nil, so that JSON has a list.
			Packages: append([]string{}, c.Packages...),
			Problems: append([]string{}, slices.Concat(own.failures, own.allWarnings())...),
		})
		if name := c.Engine(); name != "" && !slices.Contains(engineNames, name) {
			engineNames = append(engineNames, name)
		}
	}
	all = all.plus(ofMap)
	if !slices.ContainsFunc(f.Containers, Container.isTOC) {
		all.unread = append(all.unread, "there is no .utoc")
	}
	v.Failures, v.Warnings, v.Read = all.failures, all.allWarnings(), len(all.unread) == 0
	v.Engine = strings.Join(engineNames, ", ")
	return v
}

func (c Container) isTOC() bool { return strings.HasSuffix(strings.ToLower(c.File), ".utoc") }

func (c Container) judge(version string) findings {
	found := findings{slices.Clone(c.Damage), slices.Clone(c.Doubts), slices.Clone(c.Unread)}
	if c.hasUnknownHeader() {
		found.unread = append(found.unread, fmt.Sprintf("%s: unknown version %d of the container header", c.File, c.HeaderVersion))
	}
	wanted, known := findEngine(version)
	switch {
	case !known:
		if c.Engine() != "" {
			found.warnings = append(found.warnings, fmt.Sprintf("%s looks cooked by Unreal %s, and what Unreal %s writes is not known", c.File, c.Engine(), version))
		}
	case c.otherEngine(wanted) != "":
		found.failures = append(found.failures, c.otherEngine(wanted))
	case c.PakVersion != 0 && c.PakVersion != wanted.pak:
		age := "an older"
		if c.PakVersion > wanted.pak {
			age = "a newer"
		}
		found.warnings = append(found.warnings, fmt.Sprintf("%s.pak has version %d, that of %s Unreal: %s writes %d", stem(c.File), c.PakVersion, age, wanted.name, wanted.pak))
	}
	return found
}

// some spells the start of a list.
func some(items []string) string {
	const shown = 4
	if len(items) > shown {
		return fmt.Sprintf("%s and %d more", strings.Join(items[:shown], ", "), len(items)-shown)
	}
	return strings.Join(items, ", ")
}
