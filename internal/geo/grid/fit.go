package grid

import (
	"cmp"
	"errors"
	"math"
	"slices"

	"github.com/paulmach/orb"
)

// These errors say why a map has no latitude.
var (
	ErrOffGrid  = errors.New("its points don't show OpenStreetMap's grid")
	ErrTooSmall = errors.New("it is too small to tell")
)

const (
	minPoints = 12
	// The search takes the points nearest to the origin's meridian, whose floats are finest.
	searchPoints, minSearchPoints = 256, 48
	searchReachCM                 = 1500_00

	// Builds of the engine round pi / 180 differently, which no number of points averages out.
	engineErrorM = 0.3
	// MinErrorM is the error of the best fit.
	MinErrorM = 0.5
	// Only within a few kilometres of the equator is a town's error this large.
	largestErrorM = 25_000
)

// A Fit is what the grid tells about a map's origin.
type Fit struct {
	Lat    float64 // a whole number of rows from the true one
	ErrorM float64 // the true latitude is within this many metres
	Lon    float64 // near 0, and a whole number of columns from the true one
}

// Align returns the origin nearest to near that puts the map's points on the grid.
func (f Fit) Align(near orb.Point) orb.Point {
	align := func(v, to float64) float64 {
		return math.Round((v+fraction((to-v)*PerDegree)/PerDegree)*1e9) / 1e9
	}
	return orb.Point{align(near.Lon(), f.Lon), align(near.Lat(), f.Lat)}
}

// Allows reports whether lat can be the origin's, with a margin over the stated error.
func (f Fit) Allows(lat float64) bool { return math.Abs(lat-f.Lat)*MetresPerDegree <= f.marginM() }

func (f Fit) marginM() float64 { return 1.5*f.ErrorM + 2 }

// Fit finds the latitude of the origin. Its error is ErrOffGrid or ErrTooSmall.
func (s *Sample) Fit() (Fit, error) {
	stored := s.distinctPoints()
	if len(stored) < minPoints {
		return Fit{}, ErrTooSmall
	}
	points, rows, nearest := make([]point, len(stored)), make([]reading, len(stored)), 0
	for i, p := range stored {
		north := -p.Y() / cmPerDegree * radians
		points[i] = point{p.X() / cmPerRow, north, math.Sin(north), math.Cos(north)}
		rows[i] = reading{-p.Y() / cmPerRow, minNoise + storedNoise*math.Abs(p.Y()/cmPerRow)}
		if i < minSearchPoints || i < searchPoints && math.Abs(p.X()) <= searchReachCM {
			nearest++
		}
	}
	rowPhase := phase(rows)
	if agree, _ := onGrid(rows, rowPhase); !agree {
		return Fit{}, ErrOffGrid
	}

	possible, found := latitudes(points, nearest)
	if more := min(len(points), searchPoints); !found && more > nearest {
		possible, found = latitudes(points, more) // the nearest points can be one stray road
	}
	if !found && len(points) >= minSearchPoints {
		return Fit{}, ErrOffGrid
	}
	errorM := max(possible.high-possible.best, possible.best-possible.low) / radians * MetresPerDegree
	if !found || errorM > largestErrorM {
		return Fit{}, ErrTooSmall
	}
	phases := Fit{Lat: -rowPhase / PerDegree, Lon: -phase(columns(points, possible.best)) / PerDegree}
	origin := phases.Align(orb.Point{0, possible.best / radians})
	return Fit{Lat: origin.Lat(), Lon: origin.Lon(), ErrorM: roundUp(max(errorM+engineErrorM, MinErrorM))}, nil
}

// latitudes returns the span of all the latitudes that fit points, searched for on the first n of them.
func latitudes(points []point, n int) (possible span, found bool) {
	spans := search(points[:n])
	// The search has only numbered the columns where its points are dense, so the fit grows from there.
	var xs []float64
	for _, p := range points[:n] {
		xs = append(xs, p.x)
	}
	middle := median(xs)
	points = slices.SortedStableFunc(slices.Values(points), func(a, b point) int {
		return cmp.Compare(math.Abs(a.x-middle), math.Abs(b.x-middle))
	})
	possible = span{low: math.Inf(1), high: math.Inf(-1)}
	for _, s := range spans {
		if fitted, ok := refine(points, n/2, s); ok {
			possible, found = span{min(possible.low, fitted.low), max(possible.high, fitted.high), fitted.best}, true
		}
	}
	return possible, found
}

// roundUp rounds metres up to a tenth, or from 10 m to a whole number.
func roundUp(metres float64) float64 {
	if metres < 10 {
		return math.Ceil(metres*10) / 10
	}
	return math.Ceil(metres)
}
