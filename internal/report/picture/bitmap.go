package picture

import (
	"image"
	"math"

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
		b.set(y, left>>6, (1<<min(right-left, 64)-1)<<(left&63))
	}
}

// set sets some samples in one word of row y.
func (b *bitmap) set(y, word int, samples uint64) {
	tile := &b.tiles[y>>6*b.stride+word]
	if *tile == nil {
		*tile = new([64]uint64)
	}
	(*tile)[y&63] |= samples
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
