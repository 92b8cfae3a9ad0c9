package report

import (
	"cmp"
	"fmt"
	"maps"
	"net/url"
	"path/filepath"
	"slices"
	"strings"

	"github.com/lifeplay-revival/reprise/internal/safefile"
	"github.com/lifeplay-revival/reprise/internal/winname"
	"github.com/lifeplay-revival/reprise/odbl"
)

// A long list is folded after this many, so that the gallery stays near.
const shownAtFirst = 5

// A view is a Page, worked out for the template.
type view struct {
	Failures, MoreFailures []failureGroup
	Notes, MoreNotes       []string
	Cards                  []card
	States                 []tally

	Cities, Failed, Warned int
	Written                odbl.Counts
	GeoJSONBytes           int64
}

// A failureGroup is the cities that failed alike, as when the engine is missing for all.
type failureGroup struct {
	Cities      []string
	Cause, Next string
}

type tally struct {
	Name  string
	Count int
}

type card struct {
	City
	Failed  bool
	Picture string
	Counts  []count
	Span    string
	Area    int64 // square metres, to sort by
	Ratio   float64
	Files   []fileRow
}

type count struct {
	Kind           string
	Written, Total int
}

type fileRow struct {
	File
	Name, Link string
}

func newView(dir string, page Page, pictures []picture) view {
	var v view
	v.Failures, v.MoreFailures = fold(groupFailures(page.Failures))
	v.Notes, v.MoreNotes = fold(page.Notes)

	failed := map[string]bool{}
	for _, f := range page.Failures {
		failed[winname.Fold(f.City)] = true
	}
	all, states := maps.Clone(failed), map[string]int{}
	for i, city := range page.Cities {
		c := newCard(dir, city, pictures[i])
		c.Failed = failed[winname.Fold(city.Name)]
		v.Cards = append(v.Cards, c)
		all[winname.Fold(city.Name)] = true
		states[city.State]++
		v.Warned += min(len(c.Warnings), 1)
		v.Written.Roads += city.Written.Roads
		v.Written.Buildings += city.Written.Buildings
		v.GeoJSONBytes += city.GeoJSON.Bytes
	}
	v.Cities, v.Failed = len(all), len(failed)
	delete(states, "")
	for _, state := range slices.Sorted(maps.Keys(states)) {
		v.States = append(v.States, tally{state, states[state]})
	}
	slices.SortStableFunc(v.Cards, func(a, b card) int { return cmp.Compare(winname.Fold(a.Name), winname.Fold(b.Name)) })
	return v
}

func fold[T any](list []T) (shown, more []T) {
	if len(list) <= shownAtFirst+1 {
		return list, nil
	}
	return list[:shownAtFirst], list[shownAtFirst:]
}

func groupFailures(failures []Failure) []failureGroup {
	var groups []failureGroup
	for _, f := range failures {
		i := slices.IndexFunc(groups, func(g failureGroup) bool { return g.Cause == f.Cause && g.Next == f.Next })
		if i < 0 {
			i, groups = len(groups), append(groups, failureGroup{Cause: f.Cause, Next: f.Next})
		}
		groups[i].Cities = append(groups[i].Cities, f.City)
	}
	return groups
}

func newCard(dir string, city City, p picture) card {
	c := card{City: city, Counts: []count{
		{"Roads", city.Written.Roads, city.Totals.Roads},
		{"Buildings", city.Written.Buildings, city.Totals.Buildings},
		{"Parks", city.Written.Parks, city.Totals.Parks},
		{"Waters", city.Written.Waters, city.Totals.Waters},
	}}
	c.Warnings = slices.Concat(city.Warnings, ownWarnings(city, p))
	if p.name != "" {
		c.Picture = picturesDir + "/" + p.name
	}
	if width, height := city.Extent.Right()-city.Extent.Left(), city.Extent.Top()-city.Extent.Bottom(); width+height > 0 {
		c.Span, c.Area = span(width, height), int64(width*height)
	}
	if city.PlainBytes > 0 {
		c.Ratio = 100 * float64(city.CompressedBytes) / float64(city.PlainBytes)
	}
	for _, f := range []File{city.GeoJSON, city.Notice, city.Pack} {
		if f.Path != "" {
			c.Files = append(c.Files, fileRow{f, filepath.Base(f.Path), link(dir, f.Path)})
		}
	}
	return c
}

func ownWarnings(city City, p picture) []string {
	var warnings []string
	if city.Written != city.Totals {
		warnings = append(warnings, "the GeoJSON's counts differ from the map's totals")
	}
	if city.Totals.Buildings == 0 {
		warnings = append(warnings, "no buildings")
	}
	if p.err != nil {
		warnings = append(warnings, "no preview: "+p.err.Error())
	}
	return warnings
}

func span(width, height float64) string {
	if max(width, height) < 1000 {
		return fmt.Sprintf("%.0f × %.0f m", width, height)
	}
	return fmt.Sprintf("%.1f × %.1f km", width/1000, height/1000)
}

// link returns the address of path from dir, or "" if it wouldn't follow dir to another place.
func link(dir, path string) string {
	relative := safefile.Relative(dir, path)
	if !filepath.IsLocal(relative) {
		return ""
	}
	address := "."
	for element := range strings.SplitSeq(relative, "/") {
		address += "/" + url.PathEscape(element)
	}
	return address
}
