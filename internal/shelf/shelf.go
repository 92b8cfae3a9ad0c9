// Package shelf lists the pack zips in some folders, by city.
package shelf

import (
	"cmp"
	"fmt"
	"maps"
	"os"
	"path/filepath"
	"slices"
	"strings"

	"github.com/lifeplay-revival/reprise/installer"
	"github.com/lifeplay-revival/reprise/internal/winname"
)

// BaseCities come with the game, and get no pack.
var BaseCities = []string{"CentralLondon", "00BathCC"}

// A Pack is a zip that has a pack's name.
type Pack struct {
	installer.PackName
	Path string
}

// A Shelf is the packs of some folders.
type Shelf struct {
	Notes  []string // zips that were passed over
	byCity map[string][]Pack
}

const idPrefix = "lpm_city_"

// CityKey is equal for spellings of a city that have the same letters and digits.
func CityKey(city string) string {
	id, err := installer.PackID(city)
	if err != nil {
		return winname.Fold(city)
	}
	return PackKey(id)
}

// PackKey is the CityKey of a pack's city.
func PackKey(id string) string {
	return strings.NewReplacer("_", "", "-", "").Replace(strings.TrimPrefix(strings.ToLower(id), idPrefix))
}

// Scan lists the packs directly in dirs. Of two with one name, the first folder's comes first.
func Scan(dirs []string) (*Shelf, error) {
	s := &Shelf{byCity: map[string][]Pack{}}
	for _, dir := range dirs {
		entries, err := os.ReadDir(dir)
		if err != nil {
			return nil, fmt.Errorf("%w; --packs takes a folder of pack zips", err)
		}
		for _, e := range entries {
			path, lower := filepath.Join(dir, e.Name()), strings.ToLower(e.Name())
			if name, err := installer.ParsePackName(e.Name()); err == nil {
				s.byCity[PackKey(name.ID)] = append(s.byCity[PackKey(name.ID)], Pack{name, path})
			} else if strings.HasPrefix(lower, idPrefix) && strings.HasSuffix(lower, ".zip") {
				s.Notes = append(s.Notes, fmt.Sprintf("passed over in %s: %v", dir, err))
			}
		}
	}
	for _, packs := range s.byCity {
		slices.SortStableFunc(packs, func(a, b Pack) int {
			return cmp.Or(installer.CompareVersions(b.Version, a.Version), installer.CompareVersions(b.GameVersion, a.GameVersion))
		})
	}
	return s, nil
}

// Of returns a city's packs, newest first.
func (s *Shelf) Of(city string) []Pack { return s.byCity[CityKey(city)] }

// Newest returns each city's newest pack, in the order of their keys.
func (s *Shelf) Newest() []Pack {
	var newest []Pack
	for _, key := range slices.Sorted(maps.Keys(s.byCity)) {
		newest = append(newest, s.byCity[key][0])
	}
	return newest
}

// NewestGame returns the latest game version that any pack is for, or "".
func (s *Shelf) NewestGame() string {
	newest := ""
	for _, key := range slices.Sorted(maps.Keys(s.byCity)) {
		for _, p := range s.byCity[key] {
			if installer.CompareVersions(p.GameVersion, newest) > 0 {
				newest = p.GameVersion
			}
		}
	}
	return newest
}
