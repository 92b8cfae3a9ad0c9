package picture

import (
	"context"
	"image"

	"github.com/paulmach/orb"

	"github.com/lifeplay-revival/reprise/convert"
)

// A canvas keeps a bitmap for each layer, so that features can come in any order. Each pixel
// is a square of samples, whose mean smooths the edges.
type canvas struct {
	size    image.Point // in pixels
	samples int         // along a pixel's side: 2 or 4, so that no pixel straddles two words
	centre  orb.Point   // in metres
	middle  orb.Point   // the centre, in samples
	scale   float64     // samples a metre
	layers  [layerCount]bitmap

	buildingsLeftOut int
	points           []orb.Point // the current shape's, in samples
	filler           filler
}

func newCanvas(width, height int) *canvas {
	c := &canvas{size: image.Pt(width, height), samples: 2}
	if width*height <= 640*480 {
		c.samples = 4 // most buildings are smaller than its pixels
	}
	c.middle = orb.Point{float64(width*c.samples) / 2, float64(height*c.samples) / 2}
	for l := range c.layers {
		c.layers[l] = newBitmap(c.size.Mul(c.samples))
	}
	return c
}

// frame fits area into the picture.
func (c *canvas) frame(area orb.Bound) {
	const margin, smallestSpan = 1.1, 60
	c.centre = area.Center()
	c.scale = float64(c.samples) / margin * min(
		float64(c.size.X)/max(area.Right()-area.Left(), smallestSpan),
		float64(c.size.Y)/max(area.Top()-area.Bottom(), smallestSpan))
}

// sample returns where a point lies among the samples. North is up, and a picture's rows go down.
func (c *canvas) sample(p orb.Point) orb.Point {
	// The conversions forbid fused rounding, so that a ring always lies in its bound's box.
	return orb.Point{c.middle[0] + float64((p[0]-c.centre[0])*c.scale), c.middle[1] - float64((p[1]-c.centre[1])*c.scale)}
}

// add draws a shape that has that bound, or part of it if ctx ends.
func (c *canvas) add(ctx context.Context, s convert.Shape, bound orb.Bound) {
	if len(s.Points) == 0 {
		return
	}
	l := layerOf(s)
	layer := &c.layers[l]
	c.points = c.points[:0]
	for _, p := range s.Points {
		c.points = append(c.points, c.sample(p))
	}
	width, height := float64(layer.size.X), float64(layer.size.Y)
	if !l.isRoad() {
		box := orb.Bound{Min: c.sample(bound.LeftTop()), Max: c.sample(bound.RightBottom())}
		if (orb.Bound{Max: orb.Point{width, height}}).Intersects(box) {
			c.filler.fill(ctx, layer, c.points, box)
		} else if l == buildings {
			c.buildingsLeftOut++
		}
		return
	}
	style, unit := styles[l], width/1000
	// A line under one sample wide would have gaps.
	radius := max(min(max(style.metres*c.scale, style.thinnest*unit), style.widest*unit), 1) / 2
	for i := 1; i < len(c.points) && ctx.Err() == nil; i++ {
		layer.stroke(c.points[i-1], c.points[i], radius)
	}
}
