package convert

import (
	"bytes"
	"fmt"
	"math"
	"os"
	"path/filepath"
	"slices"

	"github.com/paulmach/orb"

	"github.com/lifeplay-revival/reprise/internal/cli/hint"
	"github.com/lifeplay-revival/reprise/internal/geo/grid"
	"github.com/lifeplay-revival/reprise/internal/geo/overpass"
	"github.com/lifeplay-revival/reprise/internal/safefile"
)

func (l *locator) wantsQuery(c *locating) bool { return l.QueryFile != "" && c.rough() }

func (l *locator) checkQueryFile() error {
	if l.QueryFile == "" || !safefile.Exists(l.QueryFile) {
		return nil
	}
	const maxQueryBytes = 16 << 20
	if old, err := safefile.ReadSmall(l.QueryFile, maxQueryBytes); err != nil || len(old) > 0 && !bytes.HasPrefix(old, []byte(overpass.Heading)) {
		return hint.Wrap(fmt.Errorf("%s exists, and is not an earlier query", l.QueryFile), "give the query another name")
	}
	return nil
}

func (l *locator) writeQuery() error {
	var asked []overpass.City
	for _, c := range l.citiesToAsk() {
		c.queried = true
		asked = append(asked, overpass.City{Name: c.Name, Box: c.box(), Streets: &c.streets})
	}
	if len(asked) == 0 || l.DryRun {
		return nil
	}
	if err := os.MkdirAll(filepath.Dir(l.QueryFile), 0o777); err != nil {
		return safefile.Explain(err)
	}
	return safefile.Explain(safefile.Write(l.QueryFile, overpass.Query(asked)))
}

// citiesToAsk returns as many cities as one query takes, and notes those that it can't.
func (l *locator) citiesToAsk() (cities []*locating) {
	for _, c := range l.those(l.wantsQuery) {
		if c.streets.Any() {
			cities = append(cities, c)
		} else {
			l.Note(c.Name + " has no named street to ask for: give --osm an extract of its region")
		}
	}
	if len(cities) <= overpass.MaxCities {
		return cities
	}
	l.Note(fmt.Sprintf("a query asks for %d cities, so %d wait: run this again with its answer, for the next query",
		overpass.MaxCities, len(cities)-overpass.MaxCities))
	// Each answer moves the start, or the cities that no answer places would fill every query.
	start := len(cities[0].record.TriedOSM) * overpass.MaxCities % len(cities)
	return slices.Concat(cities[start:], cities[:start])[:overpass.MaxCities]
}

// box returns where the city's streets can be, or nil if its longitude is unknown.
func (c *locating) box() *orb.Bound {
	at := c.record.location()
	if !at.HasLon() {
		return nil
	}
	box := grid.Box(c.survey.bounds, orb.Point{at.Lon, at.Lat})
	lonMargin := at.LonErrorM / grid.MetresPerDegree / math.Abs(grid.Cosine(at.Lat))
	latMargin := at.LatErrorM / grid.MetresPerDegree
	return &orb.Bound{
		Min: orb.Point{box.Left() - lonMargin, box.Bottom() - latMargin},
		Max: orb.Point{box.Right() + lonMargin, box.Top() + latMargin},
	}
}
