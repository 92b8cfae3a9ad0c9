package convert

import (
	"cmp"
	"context"
	"errors"
	"path/filepath"
	"slices"
	"sync/atomic"

	"github.com/paulmach/orb"
	"golang.org/x/sync/errgroup"

	"github.com/lifeplay-revival/reprise/convert/internal/source"
	"github.com/lifeplay-revival/reprise/internal/geo/grid"
	"github.com/lifeplay-revival/reprise/internal/geo/overpass"
	"github.com/lifeplay-revival/reprise/internal/geodata/normalize"
	"github.com/lifeplay-revival/reprise/internal/names"
	"github.com/lifeplay-revival/reprise/uasset"
)

// A survey is what one pass over a map tells of its place, for Locate and Export.
type survey struct {
	fit    grid.Fit
	noFit  error     // why the map has no latitude
	bounds orb.Bound // of the stored points and the origin

	partial bool // only the start of the map was read
	scratch []normalize.Position
}

// measure extends the bounds by f. What a conversion refuses is refused here, in the same words.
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
	// mayStop ends the pass early, if the start of the map gives as good a latitude as the whole could.
	mayStop bool
}

const enoughPoints = 50_000

func surveyMap(ctx context.Context, open *source.Open, opts surveyOptions) (*survey, []grid.Edge, error) {
	sample := grid.NewSample(opts.maxEdges)
	s, points, errEnough := &survey{}, 0, errors.New("enough points")
	decode := source.DecodeOptions{Progress: opts.progress}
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
			s.fit, s.noFit = sample.Fit()
			if s.noFit == nil && s.fit.ErrorM <= grid.LeastErrorM {
				return errEnough
			}
		}
		return nil
	}
	_, err := open.Decode(ctx, decode)
	s.partial = errors.Is(err, errEnough)
	if s.partial {
		return s, nil, nil
	} else if err != nil {
		return nil, nil, err
	}
	s.fit, s.noFit = sample.Fit()
	return s, sample.Edges(), nil
}

// cityDirs returns the folder of each city of a plan in a work folder, which need not exist.
func cityDirs(work string, plan *Plan) []string {
	existing, _ := cityFolders(work)
	var dirs []string
	for _, city := range plan.Cities {
		dirs = append(dirs, cmp.Or(existing[names.Fold(city.Name)], filepath.Join(work, cityPrefix+city.Name)))
	}
	return dirs
}

// eachCity calls work for each city of a plan, the largest first, until ctx ends. work passes
// the bytes of the map that it reads, in as many passes, to read.
func eachCity(ctx context.Context, plan *Plan, jobs, passes int, progress func(Progress), work func(place int, read func(mapBytes int))) error {
	var total Progress
	var cities, bytes atomic.Int64
	sizes, order := make([]int64, len(plan.Cities)), make([]int, len(plan.Cities))
	for place, city := range plan.Cities {
		order[place] = place
		if city.check() == nil {
			sizes[place] = city.source.Bytes
		}
		total.TotalCities, total.TotalBytes = place+1, total.TotalBytes+sizes[place]
	}
	slices.SortStableFunc(order, func(a, b int) int { return cmp.Compare(sizes[b], sizes[a]) })

	var workers errgroup.Group
	workers.SetLimit(workerCount(jobs))
	for _, place := range order {
		var mapRead, reported int64
		report := func(ended, share int64) {
			p := total
			p.Cities, p.Bytes, reported = int(cities.Add(ended)), bytes.Add(share-reported), share
			if progress != nil {
				progress(p)
			}
		}
		workers.Go(func() error {
			if ctx.Err() == nil {
				work(place, func(mapBytes int) {
					mapRead += int64(mapBytes)
					report(0, int64(float64(sizes[place])*min(float64(mapRead)/float64(int64(passes)*plan.Cities[place].MapBytes), 1)))
				})
				report(1, sizes[place])
			}
			return ctx.Err()
		})
	}
	return workers.Wait()
}
