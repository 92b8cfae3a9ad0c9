package geo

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

func (l *Locator) wantsQuery(at Location) bool { return l.opts.QueryFile != "" && at.isRough() }

func (l *Locator) checkQueryFile() error {
	if l.opts.QueryFile == "" || !safefile.Exists(l.opts.QueryFile) {
		return nil
	}
	const maxQueryBytes = 16 << 20
	if old, err := safefile.ReadSmall(l.opts.QueryFile, maxQueryBytes); err != nil || len(old) > 0 && !bytes.HasPrefix(old, []byte(overpass.Heading)) {
		return hint.Wrap(fmt.Errorf("%s exists, and is not an earlier query", l.opts.QueryFile), "give the query another name")
	}
	return nil
}

func (l *Locator) writeQuery(all []*cityState) error {
	var asked []overpass.City
	for _, c := range l.citiesToAsk(all) {
		c.queried = true
		asked = append(asked, overpass.City{Name: c.Name, Box: c.box(), Streets: &c.streets})
	}
	if len(asked) == 0 || l.opts.DryRun {
		return nil
	}
	if err := os.MkdirAll(filepath.Dir(l.opts.QueryFile), 0o777); err != nil {
		return safefile.Explain(err)
	}
	return safefile.Explain(safefile.Write(l.opts.QueryFile, overpass.Query(asked)))
}

// citiesToAsk returns as many cities as one query takes, with a note on those that are left out.
func (l *Locator) citiesToAsk(all []*cityState) (cities []*cityState) {
	for _, c := range filter(all, func(c *cityState) bool { return c.Err == nil && l.wantsQuery(c.at) }) {
		if c.streets.Any() {
			cities = append(cities, c)
		} else {
			l.opts.Note(c.Name + " has no named street to ask for: give --osm an extract of its region")
		}
	}
	if len(cities) <= overpass.MaxCities {
		return cities
	}
	l.opts.Note(fmt.Sprintf("a query asks for %d cities, so %d wait: run this again with its answer, for the next query",
		overpass.MaxCities, len(cities)-overpass.MaxCities))
	// The start moves with each answer. Otherwise the cities that are never found would fill every query.
	start := len(cities[0].at.TriedOSM) * overpass.MaxCities % len(cities)
	return slices.Concat(cities[start:], cities[:start])[:overpass.MaxCities]
}

// box returns where the city's streets can be, or nil if its longitude is unknown.
func (c *cityState) box() *orb.Bound {
	at := c.at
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
