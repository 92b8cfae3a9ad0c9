package convert

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"io"
	"path/filepath"
	"slices"
	"strings"
	"time"

	"github.com/lifeplay-revival/reprise/convert/internal/source"
	"github.com/lifeplay-revival/reprise/internal/cli/hint"
	"github.com/lifeplay-revival/reprise/internal/names"
	"github.com/lifeplay-revival/reprise/uasset"
)

// Found is a city of the inputs. Its source is its zip, or its loose .uasset and .uexp.
type Found struct {
	Name string
	// Err says why the city is unusable. Only Name, Input, File and Source are then set.
	Err error

	Input    string // the file on disk: the zip, the zip around it, or the .uasset
	InnerZip string // the name of the city's zip if it is inside Input, as in Mega's download of a folder
	File     string // the source's file name, which the outputs cite and the list of dates gives
	Source   string // the source as a message names it: Input, followed by the inner zip if there is one

	Bytes    int64     // the size of the source
	Modified time.Time // the time of Input, or of its .uexp if that is later
	CRCs     []uint32  // the checksums of the map's files in the zip; nil for loose files
	MapBytes int64     // the size of the map, inflated

	source *source.Map
}

// A Note tells of an input that was not used, such as a zip that a fixed one replaces.
type Note struct {
	City string `json:"city,omitempty"`
	Text string `json:"text"`
}

// FindOptions narrow a search.
type FindOptions struct {
	Skip []string // folders that are not searched, unless they are inputs themselves
}

// ErrNoCity matches Find's error for inputs that hold no city at all.
var ErrNoCity = errors.New("found no city")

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
	return hint.Wrap(fmt.Errorf("%w in %s", ErrNoCity, strings.Join(inputs, ", ")), strings.Join(lines, "\n  "))
}

func newFound(entry source.Entry) Found {
	m := entry.Map
	if m == nil {
		return Found{Name: entry.City, Err: entry.Err, Input: entry.Path, File: filepath.Base(entry.Path), Source: entry.Path}
	}
	city := Found{
		Name: entry.City, Input: m.Path, File: m.Name(), Source: m.Where(),
		Bytes: m.Bytes, Modified: m.Modified, CRCs: m.CRCs, MapBytes: m.MapBytes, source: m,
	}
	if m.Nested() {
		city.InnerZip = m.Name()
	}
	return city
}

// MatchName returns the known city that a person means by typed, going by its letters and digits.
// If there is none, or several, it returns typed with an error that suggests what to type.
func MatchName(typed string, known []string) (string, error) {
	typed = source.CityName(strings.TrimSpace(typed))
	var alike []string
	for _, name := range known {
		if names.Compare(name, typed) == 0 {
			return name, nil
		}
		if names.Key(name) == names.Key(typed) {
			alike = append(alike, name)
		}
	}
	switch len(alike) {
	case 0:
		return typed, hint.Wrap(fmt.Errorf("no city named %q was found in the inputs", typed),
			cmp.Or(names.Suggest(typed, known), "check that its zip is among them"))
	case 1:
		return alike[0], nil
	}
	return typed, hint.Wrap(fmt.Errorf("%q could be %s", typed, strings.Join(alike, " or ")), "spell it as the one that you mean")
}

// Zipped reports whether the city's source is a zip.
func (f Found) Zipped() bool { return f.CRCs != nil }

// Stamp returns a text that changes when the source's size, time or checksums do. It reads
// nothing, so a cache can use it to tell whether the result of SHA256 still holds.
func (f Found) Stamp() string {
	return fmt.Sprintf("%d %d %x", f.Bytes, f.Modified.UnixNano(), f.CRCs)
}

// SHA256 reads the whole source, and returns the hash that the outputs and the packs state.
func (f Found) SHA256(ctx context.Context) (string, error) {
	open, err := f.open()
	if err != nil {
		return "", err
	}
	defer open.Close()
	return open.Hash(ctx)
}

// CopySource writes the bytes that SHA256 hashes: the city's zip, even from inside another,
// or its loose .uasset and then its .uexp.
func (f Found) CopySource(ctx context.Context, w io.Writer) error {
	open, err := f.open()
	if err != nil {
		return err
	}
	defer open.Close()
	if err := open.CopyTo(ctx, w); err != nil {
		return fmt.Errorf("copying %s: %w", f.File, err)
	}
	return nil
}

// ReadOptions configure ReadMap.
type ReadOptions struct {
	uasset.ReadOptions
	// Progress, if set, gets the size of each piece of the map that is read. The sizes add up to MapBytes.
	Progress func(mapBytes int)
}

// ReadMap decodes the city's map, and gives opts.Visit each feature as it is stored: in Unreal's
// centimetres, unrounded, with XML entities left in its text. It returns a warning for each
// array of the map that it can't read.
func (f Found) ReadMap(ctx context.Context, opts ReadOptions) (warnings []string, err error) {
	open, err := f.open()
	if err != nil {
		return nil, err
	}
	defer open.Close()
	var unknown unknownArrays
	opts.UnknownArray = unknown.add
	_, err = open.Decode(ctx, source.DecodeOptions(opts))
	return unknown.lines, err
}

func (f Found) open() (*source.Open, error) {
	switch {
	case f.Err != nil:
		return nil, f.Err
	case f.source == nil:
		return nil, errors.New("the city doesn't come from Find")
	}
	return f.source.Open()
}
