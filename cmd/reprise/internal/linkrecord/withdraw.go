package linkrecord

import (
	"slices"

	"github.com/lifeplay-revival/reprise/internal/pack"
)

// SetWithdraw replaces the cities that this folder withdraws. With nil, they stay.
func (r *Record) SetWithdraw(cities []string) {
	if cities != nil && !slices.Equal(cities, r.Withdraw) {
		r.Change(func(c *Content) { c.Withdraw = cities })
	}
}

// WithdrawnCities returns those that this folder withdraws, and those that others have withdrawn from the hosted index.
func (c *Content) WithdrawnCities() []string {
	cities := slices.Clone(c.Withdraw)
	for _, city := range c.Hosted.Withdrawn {
		isCity := func(other string) bool { return pack.CityKey(other) == pack.CityKey(city) }
		if !slices.ContainsFunc(c.Hosted.WithdrawnHere, isCity) && !slices.ContainsFunc(cities, isCity) {
			cities = append(cities, city)
		}
	}
	slices.Sort(cities)
	return slices.Compact(cities)
}
