package preview

import (
	"cmp"
	"context"
	"image"
	"math"
	"math/bits"
	"slices"

	"github.com/paulmach/orb"
)

// A bitmap has a bit for each sample, set if a shape covers the sample's centre. Shapes are drawn
// a row at a time, so they cost their height: x/image/vector costs their box, and 4 bytes a pixel.
type bitmap struct {
	size   image.Point
	stride int           // words a row
	tiles  []*[64]uint64 // of 64 rows of one word; nil until drawn on, since most layers are sparse
}

func newBitmap(size image.Point) bitmap {
	stride := size.X/64 + 1
	return bitmap{size, stride, make([]*[64]uint64, stride*(size.Y/64+1))}
}

// addRow sets in row the samples that row y has.
func (b *bitmap) addRow(row []uint64, y int) {
	for i, tile := range b.tiles[y>>6*b.stride:][:b.stride] {
		if tile != nil {
			row[i] |= tile[y&63]
		}
	}
}

// firstSample returns the first of count samples whose centre is at or past v, or count.
func firstSample(v float64, count int) int {
	switch {
	case v <= 0.5:
		return 0
	case v >= float64(count):
		return count
	}
	return int(math.Ceil(v - 0.5))
}

// span sets the samples of row y from left up to right.
func (b *bitmap) span(y, left, right int) {
	for ; left < right; left = left&^63 + 64 {
		i := y>>6*b.stride + left>>6
		if b.tiles[i] == nil {
			b.tiles[i] = new([64]uint64)
		}
		b.tiles[i][y&63] |= (1<<min(right-left, 64) - 1) << (left & 63)
	}
}

// stroke draws a thick line with round ends, which also round its joins.
func (b *bitmap) stroke(from, to orb.Point, radius float64) {
	if from[1] > to[1] {
		from, to = to, from
	}
	// The line's left side is its axis moved by (-nx, ny), and its right side by the opposite.
	dx, dy, nx, ny := to[0]-from[0], to[1]-from[1], 0.0, 0.0
	if length := math.Hypot(dx, dy); length > 0 {
		nx, ny = radius*dy/length, radius*dx/length
	}
	if dy == 0 && dx < 0 {
		from, to, ny = to, from, -ny
	}
	slope := dx / dy
	// side returns where row y meets one side of the line, or of its caps.
	side := func(y, sign float64) float64 {
		end := from
		if along := y + sign*ny - from[1]; along > 0 && along < dy {
			return from[0] + sign*nx + along*slope
		} else if along > 0 {
			end = to
		}
		return end[0] + sign*math.Sqrt(max(radius*radius-(y-end[1])*(y-end[1]), 0))
	}
	for y, last := firstSample(from[1]-radius, b.size.Y), firstSample(to[1]+radius, b.size.Y); y < last; y++ {
		centre := float64(y) + 0.5
		b.span(y, firstSample(side(centre, -1), b.size.X), firstSample(side(centre, 1), b.size.X))
	}
}

// An edge of a ring crosses the rows from top up to bottom: the first at x, and each next one slope further.
type edge struct {
	top, bottom int
	x, slope    float64
}

// A filler fills rings by the even-odd rule, and keeps its buffers from one to the next.
type filler struct {
	edges, active []edge
	crossings     []uint64 // a bit for each sample of the row where inside and outside swap
}

func (f *filler) fill(ctx context.Context, b *bitmap, ring []orb.Point) {
	f.edges, f.active = f.edges[:0], f.active[:0]
	for i := 1; i < len(ring); i++ {
		from, to := ring[i-1], ring[i]
		if from[1] > to[1] {
			from, to = to, from
		}
		if top, bottom := firstSample(from[1], b.size.Y), firstSample(to[1], b.size.Y); top < bottom {
			slope := (to[0] - from[0]) / (to[1] - from[1])
			f.edges = append(f.edges, edge{top, bottom, from[0] + (float64(top)+0.5-from[1])*slope, slope})
		}
	}
	if len(f.edges) == 0 {
		return
	}
	slices.SortFunc(f.edges, func(a, b edge) int { return cmp.Compare(a.top, b.top) })
	if len(f.crossings) < b.stride {
		f.crossings = make([]uint64, b.stride)
	}
	waiting := f.edges
	for y := waiting[0].top; len(waiting)+len(f.active) > 0 && ctx.Err() == nil; y++ {
		for ; len(waiting) > 0 && waiting[0].top == y; waiting = waiting[1:] {
			f.active = append(f.active, waiting[0])
		}
		f.row(b, y)
	}
}

// row fills row y between the active edges, and moves them on to the next.
func (f *filler) row(b *bitmap, y int) {
	first, last, kept := b.stride, 0, f.active[:0]
	for _, e := range f.active {
		x := firstSample(e.x, b.size.X)
		f.crossings[x>>6] ^= 1 << (x & 63)
		first, last = min(first, x>>6), max(last, x>>6)
		if e.x += e.slope; y+1 < e.bottom {
			kept = append(kept, e)
		}
	}
	f.active = kept
	left, inside := 0, false
	for i := first; i <= last; i++ {
		for ; f.crossings[i] != 0; f.crossings[i] &= f.crossings[i] - 1 {
			x := i<<6 + bits.TrailingZeros64(f.crossings[i])
			if inside {
				b.span(y, left, x)
			}
			left, inside = x, !inside
		}
	}
}
