package geo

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
	"github.com/lifeplay-revival/reprise/internal/safefile"
)

const exactErrorM = 0.01

func (l *Locator) wantsOSM(at Location) bool {
	return at.rough() && slices.ContainsFunc(l.osmFiles, func(f osmFile) bool { return !slices.Contains(at.TriedOSM, f.stamp) })
}

// matchOSM reads each file once, for all the cities. A bad file stops no other.
func (l *Locator) matchOSM(ctx context.Context, all []*cityState) error {
	cities := filter(all, func(c *cityState) bool { return c.Err == nil && c.matcher != nil })
	if len(cities) == 0 {
		return nil
	}
	var each []*grid.Matcher
	for _, c := range cities {
		each = append(each, c.matcher)
	}
	matchers := grid.NewMatchers(each)
	progress := &byteProgress{Progress{Cities: len(all), TotalCities: len(all)}, l.opts.Progress}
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
			l.opts.Note(fmt.Sprintf("%s is not used: %v", f.path, err))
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
		case sure && c.at.isMadeUp(origin):
			// No file is marked as tried, so that the others are read again once the export is removed.
			c.at.Notes.OSM = "no exact origin: the OpenStreetMap data holds an export of this map, at a made-up longitude"
		case sure:
			c.at.setOrigin(origin, votes)
		case len(tried) > 0:
			c.at.TriedOSM = slices.Compact(slices.Sorted(slices.Values(slices.Concat(c.at.TriedOSM, tried))))
			if hadData {
				c.at.Notes.OSM = fmt.Sprintf("no exact origin: the OpenStreetMap data is of another place, or holds too little of this one (best vote: %d)", votes)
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
	b.report(b.Progress)
	return len(p), nil
}

// isMadeUp reports whether origin is where Export puts a map whose true origin is unknown.
// Nothing else identifies an export that another program has saved again.
func (l *Location) isMadeUp(origin orb.Point) bool {
	isAt := func(lon float64) bool { return math.Abs(origin.Lon()-lon) < 2.0/grid.PerDegree }
	return isAt(0) || l.From == FromPlaces && isAt(l.Lon)
}

func (l *Location) setOrigin(origin orb.Point, votes int) {
	if l.From == FromPlaces && !(places.Place{Lat: l.Lat, Lon: l.Lon}).Near(origin) {
		l.Warning = fmt.Sprintf("the place of its name is at longitude %.2f: %s", l.Lon, wrongCity)
		l.Place = Place{}
	}
	l.From, l.Votes = FromOSM, votes
	l.Lat, l.Lon, l.LatErrorM, l.LonErrorM = origin.Lat(), origin.Lon(), exactErrorM, exactErrorM
	// The places are tried again, since the longitude can tell apart two places of the same name.
	l.Notes.OSM, l.Notes.Places, l.TriedOSM, l.TriedPlaces = "", "", nil, ""
}
