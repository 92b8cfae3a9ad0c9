package geodata

import (
	"cmp"
	"math"
	"slices"

	"github.com/tidwall/btree"

	"github.com/lifeplay-revival/reprise/internal/geodata/normalize"
)

type position = normalize.Position

// An outline is the corners of a ring. Edge i goes from corner i to the next.
type outline struct{ corners []position }

// meetsItself reports whether a closed ring crosses or touches itself, which GEOS calls
// invalid. As there, a position that is merely repeated doesn't count.
func (o *outline) meetsItself(ring []position) bool {
	o.corners = slices.Compact(append(o.corners[:0], ring...))
	o.corners = o.corners[:len(o.corners)-1]
	const fewCorners = 40 // up to here, trying every pair is faster than a sweep
	switch {
	case len(o.corners) < 3 || o.doublesBack():
		return true
	case len(o.corners) <= fewCorners:
		return o.anyPairMeets()
	}
	return o.sweep()
}

func (o *outline) next(i int) int {
	if i+1 == len(o.corners) {
		return 0
	}
	return i + 1
}

// doublesBack reports whether an edge runs back over the one before it.
func (o *outline) doublesBack() bool {
	a, b := o.corners[len(o.corners)-2], o.corners[len(o.corners)-1]
	for _, c := range o.corners {
		if turn(a, b, c) == 0 && compare(a, b) == compare(c, b) {
			return true
		}
		a, b = b, c
	}
	return false
}

func (o *outline) anyPairMeets() bool {
	for i := range o.corners {
		for j := range i - 1 {
			if o.meet(i, j) {
				return true
			}
		}
	}
	return false
}

// meet reports whether two edges that don't follow each other share a point.
func (o *outline) meet(i, j int) bool {
	a, b, c, d := o.corners[i], o.corners[o.next(i)], o.corners[j], o.corners[o.next(j)]
	return o.next(i) != j && o.next(j) != i &&
		max(a.X, b.X) >= min(c.X, d.X) && max(c.X, d.X) >= min(a.X, b.X) &&
		max(a.Y, b.Y) >= min(c.Y, d.Y) && max(c.Y, d.Y) >= min(a.Y, b.Y) &&
		turn(a, b, c)*turn(a, b, d) <= 0 && turn(c, d, a)*turn(c, d, b) <= 0
}

// sweep is Shamos and Hoey's test, in n log n. A line passes over the corners from west to east,
// and keeps the edges that it cuts in order: the first two to meet are neighbours there beforehand.
func (o *outline) sweep() bool {
	order := make([]int, len(o.corners))
	for i := range order {
		order[i] = i
	}
	slices.SortFunc(order, func(i, j int) int { return compare(o.corners[i], o.corners[j]) })

	cut := btree.NewBTreeGOptions(o.below, btree.Options{NoLocks: true})
	neighbours := func(edge int) (found []int) {
		first := func(other int) bool {
			if other != edge {
				found = append(found, other)
			}
			return other == edge
		}
		cut.Ascend(edge, first)
		cut.Descend(edge, first)
		return found
	}
	for place, corner := range order {
		at := o.corners[corner]
		if place > 0 && at == o.corners[order[place-1]] {
			return true
		}
		edges := [2]int{corner, (corner + len(order) - 1) % len(order)}
		for _, edge := range edges {
			if _, east := o.ends(edge); east == at {
				if around := neighbours(edge); len(around) == 2 && o.meet(around[0], around[1]) {
					return true
				}
				cut.Delete(edge)
			}
		}
		for _, edge := range edges {
			if west, _ := o.ends(edge); west == at {
				// An edge that is neither below nor above another starts on it.
				if _, tie := cut.Set(edge); tie || slices.ContainsFunc(neighbours(edge), func(other int) bool { return o.meet(edge, other) }) {
					return true
				}
			}
		}
	}
	return false
}

func (o *outline) ends(edge int) (west, east position) {
	west, east = o.corners[edge], o.corners[o.next(edge)]
	if compare(west, east) > 0 {
		return east, west
	}
	return west, east
}

// below compares two edges where the later one starts.
func (o *outline) below(i, j int) bool {
	a, b := o.ends(i)
	c, d := o.ends(j)
	switch compare(a, c) {
	case -1:
		return turn(a, b, c) > 0
	case 1:
		return turn(c, d, a) < 0
	}
	return turn(a, b, d) > 0
}

func compare(a, b position) int { return cmp.Or(cmp.Compare(a.X, b.X), cmp.Compare(a.Y, b.Y)) }

// turn is 1 if c lies left of the line from a to b, -1 if it lies right, and 0 if it is on it.
func turn(a, b, c position) int {
	x1, y1, x2, y2 := b.X-a.X, b.Y-a.Y, c.X-a.X, c.Y-a.Y
	// Integers are exact until the result overflows, and by then floats have its sign right.
	if rough := float64(x1)*float64(y2) - float64(y1)*float64(x2); math.Abs(rough) > 1e18 {
		return cmp.Compare(rough, 0)
	}
	return cmp.Compare(x1*y2-y1*x2, 0)
}
