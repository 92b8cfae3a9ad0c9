// Package catalog lists the pack zips in some folders, by city.
package catalog

import (
	"cmp"
	"fmt"
	"maps"
	"os"
	"path/filepath"
	"slices"
	"strings"

	"github.com/lifeplay-revival/reprise/internal/cli/hint"
	"github.com/lifeplay-revival/reprise/internal/pack"
)

// A Pack is a zip that has a pack's name.
type Pack struct {
	pack.Name
	Path string
}

// A Catalog is the packs of some folders.
type Catalog struct {
	Notes  []string // zips that were passed over
	byCity map[string][]Pack
}

// Scan lists the packs directly in dirs. Of two with one name, the first folder's comes first.
func Scan(dirs []string) (*Catalog, error) {
	s := &Catalog{byCity: map[string][]Pack{}}
	for _, dir := range dirs {
		entries, err := os.ReadDir(dir)
		if err != nil {
			return nil, hint.Wrap(err, "--packs takes a folder of pack zips")
		}
		for _, e := range entries {
			path, lower := filepath.Join(dir, e.Name()), strings.ToLower(e.Name())
			if name, err := pack.ParseName(e.Name()); err == nil {
				s.byCity[pack.IDKey(name.ID)] = append(s.byCity[pack.IDKey(name.ID)], Pack{name, path})
			} else if strings.HasPrefix(lower, pack.IDPrefix) && strings.HasSuffix(lower, ".zip") {
				s.Notes = append(s.Notes, fmt.Sprintf("passed over in %s: %v", dir, err))
			}
		}
	}
	for _, packs := range s.byCity {
		slices.SortStableFunc(packs, func(a, b Pack) int {
			return cmp.Or(pack.CompareVersions(b.Version, a.Version), pack.CompareVersions(b.GameVersion, a.GameVersion))
		})
	}
	return s, nil
}

// Of returns a city's packs, newest first.
func (s *Catalog) Of(city string) []Pack { return s.byCity[pack.CityKey(city)] }

// Newest returns each city's newest pack, in the order of their keys.
func (s *Catalog) Newest() []Pack {
	var newest []Pack
	for _, key := range slices.Sorted(maps.Keys(s.byCity)) {
		newest = append(newest, s.byCity[key][0])
	}
	return newest
}

// NewestGame returns the latest game version that any pack is for, or "".
func (s *Catalog) NewestGame() string {
	newest := ""
	for _, key := range slices.Sorted(maps.Keys(s.byCity)) {
		for _, p := range s.byCity[key] {
			if pack.CompareVersions(p.GameVersion, newest) > 0 {
				newest = p.GameVersion
			}
		}
	}
	return newest
}
