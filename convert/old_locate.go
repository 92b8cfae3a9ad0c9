package convert

import (
	"context"
	"errors"
	"os"
	"reflect"
	"slices"

	"golang.org/x/sync/errgroup"

	"github.com/lifeplay-revival/reprise/internal/geo/grid"
	"github.com/lifeplay-revival/reprise/internal/geo/osmdata"
	"github.com/lifeplay-revival/reprise/internal/geo/overpass"
	"github.com/lifeplay-revival/reprise/internal/locationfile"
	"github.com/lifeplay-revival/reprise/internal/safefile"
)

// LocateOptions configure Locate.
type LocateOptions struct {
	// Dir, if set, keeps each result in MAPDL1-<City>/location.json. A city is then read again
	// only if its source has changed, or if Places or OSM hold a file that it has not met.
	Dir    string
	Jobs   int  // cities at a time; 0 is one for each processor
	DryRun bool // write nothing

	Places string   // a GeoNames dump, as text or zipped
	OSM    []string // files of OpenStreetMap data, or folders of them
	// QueryFile, if set, receives an Overpass query for up to 40 cities whose origin isn't exact.
	// It replaces only an earlier query.
	QueryFile string

	// Hash, if set, returns the SHA-256 of files laid end to end, as from a cache.
	Hash func(ctx context.Context, paths ...string) (string, error)
	// Progress is called often, by several goroutines at once. It counts the inputs' bytes, and then OSM's.
	Progress func(Progress)
	// Note, if set, is told of a file that was set aside, and of the cities that a query leaves out.
	Note func(text string)
}

// Located is the outcome for one city. A map that can't be placed has Notes, and no Err.
type Located struct {
	Name string
	Err  error
	Location
	Queried bool // QueryFile asks for its streets
}

// A locator is what the cities of one call of Locate share.
type locator struct {
	LocateOptions
	placesStamp string
	osmFiles    []osmFile
	maxEdges    int
	cities      []*locating
}

type osmFile struct {
	path, stamp string
	bytes       int64
}

// A locating is one city's state.
type locating struct {
	Planned
	dir           string
	record, saved locationRecord

	survey  *survey
	streets overpass.Streets
	matcher *grid.Matcher
	queried bool
}

// The cities share a budget of edges, so that a few can be matched against a small extract.
const allEdges, leastEdges = 1 << 18, 1 << 13

// Locate finds where on Earth the cities of a plan are, and returns them in name order. It uses
// no network. A city's failure is in its Err and stops no other. The error is the run's own.
// If it is about the content of Places or OSM, or is ctx's, what was found is returned and kept too.
func Locate(ctx context.Context, plan *Plan, opts LocateOptions) ([]Located, error) {
	l := &locator{LocateOptions: opts, maxEdges: max(allEdges/max(len(plan.Cities), 1), leastEdges)}
	if l.Note == nil {
		l.Note = func(string) {}
	}
	if err := l.checkFiles(); err != nil {
		return nil, err
	}
	if l.Dir != "" && !l.DryRun {
		unlock, err := safefile.Claim(l.Dir)
		if err != nil {
			return nil, err
		}
		defer unlock()
	}
	dirs := cityDirs(l.Dir, plan)
	l.cities = make([]*locating, len(plan.Cities))
	err := eachCity(ctx, plan, l.Jobs, 1, l.Progress, func(place int, read func(int)) {
		c := &locating{Planned: plan.Cities[place], dir: dirs[place]}
		c.Err = l.start(ctx, c, read)
		l.save(c)
		if c.Err == nil || ctx.Err() == nil {
			l.cities[place] = c
		}
	})
	l.cities = slices.DeleteFunc(l.cities, func(c *locating) bool { return c == nil })
	if err == nil {
		err = errors.Join(l.matchOSM(ctx), l.matchPlaces(ctx))
	}
	if ctx.Err() != nil {
		err = ctx.Err()
	} else if err == nil {
		err = l.writeQuery()
	}
	located := make([]Located, len(l.cities))
	for i, c := range l.cities {
		l.save(c)
		located[i] = (Located{Name: c.Name, Err: c.Err})
		if c.Err == nil {
			located[i].Location, located[i].Queried = c.record.location(), c.queried
		}
	}
	return located, err
}

