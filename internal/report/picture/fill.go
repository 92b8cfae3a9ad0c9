package picture

import (
	"cmp"
	"context"
	"image"
	"math/bits"
	"slices"

	"github.com/paulmach/orb"
)

// An edge of a ring crosses the rows from top up to bottom: the first at x, and each next one slope further.
type edge struct {
	top, bottom int
	x, slope    float64
}

// newEdge takes its two ends, and the first row at or past each.
func newEdge(from, to orb.Point, fromRow, toRow int) edge {
	if fromRow > toRow {
		from, to, fromRow, toRow = to, from, toRow, fromRow
	}
	slope := (to[0] - from[0]) / (to[1] - from[1])
	return edge{fromRow, toRow, from[0] + (float64(fromRow)+0.5-from[1])*slope, slope}
}

// A filler fills rings by the even-odd rule, and keeps its buffers from one to the next.
type filler struct {
	edges, active []edge
	rows          [64]uint64 // of a small ring
	crossings     []uint64   // a bit for each sample of the row where inside and outside swap
}

// fill fills a ring that lies in box.
func (f *filler) fill(ctx context.Context, b *bitmap, ring []orb.Point, box orb.Bound) {
	left, right := firstSample(box.Min[0], b.size.X), firstSample(box.Max[0], b.size.X)
	top, bottom := firstSample(box.Min[1], b.size.Y), firstSample(box.Max[1], b.size.Y)
	switch {
	case left == right || top == bottom:
	case right-left < 64 && bottom-top <= len(f.rows):
		f.fillSmall(b, ring, image.Rect(left, top, right, bottom))
	default:
		f.fillLarge(ctx, b, ring)
	}
}

// fillSmall fills a ring whose rows each fit in a word, as most buildings' do. Each edge flips the
// samples to its right, so the edges need no order.
func (f *filler) fillSmall(b *bitmap, ring []orb.Point, box image.Rectangle) {
	rows := f.rows[:box.Dy()]
	clear(rows)
	fromRow := firstSample(ring[0][1], b.size.Y)
	for i := 1; i < len(ring); i++ {
		toRow := firstSample(ring[i][1], b.size.Y)
		if toRow != fromRow {
			e := newEdge(ring[i-1], ring[i], fromRow, toRow)
			for y := e.top; y < e.bottom; y, e.x = y+1, e.x+e.slope {
				rows[y-box.Min.Y] ^= ^uint64(0) << max(firstSample(e.x, box.Max.X)-box.Min.X, 0)
			}
		}
		fromRow = toRow
	}
	word, shift := box.Min.X>>6, box.Min.X&63
	for i, row := range rows {
		b.set(box.Min.Y+i, word, row<<shift)
		if rest := row >> (64 - shift); rest != 0 {
			b.set(box.Min.Y+i, word+1, rest)
		}
	}
}

func (f *filler) fillLarge(ctx context.Context, b *bitmap, ring []orb.Point) {
	f.edges, f.active = f.edges[:0], f.active[:0]
	for i := 1; i < len(ring); i++ {
		fromRow, toRow := firstSample(ring[i-1][1], b.size.Y), firstSample(ring[i][1], b.size.Y)
		if fromRow != toRow {
			f.edges = append(f.edges, newEdge(ring[i-1], ring[i], fromRow, toRow))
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
		e.x += e.slope
		if y+1 < e.bottom {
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
