// Package locationfile reads and writes location.json, which keeps where on Earth a city's map is.
package locationfile

import (
	"errors"
	"fmt"
	"io/fs"
	"math"
	"os"
	"path/filepath"
	"regexp"
	"slices"

	"github.com/lifeplay-revival/reprise/internal/cli/hint"
	"github.com/lifeplay-revival/reprise/internal/jsonfile"
	"github.com/lifeplay-revival/reprise/internal/safefile"
)

// Name is the file's name in a city's folder.
const Name = "location.json"

// Format is the number of the file's format.
const Format = 1

// The values of Record.From.
const (
	FromGrid   = "grid"   // a latitude alone
	FromPlaces = "places" // with a rough longitude
	FromOSM    = "osm"    // the exact origin
)

// CountryCode matches a code of ISO 3166.
var CountryCode = regexp.MustCompile(`^[A-Z]{2}$`)

// A Record is the file's content. What is unknown is left out.
type Record struct {
	Format       int    `json:"format"`
	City         string `json:"city"`
	SourceSHA256 string `json:"source_sha256"`

	Lat       *float64 `json:"lat,omitempty"`
	LatErrorM float64  `json:"lat_error_m,omitempty"`
	Lon       *float64 `json:"lon,omitempty"`
	LonErrorM float64  `json:"lon_error_m,omitempty"`
	Place
	From  string `json:"from,omitempty"`
	Votes int    `json:"votes,omitempty"`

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

// A Place is what GeoNames says of the place that a map is named after.
type Place struct {
	Country    string   `json:"country,omitempty"` // its ISO 3166 code
	Name       string   `json:"place,omitempty"`
	OtherNames []string `json:"other_names,omitempty"`
}

// Read returns the record of a city's folder, or the zero Record if it has none.
func Read(cityDir string) (Record, error) {
	path := filepath.Join(cityDir, Name)
	r, err := jsonfile.Read[Record](path, Format)
	if errors.Is(err, fs.ErrNotExist) {
		return Record{}, nil
	}
	if err != nil {
		return r, err
	}
	within := func(degrees *float64, limit float64) bool { return degrees != nil && math.Abs(*degrees) <= limit }
	hasLat, hasLon := r.From != "", r.From == FromPlaces || r.From == FromOSM
	switch {
	case !slices.Contains([]string{"", FromGrid, FromPlaces, FromOSM}, r.From), hasLat != within(r.Lat, 90), hasLon != within(r.Lon, 180):
		err = fmt.Errorf(`%s: its "lat" and "lon" don't go with "from": %.20q`, path, r.From)
	case r.Country != "" && !CountryCode.MatchString(r.Country):
		err = fmt.Errorf(`%s: its "country", %.20q, is not two capital letters`, path, r.Country)
	}
	return r, hint.Wrap(err, "delete it, and locate the city again")
}

// Write replaces the record of a city's folder.
func Write(cityDir string, r Record) error {
	if err := os.MkdirAll(cityDir, 0o777); err != nil {
		return safefile.Explain(err)
	}
	return safefile.Explain(jsonfile.Write(filepath.Join(cityDir, Name), r))
}
