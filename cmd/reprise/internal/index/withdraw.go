package index

import (
	"cmp"
	"context"
	"path/filepath"
	"slices"

	"github.com/lifeplay-revival/reprise/cmd/reprise/internal/linkrecord"
	installer "github.com/lifeplay-revival/reprise/cmd/reprise/internal/oldindex"
	"github.com/lifeplay-revival/reprise/internal/names"
	"github.com/lifeplay-revival/reprise/internal/pack"
)

// RememberWithdrawn records the cities that are withdrawn from the index in dir, as Options.Withdraw does.
func RememberWithdrawn(ctx context.Context, dir string, cities []string) error {
	record, err := linkrecord.Open(filepath.Join(dir, installer.IndexName), false)
	if err != nil {
		return err
	}
	record.SetWithdraw(cities)
	return record.Save(ctx)
}

// namesCity reports whether one of cities is that of an entry, by its name or its pack's id.
func namesCity(cities []string, e installer.Entry) bool {
	return slices.ContainsFunc(cities, func(city string) bool {
		key := pack.CityKey(city)
		return key == pack.CityKey(e.City) || key == pack.IDKey(e.Pack) || city == e.Pack
	})
}

// addWithdrawn puts the entries that were set aside back in an index that lacks their cities.
func addWithdrawn(x *installer.Index, record *linkrecord.Record) {
	present := byPack(x.Entries)
	for _, e := range record.Withdrawn.All() {
		if _, ok := present[pack.IDKey(e.Pack)]; !ok {
			copyEntry(x, record.Withdrawn.Index, e)
		}
	}
}

// takeOutWithdrawn moves the entries of withdrawn cities from the index to u.aside.
func (u *update) takeOutWithdrawn(packs []*candidate) {
	u.aside = emptyIndex()
	var kept []installer.Entry
	for _, e := range u.index.Entries {
		if namesCity(u.withdrawn, e) {
			copyEntry(u.aside, u.index, e)
		} else {
			kept = append(kept, e)
		}
	}
	for _, e := range u.record.Withdrawn.All() {
		if !namesCity(u.withdrawn, e) {
			u.note(e.City, "it is no longer withdrawn, and is back in the index")
		}
	}
	known := slices.Clone(u.index.Entries)
	for _, c := range packs {
		known = append(known, installer.Entry{City: cityName(c, nil, installer.Entry{}), Pack: c.ID})
	}
	for _, city := range u.Cities {
		known = append(known, installer.Entry{City: city})
	}
	u.index.Entries = kept
	u.warnOfUnknown(known)
}

// warnOfUnknown tells of a withdrawn name that is no city's, since the city that was meant stays published.
func (u *update) warnOfUnknown(known []installer.Entry) {
	var cities []string
	for _, e := range known {
		cities = append(cities, e.City)
	}
	for _, name := range u.record.Withdraw {
		if !slices.ContainsFunc(known, func(e installer.Entry) bool { return namesCity([]string{name}, e) }) {
			u.note(name, "warning: withdraw names it, and there is no such city; "+cmp.Or(names.Suggest(name, cities), "check its spelling"))
		}
	}
}

// setAside records the entries of withdrawn cities, so that they can come back.
func (u *update) setAside(ctx context.Context, aside *installer.Index) error {
	if len(aside.Entries) == 0 {
		aside = nil
	}
	if was := u.record.Withdrawn.Index; (was == nil) != (aside == nil) || was != nil && encoded(*was) != encoded(*aside) {
		u.record.Change(func(c *linkrecord.Content) { c.Withdrawn.Index = aside })
	}
	return u.record.Save(ctx)
}
