package geo

import (
	"context"
	"errors"
	"fmt"
	"io/fs"
	"os"
	"slices"
	"sync/atomic"

	"github.com/lifeplay-revival/reprise/convert"
	"github.com/lifeplay-revival/reprise/internal/geo/grid"
	"github.com/lifeplay-revival/reprise/internal/geo/osmdata"
	"github.com/lifeplay-revival/reprise/internal/geo/overpass"
	"github.com/lifeplay-revival/reprise/internal/parallel"
	"github.com/lifeplay-revival/reprise/internal/safefile"
)

// LocateOptions configure a Locator. With none, it finds only latitudes.
type LocateOptions struct {
	Places string   // a GeoNames dump, as text or zipped
	OSM    []string // files of OpenStreetMap data, or folders of them
	// QueryFile, if set, receives an Overpass query for up to 40 cities whose origin isn't exact.
	// An existing file is replaced only if it is an earlier query.
	QueryFile string
	DryRun    bool // don't write QueryFile
	Jobs      int  // cities at a time; 0 is one for each processor

	// Progress is called often, by several goroutines at once. It counts the maps' bytes, and
	// then starts again for the bytes of OSM.
	Progress func(Progress)
	// Note is told of each file that isn't used, and of the cities that a query leaves out.
	Note func(text string)
}

// Progress is how much Locate has read.
type Progress struct{ Bytes, TotalBytes int64 }

// A City is a map to locate.
type City struct {
	convert.Found
	// Known is an earlier result for the same source, or the zero Location. Locate only improves it.
	Known Location
	// Converted says that this source was converted, so its map is known to be undamaged.
	// Locate can then stop reading as soon as it has the latitude.
	Converted bool
}

// Located is the result for one city. A map that can't be placed has Notes, and no Err.
type Located struct {
	City     string
	Err      error
	Location Location
	Queried  bool // QueryFile asks for its streets
}

// A Locator finds the origins of maps. Several goroutines may use it at once if it has no QueryFile.
type Locator struct {
	opts        LocateOptions
	placesStamp string
	osmFiles    []osmFile
}

type osmFile struct {
	path, stamp string
	bytes       int64
}

// NewLocator checks the paths in opts, so that a wrong one is found before any map is read.
func NewLocator(opts LocateOptions) (*Locator, error) {
	if opts.Note == nil {
		opts.Note = func(string) {}
	}
	if opts.Progress == nil {
		opts.Progress = func(Progress) {}
	}
	l := &Locator{opts: opts}
	if opts.Places != "" {
		info, err := os.Stat(opts.Places)
		if err != nil {
			return nil, safefile.ExplainRead(err)
		}
		l.placesStamp = fileStamp(info)
	}
	paths, notes, err := osmdata.Files(opts.OSM)
	if err != nil {
		return nil, err
	}
	for _, note := range notes {
		opts.Note(note)
	}
	for _, path := range paths {
		info, err := os.Stat(path)
		if err != nil {
			return nil, safefile.ExplainRead(err)
		}
		l.osmFiles = append(l.osmFiles, osmFile{path, fileStamp(info), info.Size()})
	}
	if err := l.checkQueryFile(); err != nil {
		return nil, err
	}
	return l, nil
}

// Raise stampEdition when a new method gets more from the same files, so that they are read again.
const stampEdition = 2

// fileStamp changes when a file's name, size or time does.
func fileStamp(info fs.FileInfo) string {
	return safefile.HashBytes(fmt.Appendln(nil, stampEdition, info.Name(), info.Size(), info.ModTime().UnixNano()))[:16]
}

// CanImprove reports whether Locate might add to a known location. It reads nothing.
func (l *Locator) CanImprove(known Location) bool {
	return known.IsZero() || l.wantsOSM(known) || l.wantsPlaces(known)
}

// A cityState is one city during a call of Locate.
type cityState struct {
	City
	at      Location
	survey  *survey
	streets overpass.Streets
	matcher *grid.Matcher
	queried bool
}

