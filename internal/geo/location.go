// Package geo finds where on Earth a city's map is, and writes the map in longitudes and latitudes.
//
// Both jobs read the map from its source, not from its GeoJSON: the GeoJSON is rounded to the
// centimetre, which hides the grid that gives the latitude. The package uses no network and
// keeps no record. The caller stores each [Location], and discards it when the source changes.
package geo

import (
	"fmt"
	"math"
	"slices"

	"golang.org/x/text/language"
	"golang.org/x/text/language/display"

	"github.com/lifeplay-revival/reprise/internal/geo/places"
)

// The values of Location.From.
const (
	fromGrid   = "grid"   // a latitude alone
	fromPlaces = "places" // a latitude and a rough longitude
	fromOSM    = "osm"    // the exact origin
)

// A Location is what is known of a map's origin. It can be stored as JSON, and its keys are
// those of the location.json of earlier releases.
type Location struct {
	From      string  `json:"from,omitempty"` // empty if even the latitude is unknown
	Lat       float64 `json:"lat,omitempty"`
	LatErrorM float64 `json:"lat_error_m,omitempty"` // the true value is within this many metres
	Lon       float64 `json:"lon,omitempty"`
	LonErrorM float64 `json:"lon_error_m,omitempty"`
	Place
	Votes int `json:"votes,omitempty"` // how many of the map's edges were found at the exact origin

	Notes   Notes  `json:"notes,omitzero"`
	Warning string `json:"warning,omitempty"` // why the map may be of another city than its name says

	// The stamps of the files that were read for this city, and need not be read again.
	TriedPlaces string   `json:"tried_places,omitempty"`
	TriedOSM    []string `json:"tried_osm,omitempty"`
}

// A Place is what GeoNames says of the place that a map is named after.
type Place struct {
	Country    string   `json:"country,omitempty"` // an ISO 3166 code, such as "JP"
	Name       string   `json:"place,omitempty"`
	OtherNames []string `json:"other_names,omitempty"`
}

// Notes say why each method found no more.
type Notes struct {
	Grid   string `json:"grid,omitempty"`
	Places string `json:"places,omitempty"`
	OSM    string `json:"osm,omitempty"`
}

// Lines returns the notes that aren't empty.
func (n Notes) Lines() []string {
	return slices.DeleteFunc([]string{n.Grid, n.Places, n.OSM}, func(note string) bool { return note == "" })
}

// IsZero reports whether nobody has tried to locate the map yet.
func (l Location) IsZero() bool { return l.From == "" && l.Notes.Grid == "" }

// HasLat reports whether the latitude is known.
func (l Location) HasLat() bool { return l.From != "" }

// HasLon reports whether the longitude is known, at least roughly.
func (l Location) HasLon() bool { return l.From == fromPlaces || l.Exact() }

// Exact reports whether the origin is known to the centimetre.
func (l Location) Exact() bool { return l.From == fromOSM }

// isRough reports whether the latitude is known and the exact origin is not.
func (l Location) isRough() bool { return l.HasLat() && !l.Exact() }

// CountryName returns the country's name in English, such as "Japan", or "" if there is no country.
func (l Location) CountryName() string {
	if region, err := language.ParseRegion(l.Country); err == nil && region.IsCountry() {
		if name := display.English.Regions().Name(region); name != "" {
			return name
		}
	}
	return l.Country
}

// Check finds the values that Locate never gives, in a Location that was read from a file.
func (l Location) Check() error {
	switch {
	case !slices.Contains([]string{"", fromGrid, fromPlaces, fromOSM}, l.From):
		return fmt.Errorf(`"from" is %.20q, which is not grid, places or osm`, l.From)
	case math.Abs(l.Lat) > 90 || math.Abs(l.Lon) > 180:
		return fmt.Errorf("latitude %g, longitude %g is not on Earth", l.Lat, l.Lon)
	case l.Country != "" && !places.CountryCode.MatchString(l.Country):
		return fmt.Errorf(`"country" is %.20q, which is not two capital letters`, l.Country)
	}
	return nil
}
