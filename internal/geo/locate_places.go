package geo

import (
	"context"
	"slices"

	"github.com/paulmach/orb"

	"github.com/lifeplay-revival/reprise/internal/geo/places"
)

const (
	wrongCity       = "this may be the map of another city"
	wrongCityOrList = wrongCity + ", or of a place that the list lacks"
)

func (l *Locator) wantsPlaces(at Location) bool {
	return l.opts.Places != "" && at.TriedPlaces != l.placesStamp && (at.isRough() || at.Exact() && at.Name == "")
}

func (l *Locator) matchPlaces(ctx context.Context, all []*cityState) error {
	cities := filter(all, func(c *cityState) bool { return c.Err == nil && l.wantsPlaces(c.at) })
	if len(cities) == 0 {
		return nil
	}
	var names []string
	for _, c := range cities {
		names = append(names, c.Name)
	}
	namesakes, err := places.Read(ctx, l.opts.Places, names)
	if err != nil {
		return err
	}
	for _, c := range cities {
		c.at.TriedPlaces = l.placesStamp
		c.at.setPlace(namesakes[c.Name])
	}
	return nil
}

// setPlace chooses among the places that bear the city's name. If none fits the map's position, a note or a warning says why.
func (l *Location) setPlace(found []places.Place) {
	near := slices.DeleteFunc(slices.Clone(found), func(p places.Place) bool {
		return !p.NearLatitude(l.Lat) || l.Exact() && !p.Near(orb.Point{l.Lon, l.Lat})
	})
	if len(near) > 0 {
		if place, sure := places.Choose(near, l.Lat); sure || l.Exact() {
			l.Place = Place{Country: place.Country, Name: place.Name, OtherNames: place.OtherNames()}
			l.Notes.Places, l.Warning = "", ""
			if !l.Exact() {
				l.From, l.Lon, l.LonErrorM = fromPlaces, place.Lon, places.ReachM
			}
			return
		}
	}
	// A place that shares only one word with the city is no reason to doubt the map.
	namesakes := slices.DeleteFunc(slices.Clone(found), func(p places.Place) bool { return p.Partial })
	switch {
	case l.From == fromPlaces || l.Country != "": // What an earlier list gave is kept.
	case len(near) > 0:
		l.Notes.Places, l.Warning = "no longitude: several places of that name lie at its latitude ("+places.Describe(near)+")", ""
	case len(namesakes) == 0:
		l.Notes.Places = "no country: the list of places has none of that name"
	case slices.ContainsFunc(namesakes, func(p places.Place) bool { return p.NearLatitude(l.Lat) }):
		l.Notes.Places, l.Warning = "", "every place of that name lies elsewhere ("+places.Describe(namesakes)+"): "+wrongCityOrList
	default:
		l.Notes.Places, l.Warning = "", "every place of that name lies at another latitude ("+places.Describe(namesakes)+"): "+wrongCityOrList
	}
}
