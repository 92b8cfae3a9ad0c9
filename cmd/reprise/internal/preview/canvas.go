package preview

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

// add draws a shape, or part of it if ctx ends.
func (c *canvas) add(ctx context.Context, s convert.Shape) {
	if len(s.Points) == 0 {
		return
	}
	l := layerOf(s)
	layer := &c.layers[l]
	width, height := float64(layer.size.X), float64(layer.size.Y)
	c.points = c.points[:0]
	for _, p := range s.Points {
		// North is up, and a picture's rows go down.
		c.points = append(c.points, orb.Point{width/2 + (p[0]-c.centre[0])*c.scale, height/2 - (p[1]-c.centre[1])*c.scale})
	}
	if !l.isRoad() {
		if (orb.Bound{Max: orb.Point{width, height}}).Intersects(boundOf(c.points)) {
			c.filler.fill(ctx, layer, c.points)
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
