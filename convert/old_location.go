package convert

import (
	"fmt"
	"io/fs"
	"slices"

	"golang.org/x/text/language"
	"golang.org/x/text/language/display"

	"github.com/lifeplay-revival/reprise/internal/locationfile"
	"github.com/lifeplay-revival/reprise/internal/safefile"
)

// A Location is what is known of a map's origin. The zero Location knows nothing.
type Location struct {
	// From is "grid" for a latitude alone, "places" with a rough longitude, "osm" for the exact
	// origin, and empty if there is no latitude.
	From                 string
	Lat, Lon             float64 // in degrees
	LatErrorM, LonErrorM float64 // the truth lies within this many metres
	Country              string  // an ISO 3166 code, such as "JP"
	Votes                int     // for an exact origin: the shapes of the map's edges that were found there

	Notes   []string // why no more is known
	Warning string   // why the map may be of another city than its name says
}

const fromGrid, fromPlaces, fromOSM = locationfile.FromGrid, locationfile.FromPlaces, locationfile.FromOSM

// HasLat reports whether the latitude is known.
func (l Location) HasLat() bool { return l.From != "" }

// HasLon reports whether the longitude is known, at least roughly.
func (l Location) HasLon() bool { return l.From == fromPlaces || l.Exact() }

// Exact reports whether the origin is known to the centimetre.
func (l Location) Exact() bool { return l.From == fromOSM }

// CountryName returns the country's name in English, such as "Japan", or "" if there is no country.
func (l Location) CountryName() string {
	if region, err := language.ParseRegion(l.Country); err == nil && region.IsCountry() {
		if name := display.English.Regions().Name(region); name != "" {
			return name
		}
	}
	return l.Country
}

// ReadLocation returns the location that Locate keeps in a city's folder. It is the zero
// Location if none is kept for the source of that hash.
func ReadLocation(cityDir, sourceSHA256 string) (Location, error) {
	r, err := readLocationRecord(cityDir)
	if err != nil || r.SourceSHA256 != sourceSHA256 {
		return Location{}, err
	}
	return r.location(), nil
}

// A locationRecord is location.json, with the rules by which Locate improves it.
type locationRecord locationfile.Record

func (r *locationRecord) location() Location {
	l := Location{From: r.From, LatErrorM: r.LatErrorM, LonErrorM: r.LonErrorM, Country: r.Country, Votes: r.Votes, Warning: r.Warning}
	if l.HasLat() {
		l.Lat = *r.Lat
	}
	if l.HasLon() {
		l.Lon = *r.Lon
	}
	l.Notes = slices.DeleteFunc([]string{r.Notes.Grid, r.Notes.Places, r.Notes.OSM}, func(note string) bool { return note == "" })
	return l
}

// readLocationRecord returns the zero record if the folder has none.
func readLocationRecord(cityDir string) (locationRecord, error) {
	r, err := locationfile.Read(cityDir)
	return locationRecord(r), err
}

// stampEdition changes when the same files would tell more, so that they are read again for stored results.
const stampEdition = 2

// fileStamp changes when a file's name, size or time does.
func fileStamp(info fs.FileInfo) string {
	return safefile.HashBytes(fmt.Appendln(nil, stampEdition, info.Name(), info.Size(), info.ModTime().UnixNano()))[:16]
}
