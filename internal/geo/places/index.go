package places

import (
	"fmt"
	"math"
	"regexp"
	"slices"
	"strconv"
	"strings"

	"github.com/lifeplay-revival/reprise/internal/names"
)

// CountryCode matches a code of ISO 3166.
var CountryCode = regexp.MustCompile(`^[A-Z]{2}$`)

// The columns of a dump, from 0.
const (
	nameColumn, asciiColumn, otherNamesColumn = 1, 2, 3
	latColumn, lonColumn                      = 4, 5
	classColumn, codeColumn                   = 6, 7
	countryColumn, stateColumn                = 8, 10
	populationColumn                          = 14
)

const maxNamesakes = 10_000 // for one city; the whole of GeoNames has fewer of any name

// A Place is a row of a dump that bears a city's name.
type Place struct {
	Name     string
	Lat, Lon float64
	Country  string // its ISO 3166 code
	// Partial is set if one name is only some words of the other: London for CentralLondon, Camden Town for Camden.
	Partial bool

	otherNames string // as the dump has them, between commas
	population int
	mainName   bool // the city bears the place's main name, and not one of its other names
	sameState  bool // the city's name ends with the code of its state
}

var stateEnding = regexp.MustCompile(`^(.*\p{Ll})[ ,_-]*([A-Z]{2})$`)

// An index collects the namesakes of some cities.
type index struct {
	byName, byPart map[string][]wantedCity // by names.Key
	found          map[string][]Place      // by city
}

type wantedCity struct{ name, state string }

func newIndex(cities []string) *index {
	x := &index{map[string][]wantedCity{}, map[string][]wantedCity{}, map[string][]Place{}}
	want := func(by map[string][]wantedCity, key string, city wantedCity) { by[key] = append(by[key], city) }
	for _, name := range cities {
		city := wantedCity{name: name}
		want(x.byName, names.Key(name), city)
		if ending := stateEnding.FindStringSubmatch(name); ending != nil {
			city.state = ending[2]
			want(x.byName, names.Key(ending[1]), city)
		}
		for _, part := range parts(name) {
			want(x.byPart, part, city)
		}
	}
	return x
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
	population, _ := strconv.Atoi(row[populationColumn]) // often empty
	for _, m := range x.matches(row, population >= minPartialPopulation) {
		if len(x.found[m.name]) == maxNamesakes {
			return fmt.Errorf("is over the limit of %d places named %s", maxNamesakes, m.name)
		}
		x.found[m.name] = append(x.found[m.name], Place{
			Name: strings.Clone(row[nameColumn]), Lat: lat, Lon: lon,
			Country:    strings.Clone(CountryCode.FindString(row[countryColumn])),
			otherNames: strings.Clone(row[otherNamesColumn][:min(len(row[otherNamesColumn]), maxOtherNamesBytes)]),
			population: population, Partial: m.partial, mainName: m.mainName, sameState: m.state != "" && m.state == row[stateColumn],
		})
	}
	return nil
}

type match struct {
	wantedCity
	mainName, partial bool
}

// matches returns the cities whose names match a row, each with its best match.
func (x *index) matches(row []string, withPartial bool) (found []match) {
	add := func(cities []wantedCity, mainName, partial bool) {
		for _, city := range cities {
			if !slices.ContainsFunc(found, func(m match) bool { return m.name == city.name }) {
				found = append(found, match{city, mainName, partial})
			}
		}
	}
	const mainNames = 2
	all := append([]string{row[nameColumn], row[asciiColumn]}, strings.Split(row[otherNamesColumn], ",")...)
	for i, name := range all {
		add(x.byName[names.Key(name)], i < mainNames, false)
	}
	if !withPartial {
		return found
	}
	for i, name := range all {
		if i < mainNames {
			add(x.byPart[names.Key(name)], true, true)
		}
		if isLatinName(name) && strings.ContainsAny(name, " -/") {
			for _, part := range parts(name) {
				add(x.byName[part], i < mainNames, true)
			}
		}
	}
	return found
}

// isTownOrDistrict leaves out the rivers and hotels of a country's dump, and its states and provinces:
// they often bear a town's name, and their centre can be far more than ReachM from it.
func isTownOrDistrict(class, code string) bool {
	return class == "P" || class == "" || class == "A" && slices.Contains([]string{"ADM3", "ADM4", "ADM5", "ADMD"}, code)
}
