package source

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"maps"
	"path/filepath"
	"regexp"
	"slices"
	"strings"

	"github.com/lifeplay-revival/reprise/internal/cli/hint"
	"github.com/lifeplay-revival/reprise/internal/names"
	"github.com/lifeplay-revival/reprise/internal/safefile"
)

// An Entry is a city of the inputs: its one map, or the reason that it has none.
type Entry struct {
	City string
	Map  *Map
	Err  error
	Path string // the input that Err is about
}

// A Note tells of an input that was not used.
type Note struct {
	City string // empty if it concerns none
	Text string
}

// Find returns the cities of inputs in name order, without searching the subfolders in skip.
func Find(ctx context.Context, inputs, skip []string) ([]Entry, []Note, error) {
	files, err := search(ctx, inputs, skip)
	if err != nil {
		return nil, nil, err
	}
	var notes []Note
	byCity := map[string][]finding{}
	for _, in := range files {
		notes = append(notes, in.notes...)
		for _, found := range in.findings {
			key := names.Fold(found.city)
			byCity[key] = append(byCity[key], found)
		}
	}
	var entries []Entry
	for _, key := range slices.Sorted(maps.Keys(byCity)) {
		c := selection{candidates: byCity[key]}
		entries = append(entries, c.resolve(ctx)...)
		notes = append(notes, c.notes...)
	}
	return entries, notes, ctx.Err()
}

// A selection chooses among the inputs that give one city.
type selection struct {
	candidates []finding
	notes      []Note
}

// A second download of Biysk_Fixed.zip is named "Biysk_Fixed (1).zip".
var fixedInput = regexp.MustCompile(`(?i)_fixed( ?\(\d+\))?$`)

func (c *selection) resolve(ctx context.Context) []Entry {
	slices.SortStableFunc(c.candidates, func(a, b finding) int {
		return cmp.Or(len(filepath.Base(a.path))-len(filepath.Base(b.path)), len(a.path)-len(b.path), strings.Compare(a.path, b.path))
	})
	c.prefer("which is the fixed one", func(f finding) bool { return fixedInput.MatchString(stem(filepath.Base(f.path))) })

	// Each input without a map is a failure of its own. If the city's name is already used by
	// another entry, the failure gets the input's path in its name.
	var entries, failures []Entry
	sound := slices.DeleteFunc(slices.Clone(c.candidates), func(f finding) bool { return f.m == nil })
	for _, f := range c.candidates {
		if f.m == nil && len(sound)+len(failures) == 0 {
			failures = append(failures, Entry{City: f.city, Err: f.err, Path: f.path})
		} else if f.m == nil {
			failures = append(failures, Entry{City: fmt.Sprintf("%s (%s)", f.city, f.path), Err: f.err, Path: f.path})
		}
	}
	c.candidates = sound
	if len(sound) > 0 {
		entries = append(entries, c.choose(ctx))
	}
	return append(entries, failures...)
}

func (c *selection) choose(ctx context.Context) Entry {
	differs := func(f finding) bool { return !sameFiles(ctx, c.candidates[0].m, f.m) }
	if slices.ContainsFunc(c.candidates[1:], differs) {
		c.prefer("which is no placeholder", func(f finding) bool { return !isPlaceholder(ctx, f.m) })
	}
	first := c.candidates[0]
	if slices.ContainsFunc(c.candidates[1:], differs) {
		var labels []string
		for _, f := range c.candidates {
			labels = append(labels, f.m.label())
		}
		conflict := errors.New(strings.Join(labels, " and ") + " give different maps of this city")
		return Entry{City: first.city, Path: first.path, Err: hint.Wrap(conflict, "move the wrong one away, or end the right one's name with _Fixed")}
	}
	c.prefer("which holds the same map", func(f finding) bool { return f.m == first.m })
	return Entry{City: first.city, Map: first.m}
}

// prefer keeps only the better candidates, if there are any, and writes a note for each other.
func (c *selection) prefer(reason string, better func(finding) bool) {
	var winners, losers []finding
	for _, f := range c.candidates {
		if better(f) {
			winners = append(winners, f)
		} else {
			losers = append(losers, f)
		}
	}
	if len(winners) == 0 {
		return
	}
	for _, f := range losers {
		c.notes = append(c.notes, Note{winners[0].city, fmt.Sprintf("%s is superseded by %s, %s", f.path, winners[0].path, reason)})
	}
	c.candidates = winners
}

// isPlaceholder decodes the whole map, since one sign of a placeholder is its number of buildings.
// A map that can't be read is left in the selection, to fail later.
func isPlaceholder(ctx context.Context, m *Map) bool {
	o, err := m.Open()
	if err != nil {
		return false
	}
	defer o.Close()
	decoded, err := o.Decode(ctx, DecodeOptions{})
	return err == nil && decoded.Placeholder != ""
}

func sameFiles(ctx context.Context, a, b *Map) bool {
	if a.MapBytes != b.MapBytes {
		return false
	}
	if a.isZipped() && b.isZipped() {
		return slices.Equal(a.CRCs, b.CRCs)
	}
	var sums []string
	for _, m := range []*Map{a, b} {
		o, err := m.Open()
		if err != nil {
			return false
		}
		hash := safefile.NewDigest()
		err = copyParts(ctx, hash, o.parts...)
		o.Close()
		if err != nil {
			return false
		}
		sums = append(sums, hash.Sum())
	}
	return sums[0] == sums[1]
}
