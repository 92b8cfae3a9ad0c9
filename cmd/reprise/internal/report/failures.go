package report

import (
	"fmt"
	"path/filepath"
	"regexp"
	"slices"
	"strings"

	"github.com/lifeplay-revival/reprise/cmd/reprise/internal/state"
	"github.com/lifeplay-revival/reprise/internal/pack"
)

// A failureGroup is the failures that differ only in names, paths and numbers, as when the engine is missing for all.
type failureGroup struct {
	State state.State // empty for a problem that is no city's
	Each  []state.Problem
	// Failure is their text, with an ellipsis wherever they differ.
	state.Failure
	Differs bool
}

func groupFailures(view *state.View) (groups []failureGroup) {
	for _, p := range view.Problems {
		if i := slices.IndexFunc(groups, func(g failureGroup) bool { return g.Failure == p.Failure }); i >= 0 {
			groups[i].Each = append(groups[i].Each, p)
		} else {
			groups = append(groups, failureGroup{Each: []state.Problem{p}, Failure: p.Failure})
		}
	}
	type key struct {
		state       state.State
		cause, next string
	}
	type shared struct {
		group       int
		cause, next pattern
	}
	seen, folders := map[key]shared{}, inputFolders(view)
	for _, c := range view.Cities {
		if c.Failure.Cause == "" {
			continue
		}
		variable := variableWords(append([]string{c.Name, c.Zip, c.Planned.Input, pack.IDPrefix}, folders...))
		cause, next := newPattern(c.Failure.Cause, variable), newPattern(c.Failure.Next, variable)
		k := key{c.State, cause.key(), next.key()}
		s, ok := seen[k]
		if !ok {
			s = shared{len(groups), cause, next}
			seen[k], groups = s, append(groups, failureGroup{State: c.State})
		}
		g := &groups[s.group]
		g.Each = append(g.Each, state.Problem{Subject: c.Name, Failure: c.Failure})
		g.Failure = state.Failure{Cause: s.cause.merge(cause), Next: s.next.merge(next)}
		g.Differs = g.Differs || g.Failure != c.Failure
	}
	return groups
}

// inputFolders returns the last element of each folder that holds an input, as it stands in a path.
func inputFolders(view *state.View) (folders []string) {
	for _, c := range view.Cities {
		if folder := filepath.Base(filepath.Dir(c.Planned.Input)) + string(filepath.Separator); !slices.Contains(folders, folder) {
			folders = append(folders, folder)
		}
	}
	return folders
}

// variableWords matches a word that holds a slash, a digit, or one of names, which may hold spaces.
func variableWords(names []string) *regexp.Regexp {
	marks := `[/\\\d]`
	for _, name := range names {
		if name != "" {
			marks += "|" + regexp.QuoteMeta(strings.ToValidUTF8(name, "\uFFFD"))
		}
	}
	re := regexp.MustCompile(`(?:\S*(?:` + marks + `))+(?:\S*[^\s:,;])?`)
	re.Longest()
	return re
}

// A pattern is a text cut into parts: those at even places are fixed, and those between them vary.
type pattern []string

func newPattern(text string, variable *regexp.Regexp) (p pattern) {
	end := 0
	for _, match := range variable.FindAllStringIndex(text, -1) {
		p, end = append(p, text[end:match[0]], text[match[0]:match[1]]), match[1]
	}
	return append(p, text[end:])
}

func (p pattern) key() string {
	var fixed []string
	for i := 0; i < len(p); i += 2 {
		fixed = append(fixed, p[i])
	}
	return fmt.Sprintf("%q", fixed)
}

// merge blanks the parts of p that differ in a pattern with the same key, and returns what is left.
func (p pattern) merge(other pattern) string {
	for i := range p {
		if p[i] != other[i] {
			p[i] = "…"
		}
	}
	return strings.Join(p, "")
}
