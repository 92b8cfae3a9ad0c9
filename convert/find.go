package convert

import (
	"context"
	"fmt"
	"slices"
	"strings"

	"github.com/lifeplay-revival/reprise/convert/internal/source"
	"github.com/lifeplay-revival/reprise/internal/cli/hint"
	"github.com/lifeplay-revival/reprise/internal/names"
)

// A Note tells of an input that was not used, such as a zip that a fixed one replaces.
type Note struct {
	City string // empty if it concerns no city
	Text string
}

// FindOptions narrow a search.
type FindOptions struct {
	Skip []string // folders that are not searched, unless they are inputs themselves
}

// Find returns the cities of inputs in name order. An input is a city's zip, a .uasset or .uexp,
// or a folder, which is searched recursively. A bad input becomes a city with an Err.
// Only zip directories and package headers are read, unless two inputs give the same city.
func Find(ctx context.Context, inputs []string, opts FindOptions) ([]Found, []Note, error) {
	entries, skipped, err := source.Find(ctx, inputs, opts.Skip)
	if err != nil {
		return nil, nil, err
	}
	var notes []Note
	for _, note := range skipped {
		notes = append(notes, Note(note))
	}
	if len(entries) == 0 {
		return nil, notes, noCityError(inputs, notes)
	}
	cities := make([]Found, len(entries))
	for i, entry := range entries {
		cities[i] = newFound(entry)
	}
	slices.SortStableFunc(cities, func(a, b Found) int { return names.Compare(a.Name, b.Name) })
	return cities, notes, nil
}

func noCityError(inputs []string, notes []Note) error {
	lines := []string{"give the folder that holds the cities' zips or .uasset files"}
	for _, note := range notes {
		lines = append(lines, note.Text)
	}
	return hint.Wrap(fmt.Errorf("found no city in %s", strings.Join(inputs, ", ")), strings.Join(lines, "\n  "))
}
