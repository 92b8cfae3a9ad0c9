package picture

import (
	"math/rand/v2"
	"slices"

	"github.com/paulmach/orb"

	"github.com/lifeplay-revival/reprise/convert"
	"github.com/lifeplay-revival/reprise/uasset"
)

const sampleSize = 1 << 14

// A sample keeps at most sampleSize of the points that it is given, each with the same chance.
type sample struct {
	points []orb.Point
	given  uint64
	random rand.PCG // unseeded, so that a map always gets the same frame
}

func (s *sample) add(points ...orb.Point) {
	if s.points == nil {
		s.points = make([]orb.Point, 0, sampleSize)
	}
	for _, p := range points {
		s.given++
		if len(s.points) < sampleSize {
			s.points = append(s.points, p)
		} else if i := s.random.Uint64() % s.given; i < sampleSize {
			s.points[i] = p
		}
	}
}

// A framer finds where a map is built up. Each feature counts the same, however
// long it is, so that one motorway can't pull the frame out of town.
type framer struct {
	buildings, all sample
}

func (f *framer) add(s convert.Shape) {
	if len(s.Points) == 0 {
		return
	}
	bound := boundOf(s.Points)
	if s.Kind == uasset.Building {
		f.buildings.add(bound.Min, bound.Max)
	}
	if s.Kind == uasset.Road {
		f.all.add(s.Points[0], s.Points[len(s.Points)-1])
	} else {
		f.all.add(bound.Min, bound.Max)
	}
}

// builtUpArea returns the box around the points that are not far from most others.
func (f *framer) builtUpArea() (area orb.Bound, found bool) {
	// The buildings alone decide, unless they are under a quarter of the features.
	points := f.all.points
	if 4*f.buildings.given >= f.all.given {
		points = f.buildings.points
	}
	if len(points) == 0 {
		return area, false
	}
	// The core leaves out a sixteenth of the points on each side. The area then takes back those that lie near it.
	var core orb.Bound
	values := make([]float64, len(points))
	for axis := range 2 {
		for i, p := range points {
			values[i] = p[axis]
		}
		slices.Sort(values)
		tail := len(values) / 16
		core.Min[axis], core.Max[axis] = values[tail], values[len(values)-1-tail]
	}
	fence := core.Pad(0.3 * max(core.Right()-core.Left(), core.Top()-core.Bottom()))
	area = core
	for _, p := range points {
		if fence.Contains(p) {
			area = area.Extend(p)
		}
	}
	return area, true
}

// boundOf is orb's Bound for points that are not NaN, in a fraction of its time.
func boundOf(points []orb.Point) orb.Bound {
	if len(points) == 0 {
		return orb.MultiPoint(nil).Bound()
	}
	b := orb.Bound{Min: points[0], Max: points[0]}
	for _, p := range points[1:] {
		b.Min, b.Max = orb.Point{min(b.Min[0], p[0]), min(b.Min[1], p[1])}, orb.Point{max(b.Max[0], p[0]), max(b.Max[1], p[1])}
	}
	return b
}
