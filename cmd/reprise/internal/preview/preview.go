// Package preview draws a city's GeoJSON, so that a mirrored, empty or placeholder map shows at a glance.
package preview

import (
	"bytes"
	"cmp"
	"context"
	"fmt"
	"image/png"
	"io"
)

// Edition changes whenever the same map would be drawn differently, for those who keep pictures.
const Edition = 1

const (
	minWidth, minHeight = 480, 240 // room for the scale bar and the credit
	maxSide             = 4096
)

// Options give the picture's size in pixels: by default 1600 wide, and three quarters of that high.
type Options struct{ Width, Height int }

// A Source writes a GeoJSON of ours, the same each time that it is called.
type Source func(io.Writer) error

// Draw returns a PNG of the built-up area, north up. It reads source twice, to frame
// and then to draw, and holds one feature at a time. The caller adds the file's name to an error.
func Draw(ctx context.Context, source Source, o Options) ([]byte, error) {
	width := cmp.Or(o.Width, 1600)
	height := cmp.Or(o.Height, width*3/4)
	if width < minWidth || height < minHeight || max(width, height) > maxSide {
		return nil, fmt.Errorf("can't draw %d by %d pixels; choose from %d by %d to %d by %[5]d", width, height, minWidth, minHeight, maxSide)
	}

	var f framer
	if err := readShapes(ctx, source, f.add); err != nil {
		return nil, err
	}
	area, found := f.builtUpArea()
	c := newCanvas(width, height, area)
	if err := readShapes(ctx, source, c.add); err != nil {
		return nil, err
	}
	picture := c.flatten()
	if err := annotate(picture, c.scale, found); err != nil {
		return nil, err
	}

	var out bytes.Buffer
	encoder := png.Encoder{CompressionLevel: png.BestSpeed}
	if err := encoder.Encode(&out, picture); err != nil {
		return nil, err
	}
	return out.Bytes(), nil
}
