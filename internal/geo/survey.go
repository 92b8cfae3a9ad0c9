package geo

import (
	"context"
	"errors"

	"github.com/paulmach/orb"

	"github.com/lifeplay-revival/reprise/convert"
	"github.com/lifeplay-revival/reprise/internal/geo/grid"
	"github.com/lifeplay-revival/reprise/internal/geo/overpass"
	"github.com/lifeplay-revival/reprise/internal/geodata/normalize"
	"github.com/lifeplay-revival/reprise/uasset"
)

// A survey is what one pass over a map tells about its place on Earth, for Locate and Export.
type survey struct {
	fit    grid.Fit
	fitErr error     // why the map has no latitude
	bounds orb.Bound // of the stored points and the origin

	partial bool // only the start of the map was read
	scratch []normalize.Position
}

// measure extends the bounds by f. It refuses the same points as a conversion, with the same message.
func (s *survey) measure(f *uasset.Feature) (err error) {
	s.scratch, err = normalize.AppendLocal(s.scratch[:0], f)
	low, high := s.bounds.Min, s.bounds.Max
	for _, p := range f.Points {
		low, high = orb.Point{min(low[0], p[0]), min(low[1], p[1])}, orb.Point{max(high[0], p[0]), max(high[1], p[1])}
	}
	s.bounds = orb.Bound{Min: low, Max: high}
	return err
}

// surveyOptions ask for what only some callers need.
type surveyOptions struct {
	maxEdges int
	streets  *overpass.Streets
	progress func(mapBytes int)
	// mayStop ends the pass early if the first points already give the best possible latitude.
	mayStop bool
}

const enoughPoints = 50_000

var errEnough = errors.New("enough points")

func surveyMap(ctx context.Context, city convert.Found, opts surveyOptions) (*survey, []grid.Edge, error) {
	sample := grid.NewSample(opts.maxEdges)
	s := &survey{}
	points := 0
	decode := convert.ReadOptions{Progress: opts.progress}
	decode.Visit = func(f *uasset.Feature) error {
		if err := s.measure(f); err != nil {
			return err
		}
		sample.Add(f.Points)
		if opts.streets != nil {
			opts.streets.Add(f)
		}
		before := points
		points += len(f.Points)
		if opts.mayStop && before < enoughPoints && points >= enoughPoints {
			s.fit, s.fitErr = sample.Fit()
			if s.fitErr == nil && s.fit.ErrorM <= grid.MinErrorM {
				return errEnough
			}
		}
		return nil
	}
	_, err := city.ReadMap(ctx, decode)
	s.partial = errors.Is(err, errEnough)
	if s.partial {
		return s, nil, nil
	}
	if err != nil {
		return nil, nil, err
	}
	s.fit, s.fitErr = sample.Fit()
	return s, sample.Edges(), nil
}
