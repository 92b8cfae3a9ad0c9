// Package picture draws a city, so that a mirrored, empty or placeholder map shows at a glance.
package picture

import (
	"bytes"
	"cmp"
	"context"
	"fmt"
	"image/png"
	"math"
	"runtime"

	"github.com/lifeplay-revival/reprise/convert"
	"github.com/lifeplay-revival/reprise/internal/catalog/gallery"
)

// Edition changes whenever the same map would be drawn or measured differently, for those who keep pictures.
const Edition = 3

const (
	minWidth, minHeight = 400, 240 // room for the scale bar and the credit
	maxSide             = 4096
)

// Options describe a picture.
type Options struct {
	// Width and Height are in pixels: by default 1600 wide, and three quarters of that high.
	Width, Height int
	// Title is written in a corner, unless the typeface lacks its script: it has Latin, Greek and Cyrillic.
	Title string
	// TargetBytes, unless 0, is a size that the PNG is brought under by using fewer shades.
	TargetBytes int
}

// CloseUp returns the options of a picture that names its city, and is wide enough to tell 30,000 buildings apart.
func CloseUp(city string, buildings int) Options {
	const pixelsPerBuilding = 14 // along a side
	return Options{Width: min(max(int(pixelsPerBuilding*math.Sqrt(float64(buildings))), 1600), 2400), Title: city}
}

// Small returns the options of a picture for the players' window.
func Small() Options {
	return Options{Width: gallery.PictureWidth, Height: gallery.PictureHeight, TargetBytes: gallery.PictureBudget}
}

// A Picture shows a map's built-up area, north up.
type Picture struct {
	PNG              []byte
	Width, Height    int // of that area, in metres
	Buildings        int // of the whole map
	BuildingsLeftOut int // those that lie wholly outside the picture
}

// Draw returns the PNG of one picture, as DrawAll makes it.
func Draw(ctx context.Context, source Source, o Options) ([]byte, error) {
	pictures, err := DrawAll(ctx, source, o)
	if err != nil {
		return nil, err
	}
	return pictures[0].PNG, nil
}

// DrawAll returns a picture for each of opts. However many they are, it reads source once, or
// twice if the map is too large to keep between framing and drawing. The caller adds the file's name to an error.
func DrawAll(ctx context.Context, source Source, opts ...Options) ([]Picture, error) {
	return drawShapes(ctx, source.shapes, opts...)
}

func drawShapes(ctx context.Context, shapes shapeSource, opts ...Options) ([]Picture, error) {
	canvases := make([]*canvas, len(opts))
	for i, o := range opts {
		width := cmp.Or(o.Width, 1600)
		height := cmp.Or(o.Height, width*3/4)
		if width < minWidth || height < minHeight || max(width, height) > maxSide {
			return nil, fmt.Errorf("can't draw %d by %d pixels; choose from %d by %d to %d by %[5]d", width, height, minWidth, minHeight, maxSide)
		}
		canvases[i] = newCanvas(width, height)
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
	draw := func(s convert.Shape) {
		bound := boundOf(s.Points)
		for _, c := range canvases {
			c.add(ctx, s, bound)
		}
	}
	if recorded.tooLarge {
		err = shapes(ctx, draw)
	} else {
		recorded.replay(draw)
	}
	if err = cmp.Or(err, ctx.Err()); err != nil {
		return nil, err
	}

	if recorded.bytes > 1<<20 {
		runtime.GC() // so that the pictures take the recording's place, and don't add to the peak
	}
	pictures := make([]Picture, len(opts))
	for i, c := range canvases {
		canvases[i] = nil // so that it is freed once encoded
		pictures[i].Width, pictures[i].Height = int(math.Round(area.Right()-area.Left())), int(math.Round(area.Top()-area.Bottom()))
		pictures[i].Buildings, pictures[i].BuildingsLeftOut = f.buildingCount, c.buildingsLeftOut
		pictures[i].PNG, err = encode(c, opts[i], found)
		if err != nil {
			return nil, err
		}
	}
	return pictures, nil
}

func encode(c *canvas, o Options, hasShapes bool) ([]byte, error) {
	encoder := png.Encoder{CompressionLevel: png.BestSpeed}
	if o.TargetBytes > 0 {
		encoder.CompressionLevel = png.DefaultCompression
	}
	for shades := maxShades; ; shades /= 2 {
		picture := c.flatten(shades)
		if o.TargetBytes == 0 {
			c.layers = [layerCount]bitmap{} // megabytes, which no second try will need
		}
		if err := annotate(picture, o.Title, c.scale/float64(c.samples), hasShapes); err != nil {
			return nil, err
		}
		out := bytes.NewBuffer(make([]byte, 0, len(picture.Pix)/4)) // enough for a dense city
		if err := encoder.Encode(out, picture); err != nil || o.TargetBytes == 0 || out.Len() <= o.TargetBytes || shades == 1 {
			return out.Bytes(), err
		}
	}
}
