package export

import (
	"iter"
	"math"

	"github.com/lifeplay-revival/reprise/internal/geodata/normalize"
)

// minNodes makes the mean of nodes on the grid fine enough for any origin.
const minNodes = 100

// A balance brings the mean of a file's nodes, which the importer takes for the origin, back
// to the map's origin. The source's mean included nodes that the map didn't keep.
type balance struct {
	origin   normalize.Position
	count    int64
	lon, lat axis
}

// An axis holds distances from the origin.
type axis struct{ sum, low, high int64 }

func (b *balance) add(p normalize.Position) {
	b.count++
	b.lon.add(p.X - b.origin.X)
	b.lat.add(p.Y - b.origin.Y)
}

func (a *axis) add(v int64) { a.sum, a.low, a.high = a.sum+v, min(a.low, v), max(a.high, v) }

// needed returns how many nodes within the map's bounds it takes to cancel the sum. If the origin
// is near an edge, that can be more nodes than the map has. They may then lie beyond that edge,
// as far from the origin as the opposite edge is.
func (a *axis) needed(count int64) int64 {
	sum, room, mirrored := a.sum, -a.low, a.high
	if sum < 0 {
		sum, room, mirrored = -sum, a.high, -a.low
	}
	if sum/max(room, 1) > count {
		room = mirrored
	}
	return sum/max(room, 1) + 1
}

// next returns the grid coordinate of a node that cancels 1/left of the sum, and updates the sum.
func (a *axis) next(origin, left int64) int64 {
	v := perCell * int64(math.Round((float64(origin)-float64(a.sum)/float64(left))/perCell))
	a.sum += v - origin
	return v
}

// nodes returns the untagged nodes to add.
func (b *balance) nodes() iter.Seq[normalize.Position] {
	return func(yield func(normalize.Position) bool) {
		for left := max(b.lon.needed(b.count), b.lat.needed(b.count), minNodes-b.count); left > 0; left-- {
			if !yield(normalize.Position{X: b.lon.next(b.origin.X, left), Y: b.lat.next(b.origin.Y, left)}) {
				return
			}
		}
	}
}
