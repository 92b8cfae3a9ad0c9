// Package alike groups messages that differ only in names, paths and numbers, as when the
// engine is missing for every city, so that each is said once.
package alike

import (
	"fmt"
	"path/filepath"
	"regexp"
	"slices"
	"strings"

	"github.com/lifeplay-revival/reprise/cmd/reprise/internal/records"
	"github.com/lifeplay-revival/reprise/cmd/reprise/internal/state"
	"github.com/lifeplay-revival/reprise/internal/pack"
)

// An Item is a message about one subject.
type Item struct {
	Kind string // items of different kinds are never grouped
	records.Problem
}

// A Group is items that are alike.
type Group struct {
	Kind string
	Each []records.Problem
	// Failure is their text, with an ellipsis wherever they differ.
	records.Failure
	Differs bool
}

// Subjects returns the subject of each item.
func (g Group) Subjects() (subjects []string) {
	for _, p := range g.Each {
		subjects = append(subjects, p.Subject)
	}
	return subjects
}

// Groups returns the groups in the order of their first items. The cities, if any, tell
// which file and folder names may differ although they hold spaces.
func Groups(items []Item, cities []*state.City) (groups []Group) {
	type key struct{ kind, cause, next string }
	type shared struct {
		group       int
		cause, next pattern
	}
	seen, folders, files := map[key]shared{}, inputFolders(cities), map[string][]string{}
	for _, c := range cities {
		files[c.Name] = []string{c.Zip, c.Planned.Input}
	}
	for _, item := range items {
		variable := variableWords(slices.Concat([]string{item.Subject, pack.IDPrefix}, files[item.Subject], folders))
		cause, next := newPattern(item.Cause, variable), newPattern(item.Next, variable)
		k := key{item.Kind, cause.key(), next.key()}
		s, ok := seen[k]
		if !ok {
			s = shared{len(groups), cause, next}
			seen[k], groups = s, append(groups, Group{Kind: item.Kind})
		}
		g := &groups[s.group]
		g.Each = append(g.Each, item.Problem)
		g.Failure = records.Failure{Cause: s.cause.merge(cause), Next: s.next.merge(next)}
		g.Differs = g.Differs || g.Failure != item.Failure
	}
	return groups
}

// inputFolders returns the last element of each folder that holds an input, as it stands in a path.
func inputFolders(cities []*state.City) (folders []string) {
	for _, c := range cities {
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
