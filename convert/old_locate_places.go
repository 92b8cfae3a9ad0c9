package convert

import (
	"context"
	"slices"

	"github.com/paulmach/orb"

	"github.com/lifeplay-revival/reprise/internal/geo/places"
	"github.com/lifeplay-revival/reprise/internal/locationfile"
)

const (
	wrongCity       = "this may be the map of another city"
	wrongCityOrList = wrongCity + ", or of a place that the list lacks"
)

func (l *locator) wantsPlaces(c *locating) bool {
	r := &c.record
	return l.Places != "" && r.TriedPlaces != l.placesStamp && (c.rough() || c.Err == nil && r.From == fromOSM && r.Name == "")
}

func (l *locator) matchPlaces(ctx context.Context) error {
	cities := l.those(l.wantsPlaces)
	if len(cities) == 0 {
		return nil
	}
	var names []string
	for _, c := range cities {
		names = append(names, c.Name)
	}
	namesakes, err := places.Read(ctx, l.Places, names)
	if err != nil {
		return err
	}
	for _, c := range cities {
		c.record.TriedPlaces = l.placesStamp
		c.record.setPlace(namesakes[c.Name])
	}
	return nil
}

func (r *locationRecord) setPlace(found []places.Place) {
	at := r.location()
	near := slices.DeleteFunc(slices.Clone(found), func(p places.Place) bool {
		return !p.NearLatitude(at.Lat) || at.Exact() && !p.Near(orb.Point{at.Lon, at.Lat})
	})
	if len(near) > 0 {
		if place, sure := places.Choose(near, at.Lat); sure || at.Exact() {
			r.Place = locationfile.Place{Country: place.Country, Name: place.Name, OtherNames: place.OtherNames()}
			r.Notes.Places, r.Warning = "", ""
			if !at.Exact() {
				r.From, r.Lon, r.LonErrorM = fromPlaces, &place.Lon, places.ReachM
			}
			return
		}
	}
	// A place that shares only a word with the city says nothing against it.
	namesakes := slices.DeleteFunc(slices.Clone(found), func(p places.Place) bool { return p.Partial })
	switch {
	case r.From == fromPlaces || r.Country != "": // an earlier list knew better
	case len(near) > 0:
		r.Notes.Places, r.Warning = "no longitude: several places of that name lie at its latitude ("+places.Describe(near)+")", ""
	case len(namesakes) == 0:
		r.Notes.Places = "no country: the list of places has none of that name"
	case slices.ContainsFunc(namesakes, func(p places.Place) bool { return p.NearLatitude(at.Lat) }):
		r.Notes.Places, r.Warning = "", "every place of that name lies elsewhere ("+places.Describe(namesakes)+"): "+wrongCityOrList
	default:
		r.Notes.Places, r.Warning = "", "every place of that name lies at another latitude ("+places.Describe(namesakes)+"): "+wrongCityOrList
	}
}
