package convert

import (
	"errors"
	"fmt"
	"io/fs"
	"math"
	"os"
	"path/filepath"
	"slices"

	"golang.org/x/text/language"
	"golang.org/x/text/language/display"

	"github.com/lifeplay-revival/reprise/convert/internal/places"
	"github.com/lifeplay-revival/reprise/internal/hint"
	"github.com/lifeplay-revival/reprise/internal/jsonfile"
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

const fromGrid, fromPlaces, fromOSM = "grid", "places", "osm"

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

const (
	locationName   = "location.json"
	locationFormat = 1
)

// A locationRecord is location.json. What is unknown is left out.
type locationRecord struct {
	Format       int    `json:"format"`
	City         string `json:"city"`
	SourceSHA256 string `json:"source_sha256"`

	Lat       *float64 `json:"lat,omitempty"`
	LatErrorM float64  `json:"lat_error_m,omitempty"`
	Lon       *float64 `json:"lon,omitempty"`
	LonErrorM float64  `json:"lon_error_m,omitempty"`
	Country   string   `json:"country,omitempty"`
	From      string   `json:"from,omitempty"`
	Votes     int      `json:"votes,omitempty"`

	Notes struct {
		Grid   string `json:"grid,omitempty"`
		Places string `json:"places,omitempty"`
		OSM    string `json:"osm,omitempty"`
	} `json:"notes,omitzero"`
	Warning string `json:"warning,omitempty"`

	// The stamps of the files that have nothing more to tell.
	TriedPlaces string   `json:"tried_places,omitempty"`
	TriedOSM    []string `json:"tried_osm,omitempty"`
}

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
	path := filepath.Join(cityDir, locationName)
	r, err := jsonfile.Read[locationRecord](path, locationFormat)
	if errors.Is(err, fs.ErrNotExist) {
		return locationRecord{}, nil
	}
	if err != nil {
		return r, err
	}
	within := func(degrees *float64, limit float64) bool { return degrees != nil && math.Abs(*degrees) <= limit }
	switch l := (Location{From: r.From}); {
	case !slices.Contains([]string{"", fromGrid, fromPlaces, fromOSM}, r.From), l.HasLat() != within(r.Lat, 90), l.HasLon() != within(r.Lon, 180):
		err = fmt.Errorf(`%s: its "lat" and "lon" don't go with "from": %.20q`, path, r.From)
	case r.Country != "" && !places.CountryCode.MatchString(r.Country):
		err = fmt.Errorf(`%s: its "country", %.20q, is not two capital letters`, path, r.Country)
	}
	return r, hint.Wrap(err, "delete it, and locate the city again")
}

func (r *locationRecord) write(cityDir string) error {
	if err := os.MkdirAll(cityDir, 0o777); err != nil {
		return safefile.Explain(err)
	}
	return safefile.Explain(jsonfile.Write(filepath.Join(cityDir, locationName), r))
}

// fileStamp changes when a file's name, size or time does.
func fileStamp(info fs.FileInfo) string {
	return safefile.HashBytes(fmt.Append(nil, info.Name(), " ", info.Size(), info.ModTime().UnixNano()))[:16]
}
