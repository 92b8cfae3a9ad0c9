package preview

import (
	"image"
	"image/draw"
	"math"
	"slices"

	"github.com/paulmach/orb"
	"github.com/paulmach/orb/clip"
	"golang.org/x/image/vector"
)

// A canvas keeps each layer's coverage apart, a byte a pixel, so that features can come in any order.
type canvas struct {
	size   image.Point
	centre orb.Point // in metres
	scale  float64   // pixels a metre
	masks  [layerCount][]uint8

	// A shape is rasterised in a box of its own size, since clearing a whole picture for each would take minutes.
	rasteriser vector.Rasterizer
	box        image.Alpha
	outline    []orb.Point
}

func newCanvas(width, height int, area orb.Bound) *canvas {
	const margin, smallestSpan = 1.1, 60
	c := &canvas{size: image.Pt(width, height), centre: area.Center()}
	c.scale = min(
		float64(width)/max(area.Right()-area.Left(), smallestSpan),
		float64(height)/max(area.Top()-area.Bottom(), smallestSpan)) / margin
	for l := range c.masks {
		c.masks[l] = make([]uint8, width*height)
	}
	return c
}

func (c *canvas) add(s shape) {
	for i, p := range s.points {
		// North is up, and a picture's rows go down.
		s.points[i] = orb.Point{
			float64(c.size.X)/2 + (p[0]-c.centre[0])*c.scale,
			float64(c.size.Y)/2 - (p[1]-c.centre[1])*c.scale,
		}
	}
	if !s.layer.isRoad() {
		c.fill(s.layer, s.points)
		return
	}
	style, unit := styles[s.layer], float64(c.size.X)/1000
	radius := min(max(style.metres*c.scale, style.thinnest*unit), style.widest*unit) / 2
	for i := range len(s.points) - 1 {
		c.fill(s.layer, c.capsule(s.points[i], s.points[i+1], radius))
	}
}

// capsule returns the outline of a thick line with round ends, which also round its joins.
func (c *canvas) capsule(from, to orb.Point, radius float64) []orb.Point {
	const sides = 4 // of each half circle
	x, y := 0.0, radius
	if length := math.Hypot(to[0]-from[0], to[1]-from[1]); length > 0 {
		x, y = (from[1]-to[1])*radius/length, (to[0]-from[0])*radius/length
	}
	sin, cos := math.Sincos(math.Pi / sides)
	c.outline = c.outline[:0]
	for _, end := range [2]orb.Point{from, to} {
		for range sides {
			c.outline = append(c.outline, orb.Point{end[0] + x, end[1] + y})
			x, y = x*cos-y*sin, x*sin+y*cos
		}
		c.outline = append(c.outline, orb.Point{end[0] + x, end[1] + y})
	}
	c.outline = append(c.outline, c.outline[0])
	return c.outline
}

// fill adds a ring, in pixels, to a layer.
func (c *canvas) fill(l layer, ring orb.Ring) {
	picture := orb.Bound{Max: orb.Point{float64(c.size.X), float64(c.size.Y)}}
	bound := ring.Bound()
	if !picture.Intersects(bound) {
		return
	}
	if !picture.Contains(bound.Min) || !picture.Contains(bound.Max) {
		ring = clip.Ring(picture, slices.Clone(ring))
		bound = ring.Bound()
	}
	box := image.Rect(int(bound.Min[0]), int(bound.Min[1]), int(bound.Max[0])+1, int(bound.Max[1])+1).
		Intersect(image.Rectangle{Max: c.size})
	if len(ring) < 3 || box.Empty() {
		return
	}
	c.rasterise(ring, box)

	width := box.Dx()
	for y := range box.Dy() {
		row := c.masks[l][(box.Min.Y+y)*c.size.X+box.Min.X:][:width]
		for x, coverage := range c.box.Pix[y*width:][:width] {
			if l.isRoad() {
				row[x] = max(row[x], coverage) // segments overlap at each join
			} else {
				row[x] = uint8(min(int(row[x])+int(coverage), 0xff)) // several buildings may share a pixel
			}
		}
	}
}

// rasterise leaves in c.box the coverage of box by ring.
func (c *canvas) rasterise(ring orb.Ring, box image.Rectangle) {
	z := &c.rasteriser
	z.Reset(box.Dx(), box.Dy())
	z.DrawOp = draw.Src
	for i, p := range ring {
		x, y := float32(p[0]-float64(box.Min.X)), float32(p[1]-float64(box.Min.Y))
		if i == 0 {
			z.MoveTo(x, y)
		} else {
			z.LineTo(x, y)
		}
	}
	z.ClosePath()
	n := box.Dx() * box.Dy()
	c.box = image.Alpha{Pix: slices.Grow(c.box.Pix[:0], n)[:n], Stride: box.Dx(), Rect: z.Bounds()}
	z.Draw(&c.box, c.box.Rect, image.Opaque, image.Point{})
}

// flatten paints the layers over the land.
func (c *canvas) flatten() *image.RGBA {
	picture := image.NewRGBA(image.Rectangle{Max: c.size})
	draw.Draw(picture, picture.Rect, image.NewUniform(land), image.Point{}, draw.Src)
	for l, coverage := range c.masks {
		mask := &image.Alpha{Pix: coverage, Stride: c.size.X, Rect: picture.Rect}
		draw.DrawMask(picture, picture.Rect, image.NewUniform(styles[l].colour), image.Point{}, mask, image.Point{}, draw.Over)
	}
	return picture
}
