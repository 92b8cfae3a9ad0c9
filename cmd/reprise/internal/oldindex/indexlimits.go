package oldindex

import (
	"cmp"
	"fmt"
	"maps"
	"slices"
	"unicode/utf8"

	"github.com/lifeplay-revival/reprise/internal/cli/hint"
)

// The limits of an index. Package loosejson adds those on nesting and on the number of values.
const (
	maxIndexSize  = 8 << 20
	maxEntries    = 10_000
	maxBaseNames  = 1000
	maxLicences   = 1000
	maxEntryItems = 100 // the urls of an entry, or its licences
	maxNameLength = 255 // in characters, as for a file's name
)

func overLimit(err error) error {
	return hint.Wrap(fmt.Errorf("the index is refused: %w", err), "check that it is the right file")
}

func (x *Index) checkLimits() error {
	if err := cmp.Or(
		checkCount("base", len(x.Base), maxBaseNames), checkNames(x.Base),
		checkCount("licences", len(x.Licences), maxLicences), checkKeys(x.Licences), checkKeys(x.unknown)); err != nil {
		return err
	}
	for _, l := range x.Licences {
		if err := checkKeys(l.unknown); err != nil {
			return err
		}
	}
	for _, e := range x.Entries {
		if err := e.checkLimits(); err != nil {
			return fmt.Errorf("in the entry of %.40q, %w", e.City, err)
		}
	}
	return nil
}

func (e Entry) checkLimits() error {
	return cmp.Or(
		checkNames([]string{e.City, e.Pack, e.Version, e.GameMin, e.GameMax, e.Zip}), checkNames(e.Licences), checkKeys(e.unknown),
		checkCount("urls", len(e.URLs), maxEntryItems), checkCount("licences", len(e.Licences), maxEntryItems))
}

func checkCount(key string, count, limit int) error {
	if count > limit {
		return fmt.Errorf("%q is over the limit of %d items", key, limit)
	}
	return nil
}

func checkKeys[V any](object map[string]V) error {
	return checkNames(slices.Collect(maps.Keys(object)))
}

func checkNames(names []string) error {
	for _, name := range names {
		if utf8.RuneCountInString(name) > maxNameLength {
			return fmt.Errorf("the name that starts with %.40q is over the limit of %d characters", name, maxNameLength)
		}
	}
	return nil
}
