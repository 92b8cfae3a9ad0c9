package preview

import (
	"bytes"
	"context"
	"fmt"

	"github.com/paulmach/orb"

	"github.com/lifeplay-revival/reprise/internal/hint"
)

const (
	maxLineBytes   = 64 << 20 // twice what the longest feature of a map takes
	maxHeaderBytes = 1 << 20
	maxMetres      = 20_000_000
)

var errNotOurs = hint.New("not a GeoJSON as reprise writes it, one feature a line",
	"preview the map itself, or convert it again")

// A shape is what a picture needs of a feature. Its points last until the next one is read.
type shape struct {
	layer  layer
	points []orb.Point
}

// shapeReader parses the lines written to it. It knows our own spelling alone,
// which spares Tokyo the seconds that a general JSON parser takes.
type shapeReader struct {
	ctx     context.Context
	each    func(shape)
	partial []byte
	lines   int
	ended   bool
	points  []orb.Point
	err     error
}

func readShapes(ctx context.Context, source Source, each func(shape)) error {
	r := &shapeReader{ctx: ctx, each: each}
	err := source(r)
	switch {
	case r.err != nil:
		return r.err // rather than the source's account of a failed write
	case err != nil:
		return err
	case len(r.partial) > 0 && r.lines == 0:
		return r.badLine()
	case !r.ended && string(r.partial) != "]}":
		return hint.Wrap(fmt.Errorf("the GeoJSON is cut short at line %d", r.lines+1), "convert the map again")
	}
	return nil
}

func (r *shapeReader) Write(p []byte) (int, error) {
	for rest := p; r.err == nil && len(rest) > 0; {
		line, after, whole := bytes.Cut(rest, []byte("\n"))
		if !whole || len(r.partial) > 0 {
			r.partial = append(r.partial, line...)
			line = r.partial
		}
		switch {
		case len(line) > maxLineBytes, r.lines == 0 && len(line) > maxHeaderBytes:
			r.err = r.badLine()
		case !whole:
		case !r.line(bytes.TrimSuffix(line, []byte("\r"))):
			r.err = r.badLine()
		default:
			r.lines++
			r.partial, r.err = r.partial[:0], r.ctx.Err()
		}
		rest = after
	}
	if r.err != nil {
		return 0, r.err
	}
	return len(p), nil
}

func (r *shapeReader) badLine() error { return fmt.Errorf("line %d: %w", r.lines+1, errNotOurs) }

func (r *shapeReader) line(line []byte) (ok bool) {
	switch {
	case r.lines == 0:
		// Without lifeplay_crs, the numbers could as well be degrees.
		return bytes.HasSuffix(line, []byte(`"features":[`)) && bytes.Contains(line, []byte(`"lifeplay_crs"`))
	case r.ended, len(line) == 0:
		return len(line) == 0
	case string(line) == "]}":
		r.ended = true
		return true
	}
	return r.feature(bytes.TrimSuffix(line, []byte(",")))
}

func (r *shapeReader) feature(line []byte) (ok bool) {
	// No marker can occur inside a text, where its quotes would be escaped.
	line, started := bytes.CutPrefix(line, []byte(`{"type":"Feature","properties":{"kind":"`))
	properties, geometry, _ := bytes.Cut(line, []byte(`},"geometry":`))
	layer, known := layerOf(properties)
	if !started || !known {
		return false
	}
	if string(geometry) == "null}" {
		return true
	}
	opening, closing := `{"type":"Polygon","coordinates":[[[`, `]]]}}`
	if layer.isRoad() {
		opening, closing = `{"type":"LineString","coordinates":[[`, `]]}}`
	}
	geometry, opened := bytes.CutPrefix(geometry, []byte(opening))
	geometry, closed := bytes.CutSuffix(geometry, []byte(closing))
	if !opened || !closed {
		return false
	}
	r.points = r.points[:0]
	for more := true; more; {
		x, rest, okX := cutMetres(geometry)
		rest, comma := bytes.CutPrefix(rest, []byte(","))
		y, rest, okY := cutMetres(rest)
		geometry, more = bytes.CutPrefix(rest, []byte("],["))
		if !okX || !comma || !okY || !more && len(rest) > 0 {
			return false
		}
		r.points = append(r.points, orb.Point{x, y})
	}
	r.each(shape{layer, r.points})
	return true
}

// layerOf takes the properties from the value of their kind onward.
func layerOf(properties []byte) (l layer, known bool) {
	kind, _, _ := bytes.Cut(properties, []byte(`"`))
	switch string(kind) {
	case "building":
		return buildings, true
	case "park":
		return parks, true
	case "water":
		return waters, true
	case "road":
		_, class, _ := bytes.Cut(properties, []byte(`,"road_type":"`))
		switch {
		case bytes.HasPrefix(class, []byte(`highway"`)):
			return highways, true
		case bytes.HasPrefix(class, []byte(`major_road"`)):
			return majorRoads, true
		}
		return streets, true
	}
	return 0, false
}

// cutMetres reads the plain decimal that starts text. It is the hot spot, and quicker than strconv.
func cutMetres(text []byte) (v float64, rest []byte, ok bool) {
	text, negative := bytes.CutPrefix(text, []byte("-"))
	n, divisor, step := 0, 1.0, 1.0
	for ; n < len(text); n++ {
		if digit := text[n] - '0'; digit <= 9 {
			v, divisor = 10*v+float64(digit), divisor*step
		} else if text[n] == '.' && step == 1 {
			step = 10
		} else {
			break
		}
	}
	v /= divisor
	ok = n > 0 && v <= maxMetres
	if negative {
		v = -v
	}
	return v, text[n:], ok
}
