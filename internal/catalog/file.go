package catalog

import (
	"cmp"
	"encoding/json"
	"errors"
	"fmt"
	"maps"
	"slices"
	"unicode/utf8"

	"github.com/lifeplay-revival/reprise/internal/cli/hint"
	"github.com/lifeplay-revival/reprise/internal/jsonfile"
	"github.com/lifeplay-revival/reprise/internal/safefile"
)

const format = 1

// MaxSize is the most bytes that a catalog or an index may have.
const MaxSize = 32 << 20

const (
	maxEntries    = 10_000
	maxListItems  = 1000 // of the base cities, the licences or the builds
	maxEntryItems = 100  // of an entry's links or licences
	maxNameLength = 255  // in characters, as for a file's name
)

// Parse reads a catalog.json or an LPCityMaps.json, and tells them apart by their content.
// A faulty entry is no error here: see [Entry.Check]. The caller adds the file's name to an error.
func Parse(data []byte) (*Catalog, error) {
	if len(data) > MaxSize {
		return nil, overLimit(fmt.Errorf("it is over the limit of %d MiB", MaxSize>>20))
	}
	object, err := jsonfile.Parse(data)
	if errors.Is(err, jsonfile.ErrOverLimit) {
		return nil, overLimit(err)
	} else if err != nil {
		return nil, notAList(err)
	}
	number := int64(format)
	if err := object.Take("format", jsonfile.Integer(&number)); err != nil {
		return nil, notAList(err)
	}
	if number > format {
		return nil, hint.Wrap(fmt.Errorf("it has format %d, and this program reads format %d", number, format), "get a newer version of the program")
	}
	parse := parseIndex
	if object["packs"] != nil && object["villes"] == nil {
		parse = parseCatalog
	}
	c, err := parse(object)
	if err != nil {
		return nil, notAList(err)
	}
	c.Format = format
	if err := c.checkLimits(); err != nil {
		return nil, overLimit(err)
	}
	return c, nil
}

func parseCatalog(object jsonfile.Object) (*Catalog, error) {
	c := new(Catalog)
	return c, json.Unmarshal(object.Encode(), c)
}

func notAList(err error) error { return fmt.Errorf("it is not a list of cities: %w", err) }

func overLimit(err error) error { return hint.Wrap(err, "check that it is the right file") }

// Read reads the catalog or the index at path.
func Read(path string) (*Catalog, error) {
	data, err := safefile.ReadSmall(path, MaxSize)
	if err != nil {
		return nil, err
	}
	c, err := Parse(data)
	if err != nil {
		return nil, fmt.Errorf("%s: %w", path, err)
	}
	return c, nil
}

// Encode returns catalog.json. It fails rather than give a file that [Parse] would refuse.
func (c *Catalog) Encode() ([]byte, error) {
	sorted := *c
	sorted.Format = format
	sorted.Entries = append([]Entry{}, c.Entries...)
	slices.SortStableFunc(sorted.Entries, func(a, b Entry) int {
		return cmp.Or(cmp.Compare(a.CityKey(), b.CityKey()), Compare(a, b))
	})
	data, err := jsonfile.Encode(sorted)
	if err != nil {
		return nil, err
	}
	return readable(FileName, data)
}

func readable(name string, data []byte) ([]byte, error) {
	if _, err := Parse(data); err != nil {
		cause, _ := hint.Split(err)
		return nil, fmt.Errorf("%s is not written, because players couldn't read it: %s", name, cause)
	}
	return data, nil
}

func (c *Catalog) checkLimits() error {
	err := cmp.Or(
		checkCount("entries", len(c.Entries), maxEntries),
		checkCount("withdrawals", len(c.Withdraw), maxEntries),
		checkCount("base cities", len(c.Base), maxListItems),
		checkCount("licences", len(c.Licences), maxListItems),
		checkCount("builds", len(c.Builds), maxListItems),
		checkNames(slices.Concat(c.Base, c.Withdraw, slices.Collect(maps.Keys(c.Licences)), slices.Collect(maps.Keys(c.Extra)))))
	if err != nil {
		return err
	}
	for _, e := range c.Entries {
		err := cmp.Or(
			checkNames(slices.Concat([]string{e.City, e.Pack, e.Version, e.GameMin, e.GameMax, e.Zip}, e.Licences, slices.Collect(maps.Keys(e.Extra)))),
			checkCount("links", len(e.Links), maxEntryItems),
			checkCount("licences", len(e.Licences), maxEntryItems))
		if err != nil {
			return fmt.Errorf("in the entry of %.40q, %w", e.City, err)
		}
	}
	return nil
}

func checkCount(what string, count, limit int) error {
	if count > limit {
		return fmt.Errorf("it is over the limit of %d %s", limit, what)
	}
	return nil
}

func checkNames(all []string) error {
	for _, name := range all {
		if utf8.RuneCountInString(name) > maxNameLength {
			return fmt.Errorf("the name that starts with %.40q is over the limit of %d characters", name, maxNameLength)
		}
	}
	return nil
}