// checkFiles finds a wrong path before any map is read.
func (l *locator) checkFiles() error {
	if l.Places != "" {
		info, err := os.Stat(l.Places)
		if err != nil {
			return safefile.ExplainRead(err)
		}
		l.placesStamp = fileStamp(info)
	}
	paths, notes, err := osmdata.Files(l.OSM)
	if err != nil {
		return err
	}
	for _, note := range notes {
		l.Note(note)
	}
	for _, path := range paths {
		info, err := os.Stat(path)
		if err != nil {
			return safefile.ExplainRead(err)
		}
		l.osmFiles = append(l.osmFiles, osmFile{path, fileStamp(info), info.Size()})
	}
	return l.checkQueryFile()
}

// start takes the city's stored record, and reads its map if there is none or more can be learnt.
func (l *locator) start(ctx context.Context, c *locating, read func(int)) (err error) {
	if err := c.check(); err != nil {
		return err
	}
	if l.Dir != "" {
		c.saved, err = readLocationRecord(c.dir)
		if err != nil {
			return err
		}
	}
	var sum string
	hash := func() (err error) {
		if l.Dir != "" && sum == "" {
			sum, err = sourceHash(ctx, c.source, c.dir, l.Hash)
		}
		return err
	}
	if c.saved.Format != 0 {
		if err := hash(); err != nil {
			return err
		}
		if sum == c.saved.SourceSHA256 {
			c.record = c.saved
			if l.wantsOSM(c) || l.wantsQuery(c) {
				return l.readMap(ctx, c, read)
			}
			return nil
		}
	}
	// Either can take the longer.
	var both errgroup.Group
	both.Go(hash)
	both.Go(func() error { return l.readMap(ctx, c, read) })
	err = both.Wait()
	c.record.SourceSHA256 = sum
	return err
}

func (l *locator) readMap(ctx context.Context, c *locating, read func(int)) error {
	open, err := c.source.Open()
	if err != nil {
		return err
	}
	defer open.Close()
	opts := surveyOptions{progress: read}
	if len(l.osmFiles) > 0 {
		opts.maxEdges = l.maxEdges
	}
	if len(l.osmFiles) > 0 || l.QueryFile != "" {
		opts.streets = &c.streets
	}
	// The whole map is read to find any damage, unless its conversion has done that.
	opts.mayStop = opts.streets == nil && l.isConverted(c)
	s, edges, err := surveyMap(ctx, open, opts)
	if err != nil {
		return err
	}
	c.survey = s
	if c.record.Format == 0 {
		c.record = locationRecord{Format: locationfile.Format, City: c.Name}
		if s.noFit != nil {
			c.record.Notes.Grid = "no latitude: " + s.noFit.Error()
		} else {
			c.record.From, c.record.Lat, c.record.LatErrorM = fromGrid, &s.fit.Lat, s.fit.ErrorM
		}
	}
	if s.noFit == nil && l.wantsOSM(c) {
		c.matcher = grid.NewMatcher(s.fit, append(edges, c.streets.Edges()...))
	}
	if l.QueryFile == "" {
		c.streets = overpass.Streets{}
	}
	return nil
}

// isConverted reports whether the city's folder has a conversion of this very zip.
func (l *locator) isConverted(c *locating) bool {
	if l.Dir == "" {
		return false
	}
	r, err := readRecord(c.dir)
	return err == nil && r.Source.isOf(c.source)
}

// save writes the city's record if it has changed.
func (l *locator) save(c *locating) {
	if l.Dir != "" && !l.DryRun && c.Err == nil && !reflect.DeepEqual(c.record, c.saved) {
		c.Err, c.saved = locationfile.Write(c.dir, locationfile.Record(c.record)), c.record
	}
}

// rough reports whether the city has a latitude, and no exact origin yet.
func (c *locating) rough() bool {
	return c.Err == nil && (c.record.From == fromGrid || c.record.From == fromPlaces)
}

// those returns the cities for which a test holds.
func (l *locator) those(test func(*locating) bool) []*locating {
	return slices.DeleteFunc(slices.Clone(l.cities), func(c *locating) bool { return !test(c) })
}
