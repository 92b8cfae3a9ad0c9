package installer

import (
	"fmt"
	"slices"
	"strings"

	"github.com/lifeplay-revival/reprise/internal/catalog"
	"github.com/lifeplay-revival/reprise/internal/cli/hint"
	"github.com/lifeplay-revival/reprise/internal/names"
	"github.com/lifeplay-revival/reprise/internal/pack"
)

// Names returns the names that mean the city: its title, the game's name for it, and its usual spellings.
func (c City) Names() []string { return catalog.SearchNames(c.Name) }

// otherNames returns the names that mean the city only if they fit no other: "Allentown" for "Allentown, PA", or "München".
func (c City) otherNames() []string {
	short, _, _ := strings.Cut(c.Title, ",")
	return append([]string{short}, c.Facts.PlaceNames...)
}

// Find returns the cities that a player has named, in order. A name matches on its letters and digits.
// It may be any of [City.Names], a pack's id, or another name of the place.
func (in *Installer) Find(typed ...string) ([]City, error) {
	all, found := in.Cities(), make([]City, len(typed))
	for i, name := range typed {
		var err error
		found[i], err = findCity(all, name)
		if err != nil {
			return nil, err
		}
	}
	return found, nil
}

// City is [Installer.Find] for one name.
func (in *Installer) City(typed string) (City, error) { return findCity(in.Cities(), typed) }

func findCity(all []City, typed string) (City, error) {
	key := names.Key(typed)
	hasKey := func(name string) bool { return names.Key(name) == key }
	// The first of these rules that matches any city decides.
	rules := []func(City) bool{
		func(c City) bool { return c.Name == typed },
		func(c City) bool { return names.Fold(c.Name) == names.Fold(typed) },
		func(c City) bool { return slices.ContainsFunc(c.Names(), hasKey) },
		func(c City) bool {
			return c.Pack != "" && (strings.EqualFold(c.Pack, typed) || pack.IDKey(c.Pack) == key)
		},
		func(c City) bool { return slices.ContainsFunc(c.otherNames(), hasKey) },
	}
	for _, matches := range rules {
		found := slices.DeleteFunc(slices.Clone(all), func(c City) bool { return !matches(c) })
		if len(found) == 1 {
			return found[0], nil
		}
		if len(found) > 1 {
			return City{}, hint.Wrap(fmt.Errorf(`%q could be "%s"`, typed, strings.Join(titles(found), `" or "`)), "give its full name")
		}
	}
	return City{}, hint.Wrap(fmt.Errorf("no city is called %q", typed), names.Suggest(typed, titles(all)))
}

func titles(cities []City) (all []string) {
	for _, c := range cities {
		all = append(all, c.Title)
	}
	return all
}
