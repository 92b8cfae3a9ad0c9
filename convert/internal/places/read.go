// Package places finds a city in a dump of GeoNames, by its name and its latitude.
package places

import (
	"archive/zip"
	"bufio"
	"context"
	"errors"
	"fmt"
	"io"
	"math"
	"os"
	"path/filepath"
	"regexp"
	"slices"
	"strconv"
	"strings"

	"golang.org/x/text/encoding/unicode"
	"golang.org/x/text/transform"

	"github.com/lifeplay-revival/reprise/internal/hint"
	"github.com/lifeplay-revival/reprise/internal/locationfile"
	"github.com/lifeplay-revival/reprise/internal/names"
	"github.com/lifeplay-revival/reprise/internal/safefile"
)

// The columns of a dump, from 0.
const (
	nameColumn, asciiColumn, otherNamesColumn = 1, 2, 3
	latColumn, lonColumn                      = 4, 5
	classColumn, codeColumn                   = 6, 7
	countryColumn, stateColumn                = 8, 10
	populationColumn                          = 14

	maxLineBytes = 1 << 20
	maxNamesakes = 10_000 // for one city; the whole of GeoNames has fewer of any name
	dumpHint     = "give a GeoNames dump as downloaded, such as cities500.zip"
)

// A Place is a row of a dump that bears a city's name.
type Place struct {
	Name       string
	Lat, Lon   float64
	Country    string // its ISO 3166 code
	otherNames string // as the dump has them, between commas
	population int
	mainName   bool // the city's name is its own, and not one of its other names
	sameState  bool // the city's name ends with the code of its state
}

var stateEnding = regexp.MustCompile(`^(.*\p{Ll})[ ,_-]*([A-Z]{2})$`)

// An index collects the namesakes of some cities.
type index struct {
	wanted map[string][]wantedCity // by names.Key
	found  map[string][]Place      // by city
}

type wantedCity struct{ name, state string }

func newIndex(cities []string) *index {
	x := &index{map[string][]wantedCity{}, map[string][]Place{}}
	want := func(name string, city wantedCity) {
		x.wanted[names.Key(name)] = append(x.wanted[names.Key(name)], city)
	}
	for _, city := range cities {
		want(city, wantedCity{name: city})
		if parts := stateEnding.FindStringSubmatch(city); parts != nil {
			want(parts[1], wantedCity{city, parts[2]})
		}
	}
	return x
}

// Read returns the places that bear each city's name in a dump, which is a text file or a zip of one.
// Where the name ends with a state that has such a place, only those of that state are returned.
func Read(ctx context.Context, path string, cities []string) (map[string][]Place, error) {
	x := newIndex(cities)
	if err := x.readFile(ctx, path); err != nil {
		if !hint.Has(err) && ctx.Err() == nil {
			err = hint.Wrap(err, dumpHint)
		}
		return nil, fmt.Errorf("%s: %w", path, err)
	}
	// PortlandME is in Maine: at the latitude of the other Portland, it is the wrong map.
	for city, found := range x.found {
		if slices.ContainsFunc(found, func(p Place) bool { return p.sameState }) {
			x.found[city] = slices.DeleteFunc(found, func(p Place) bool { return !p.sameState })
		}
	}
	return x.found, nil
}

func (x *index) readFile(ctx context.Context, path string) error {
	if !strings.EqualFold(filepath.Ext(path), ".zip") {
		f, err := os.Open(path)
		if err != nil {
			return safefile.ExplainRead(err)
		}
		defer f.Close()
		return x.read(safefile.Reader(ctx, f))
	}
	z, err := zip.OpenReader(path)
	if err != nil {
		return hint.Wrap(err, "download it again")
	}
	defer z.Close()
	dump := slices.IndexFunc(z.File, func(f *zip.File) bool {
		name := strings.ToLower(filepath.Base(f.Name))
		return filepath.Ext(name) == ".txt" && name != "readme.txt" && name[0] != '.'
	})
	if dump < 0 {
		return errors.New("it holds no list of places")
	}
	member, err := z.File[dump].Open()
	if err != nil {
		return err
	}
	defer member.Close()
	return x.read(safefile.Reader(ctx, member))
}

func (x *index) read(r io.Reader) error {
	lines := bufio.NewScanner(transform.NewReader(r, unicode.BOMOverride(transform.Nop)))
	lines.Buffer(nil, maxLineBytes)
	rows := 0
	for number := 1; lines.Scan(); number++ {
		line := lines.Text()
		if strings.TrimSpace(line) == "" || line[0] == '#' {
			continue
		}
		if err := x.add(strings.Split(line, "\t")); err != nil {
			return errors.Join(lines.Err(), fmt.Errorf("line %d %w", number, err))
		}
		rows++
	}
	switch err := lines.Err(); {
	case errors.Is(err, bufio.ErrTooLong):
		return fmt.Errorf("a line is over the limit of %d MiB", maxLineBytes>>20)
	case err == nil && rows == 0:
		return errors.New("it lists no place")
	default:
		return err
	}
}

func (x *index) add(row []string) error {
	if len(row) <= populationColumn || len(row) > 2*populationColumn {
		return fmt.Errorf("has %d tab-separated columns, and a dump has 19", len(row))
	}
	lat, latErr := strconv.ParseFloat(row[latColumn], 64)
	lon, lonErr := strconv.ParseFloat(row[lonColumn], 64)
	if onEarth := math.Abs(lat) <= 90 && math.Abs(lon) <= 180; latErr != nil || lonErr != nil || !onEarth {
		return fmt.Errorf("has %.20q and %.20q for a latitude and a longitude", row[latColumn], row[lonColumn])
	}
	if !isTownOrDistrict(row[classColumn], row[codeColumn]) {
		return nil
	}
	var matched []string
	for i, name := range append([]string{row[nameColumn], row[asciiColumn]}, strings.Split(row[otherNamesColumn], ",")...) {
		for _, city := range x.wanted[names.Key(name)] {
			if slices.Contains(matched, city.name) {
				continue
			}
			if len(x.found[city.name]) == maxNamesakes {
				return fmt.Errorf("is over the limit of %d places named %s", maxNamesakes, city.name)
			}
			place := Place{
				Name: strings.Clone(row[nameColumn]), Lat: lat, Lon: lon, Country: strings.Clone(locationfile.CountryCode.FindString(row[countryColumn])),
				mainName: i < 2, sameState: city.state != "" && city.state == row[stateColumn],
			}
			place.otherNames = strings.Clone(row[otherNamesColumn][:min(len(row[otherNamesColumn]), maxOtherNamesBytes)])
			place.population, _ = strconv.Atoi(row[populationColumn]) // often empty
			matched, x.found[city.name] = append(matched, city.name), append(x.found[city.name], place)
		}
	}
	return nil
}

// isTownOrDistrict leaves out the rivers and hotels of a country's dump, and its states and provinces:
// they often bear a town's name, and their centre can be far more than ReachM from it.
func isTownOrDistrict(class, code string) bool {
	return class == "P" || class == "" || class == "A" && slices.Contains([]string{"ADM3", "ADM4", "ADM5", "ADMD"}, code)
}
