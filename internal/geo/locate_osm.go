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
	return at.isRough() && slices.ContainsFunc(l.osmFiles, func(f osmFile) bool { return !slices.Contains(at.TriedOSM, f.stamp) })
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
	progress := &byteProgress{report: l.opts.Progress}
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
		c.at.applyVotes(c.matcher, tried, hadData)
		c.matcher = nil
	}
	return errors.Join(failures...)
}

// applyVotes sets the origin that the matcher found. If it found none, applyVotes records which files were tried.
// The caller passes false for hadData if every file was an export made by reprise, since those hold no real data.
func (l *Location) applyVotes(matcher *grid.Matcher, tried []string, hadData bool) {
	switch origin, votes, sure := matcher.Origin(); {
	case sure && l.isMadeUp(origin):
		// No file is marked as tried, so that the others are read again once the export is removed.
		l.Notes.OSM = "no exact origin: the OpenStreetMap data holds an export of this map, at a made-up longitude"
	case sure:
		l.setOrigin(origin, votes)
	case len(tried) > 0:
		l.TriedOSM = slices.Compact(slices.Sorted(slices.Values(slices.Concat(l.TriedOSM, tried))))
		if hadData {
			l.Notes.OSM = fmt.Sprintf("no exact origin: the OpenStreetMap data is of another place, or holds too little of this one (best vote: %d)", votes)
		}
	}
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
	return isAt(0) || l.From == fromPlaces && isAt(l.Lon)
}

func (l *Location) setOrigin(origin orb.Point, votes int) {
	if l.From == fromPlaces && !(places.Place{Lat: l.Lat, Lon: l.Lon}).Near(origin) {
		l.Warning = fmt.Sprintf("the place of its name is at longitude %.2f: %s", l.Lon, wrongCity)
		l.Place = Place{}
	}
	l.From, l.Votes = fromOSM, votes
	l.Lat, l.LatErrorM = origin.Lat(), exactErrorM
	l.Lon, l.LonErrorM = origin.Lon(), exactErrorM
	l.Notes.OSM, l.TriedOSM = "", nil
	// The places are tried again, since the longitude can tell apart two places of the same name.
	l.Notes.Places, l.TriedPlaces = "", ""
}