// The cities share maxEdgesInAll, which bounds the memory. With few cities each keeps many edges,
// and can then be found in a small extract.
const maxEdgesInAll, minEdgesPerCity = 1 << 18, 1 << 13

// Locate returns the locations of the cities, in their order. Each call reads Places and OSM
// once for all its cities, so give it as many cities as you have.
//
// A city's failure is in its Err, and stops no other. The error is about the content of Places
// or OSM, or is ctx's. What was found is returned with it, and is worth storing.
func (l *Locator) Locate(ctx context.Context, cities ...City) ([]Located, error) {
	states, err := l.readMaps(ctx, cities)
	if err == nil {
		err = errors.Join(l.matchOSM(ctx, states), l.matchPlaces(ctx, states))
	}
	if ctx.Err() != nil {
		err = ctx.Err()
	}
	if err == nil {
		err = l.writeQuery(states)
	}
	located := make([]Located, len(states))
	for i, c := range states {
		located[i] = Located{City: c.Name, Err: c.Err, Location: c.at, Queried: c.queried}
	}
	return located, err
}

func (l *Locator) readMaps(ctx context.Context, cities []City) ([]*cityState, error) {
	var totalBytes int64
	for _, city := range cities {
		totalBytes += city.MapBytes
	}
	var doneBytes atomic.Int64
	advance := func(bytes int64) { l.opts.Progress(Progress{doneBytes.Add(bytes), totalBytes}) }
	maxEdges := max(maxEdgesInAll/max(len(cities), 1), minEdgesPerCity)
	opts := parallel.Options[City, *cityState]{Jobs: l.opts.Jobs, Size: func(city City) int64 { return city.MapBytes }}
	return parallel.Map(ctx, cities, opts, func(ctx context.Context, city City) (*cityState, error) {
		c := &cityState{City: city, at: city.Known}
		unread := city.MapBytes
		if c.Err == nil && (c.at.IsZero() || l.wantsOSM(c.at) || l.wantsQuery(c.at)) {
			c.Err = l.readMap(ctx, c, maxEdges, func(mapBytes int) {
				unread -= int64(mapBytes)
				advance(int64(mapBytes))
			})
		}
		if c.Err != nil && ctx.Err() != nil {
			return nil, ctx.Err()
		}
		advance(unread)
		return c, nil
	})
}

// readMap finds the city's latitude, and keeps the edges and streets that the later steps need.
func (l *Locator) readMap(ctx context.Context, c *cityState, maxEdges int, progress func(mapBytes int)) error {
	opts := surveyOptions{progress: progress}
	if len(l.osmFiles) > 0 {
		opts.maxEdges = maxEdges
	}
	if len(l.osmFiles) > 0 || l.opts.QueryFile != "" {
		opts.streets = &c.streets
	}
	opts.mayStop = opts.streets == nil && c.Converted
	s, edges, err := surveyMap(ctx, c.Found, opts)
	if err != nil {
		return err
	}
	c.survey = s
	switch {
	case !c.at.IsZero(): // An earlier result is at least as good as the latitude alone.
	case s.fitErr != nil:
		c.at.Notes.Grid = "no latitude: " + s.fitErr.Error()
	default:
		c.at = Location{From: fromGrid, Lat: s.fit.Lat, LatErrorM: s.fit.ErrorM}
	}
	if s.fitErr == nil && l.wantsOSM(c.at) {
		c.matcher = grid.NewMatcher(s.fit, append(edges, c.streets.Edges()...))
	}
	if l.opts.QueryFile == "" {
		c.streets = overpass.Streets{} // Only a query needs them from here on, so their memory is freed.
	}
	return nil
}

func filter(cities []*cityState, keep func(*cityState) bool) []*cityState {
	return slices.DeleteFunc(slices.Clone(cities), func(c *cityState) bool { return !keep(c) })
}
