package convert

import (
	"context"
	"errors"
	"fmt"
	"io"
	"math"
	"os"
	"slices"

	"github.com/paulmach/orb"

	"github.com/lifeplay-revival/reprise/internal/geo/grid"
	"github.com/lifeplay-revival/reprise/internal/geo/osmdata"
	"github.com/lifeplay-revival/reprise/internal/geo/places"
	"github.com/lifeplay-revival/reprise/internal/locationfile"
	"github.com/lifeplay-revival/reprise/internal/safefile"
)

const exactErrorM = 0.01

func (l *locator) wantsOSM(c *locating) bool {
	return c.rough() && slices.ContainsFunc(l.osmFiles, func(f osmFile) bool { return !slices.Contains(c.record.TriedOSM, f.stamp) })
}

// matchOSM reads each file once, for all the cities. A bad file stops no other.
func (l *locator) matchOSM(ctx context.Context) error {
	cities := l.those(func(c *locating) bool { return c.Err == nil && c.matcher != nil })
	if len(cities) == 0 {
		return nil
	}
	var all []*grid.Matcher
	for _, c := range cities {
		all = append(all, c.matcher)
	}
	matchers := grid.NewMatchers(all)
	progress := &byteProgress{Progress{Cities: len(l.cities), TotalCities: len(l.cities)}, l.Progress}
	for _, f := range l.osmFiles {
		progress.TotalBytes += f.bytes
	}
	var tried []string
	var failures []error
	hadData := false
	for _, f := range l.osmFiles {
		switch err := readOSM(ctx, f.path, progress, matchers); {
		case ctx.Err() != nil:
			return ctx.Err()
		case errors.Is(err, osmdata.ErrOwnExport):
			l.Note(fmt.Sprintf("%s is set aside: %v", f.path, err))
		case err != nil:
			failures = append(failures, fmt.Errorf("%s: %w", f.path, err))
			continue
		default:
			hadData = true
		}
		tried = append(tried, f.stamp)
	}
	for _, c := range cities {
		switch origin, votes, sure := c.matcher.Origin(); {
		case sure && c.record.isMadeUp(origin):
			// No file counts as tried: the others may know better, once that one is gone.
			c.record.Notes.OSM = "no exact origin: the OpenStreetMap data holds an export of this map, at a made-up longitude"
		case sure:
			c.record.setOrigin(origin, votes)
		case len(tried) > 0:
			c.record.TriedOSM = slices.Compact(slices.Sorted(slices.Values(slices.Concat(c.record.TriedOSM, tried))))
			if hadData {
				c.record.Notes.OSM = fmt.Sprintf("no exact origin: the OpenStreetMap data is of another place, or holds too little of this one (best vote: %d)", votes)
			}
		}
		c.matcher = nil
	}
	return errors.Join(failures...)
}

func readOSM(ctx context.Context, path string, progress io.Writer, matchers grid.Matchers) error {
	f, err := os.Open(path)
	if err != nil {
		return safefile.ExplainRead(err)
	}
	defer f.Close()
	return osmdata.Read(ctx, io.TeeReader(f, progress), matchers.See)
}

// A byteProgress reports the bytes that are written to it.
type byteProgress struct {
	Progress
	report func(Progress)
}

func (b *byteProgress) Write(p []byte) (int, error) {
	b.Bytes += int64(len(p))
	if b.report != nil {
		b.report(b.Progress)
	}
	return len(p), nil
}

// isMadeUp reports whether origin is where Export puts a map for want of the true one. Only that
// gives away an export which another program has saved again.
func (r *locationRecord) isMadeUp(origin orb.Point) bool {
	isAt := func(lon float64) bool { return math.Abs(origin.Lon()-lon) < 2.0/grid.PerDegree }
	return isAt(0) || r.From == fromPlaces && isAt(*r.Lon)
}

func (r *locationRecord) setOrigin(origin orb.Point, votes int) {
	if r.From == fromPlaces && !(places.Place{Lat: *r.Lat, Lon: *r.Lon}).Near(origin) {
		r.Warning = fmt.Sprintf("the place of its name is at longitude %.2f: %s", *r.Lon, wrongCity)
		r.Place = locationfile.Place{}
	}
	r.From, r.Votes = fromOSM, votes
	r.Lat, r.Lon, r.LatErrorM, r.LonErrorM = new(origin.Lat()), new(origin.Lon()), exactErrorM, exactErrorM
	// The longitude can settle namesakes that the latitude could not.
	r.Notes.OSM, r.Notes.Places, r.TriedOSM, r.TriedPlaces = "", "", nil, ""
}
