// Package picture draws a city, so that a mirrored, empty or placeholder map shows at a glance.
//
// [Prepare] and [Find] keep a converted city's pictures in the output folder, for the report and for the
// players' gallery. [WriteFile] draws one map into a file of the user's choice.
package picture

import (
	"bytes"
	"cmp"
	"context"
	"image/png"
	"math"
	"runtime"

	"github.com/lifeplay-revival/reprise/convert"
	"github.com/lifeplay-revival/reprise/internal/catalog/gallery"
)

// options describe a picture.
type options struct {
	// Width and Height are in pixels. By default the height is three quarters of the width.
	Width, Height int
	// Title is written in a corner if the typeface has its letters, which are Latin, Greek and Cyrillic.
	Title string
	// TargetBytes, unless 0, is a size that the PNG is brought under by using fewer shades.
	TargetBytes int
}

// closeUpOptions returns the options of a picture that names its city, and is wide enough to tell 30,000 buildings apart.
func closeUpOptions(city string, buildings int) options {
	const pixelsPerBuilding = 14 // along a side
	return options{Width: min(max(int(pixelsPerBuilding*math.Sqrt(float64(buildings))), 1600), 2400), Title: city}
}

// smallOptions returns the options of a picture for the players' window.
func smallOptions() options {
	return options{Width: gallery.PictureWidth, Height: gallery.PictureHeight, TargetBytes: gallery.PictureBudget}
}

// A drawing shows a map's built-up area, north up.
type drawing struct {
	PNG              []byte
	Width, Height    int // of that area, in metres
	BuildingsLeftOut int // those that lie wholly outside the picture
}

// drawAll returns a picture for each of opts. However many they are, it reads the shapes once, or
// twice if the map is too large to keep between framing and drawing.
func drawAll(ctx context.Context, shapes shapeSource, opts ...options) ([]drawing, error) {
	canvases := make([]*canvas, len(opts))
	for i, o := range opts {
		canvases[i] = newCanvas(o.Width, cmp.Or(o.Height, o.Width*3/4))
	}

	var f framer
	var recorded recording
	err := shapes(ctx, func(s convert.Shape) {
		f.add(s)
		recorded.add(s)
	})
	if err != nil {
		return nil, err
	}
	area, found := f.builtUpArea()
	for _, c := range canvases {
		c.frame(area)
	}
	add := func(s convert.Shape) {
		bound := boundOf(s.Points)
		for _, c := range canvases {
			c.add(ctx, s, bound)
		}
	}
	if recorded.tooLarge {
		err = shapes(ctx, add)
	} else {
		recorded.replay(add)
	}
	if err = cmp.Or(err, ctx.Err()); err != nil {
		return nil, err
	}

	if recorded.bytes > 1<<20 {
		// The pictures then reuse the recording's memory, and don't add to the peak.
		runtime.GC()
	}
	pictures := make([]drawing, len(opts))
	for i, c := range canvases {
		canvases[i] = nil // This frees it once it is encoded.
		pictures[i] = drawing{
			Width: int(math.Round(area.Right() - area.Left())), Height: int(math.Round(area.Top() - area.Bottom())),
			BuildingsLeftOut: c.buildingsLeftOut,
		}
		pictures[i].PNG, err = encode(c, opts[i], found)
		if err != nil {
			return nil, err
		}
	}
	return pictures, nil
}

// encode returns the canvas as a PNG. It tries fewer and fewer shades until that fits the target size.
func encode(c *canvas, o options, hasShapes bool) ([]byte, error) {
	encoder := png.Encoder{CompressionLevel: png.BestSpeed}
	if o.TargetBytes > 0 {
		encoder.CompressionLevel = png.DefaultCompression
	}
	for shades := maxShades; ; shades /= 2 {
		picture := c.flatten(shades)
		if o.TargetBytes == 0 {
			c.layers = [layerCount]bitmap{} // This frees megabytes, which only a second try would need.
		}
		if err := annotate(picture, o.Title, c.scale/float64(c.samples), hasShapes); err != nil {
			return nil, err
		}
		out := bytes.NewBuffer(make([]byte, 0, len(picture.Pix)/4)) // A dense city fits in this.
		if err := encoder.Encode(out, picture); err != nil || o.TargetBytes == 0 || out.Len() <= o.TargetBytes || shades == 1 {
			return out.Bytes(), err
		}
	}
}
