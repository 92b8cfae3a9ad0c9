package grid

import (
	"cmp"
	"math"
	"math/bits"
	"slices"

	"github.com/paulmach/orb"
)

const (
	// Points are sampled separately for each doubling of their distance from the origin's meridian,
	// since the search starts from the nearest ones and the fit wants all distances.
	firstBandCM   = 64_00
	bands         = 10 // up to 33 km, beyond which a float is too coarse for the grid
	pointsPerBand = 512

	// An edge that is shorter along either axis, in centimetres, is too common to identify a place.
	shortestEdge = 20 * cmPerRow
)

// An Edge is two stored points that follow each other in a feature: X, Y, X, Y.
type Edge [4]float32

// NewEdge returns the edge from a to b, and whether it can identify a place.
func NewEdge(a, b orb.Point) (Edge, bool) {
	e := Edge{float32(a.X()), float32(a.Y()), float32(b.X()), float32(b.Y())}
	return e, math.Abs(a.X()-b.X()) >= shortestEdge && math.Abs(a.Y()-b.Y()) >= shortestEdge
}

// A Sample keeps a bounded number of a map's points and edges, spread over the whole map.
type Sample struct {
	points [bands]reservoir[orb.Point]
	edges  reservoir[Edge]
}

// NewSample returns an empty sample that keeps up to maxEdges edges.
func NewSample(maxEdges int) *Sample {
	s := &Sample{edges: reservoir[Edge]{limit: maxEdges}}
	for i := range s.points {
		s.points[i].limit = pointsPerBand
	}
	return s
}

// Add samples the points of one feature, which must be finite.
func (s *Sample) Add(points []orb.Point) {
	for i, p := range points {
		hash := mix(mix(math.Float64bits(p.X())) + math.Float64bits(p.Y()))
		if band := bits.Len64(uint64(math.Abs(p.X()) / firstBandCM)); band < bands {
			s.points[band].add(p, hash)
		}
		if i > 0 && s.edges.limit > 0 {
			if e, useful := NewEdge(points[i-1], p); useful {
				s.edges.add(e, hash)
			}
		}
	}
}

// Edges returns the sampled edges.
func (s *Sample) Edges() []Edge { return s.edges.items }

// distinctPoints returns the sampled points, nearest to the origin's meridian first.
func (s *Sample) distinctPoints() []orb.Point {
	var all []orb.Point
	for _, band := range s.points {
		all = append(all, band.items...)
	}
	slices.SortFunc(all, func(a, b orb.Point) int {
		return cmp.Or(cmp.Compare(math.Abs(a.X()), math.Abs(b.X())), cmp.Compare(a.X(), b.X()), cmp.Compare(a.Y(), b.Y()))
	})
	return slices.Compact(all)
}

// A reservoir keeps a uniform sample of a stream. Hashes stand in for random numbers, so
// that a map always gives the same sample.
type reservoir[T any] struct {
	limit int
	seen  uint64
	items []T
}

func (r *reservoir[T]) add(item T, hash uint64) {
	r.seen++
	if len(r.items) < r.limit {
		r.items = append(r.items, item)
	} else if place, _ := bits.Mul64(mix(hash+r.seen), r.seen); place < uint64(r.limit) {
		r.items[place] = item
	}
}

// mix is the finalizer of SplitMix64.
func mix(v uint64) uint64 {
	v = (v ^ v>>30) * 0xbf58476d1ce4e5b9
	v = (v ^ v>>27) * 0x94d049bb133111eb
	return v ^ v>>31
}
