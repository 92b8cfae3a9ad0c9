package geodata

import (
	"bufio"
	"bytes"
	"errors"
	"fmt"
	"io"

	"github.com/paulmach/orb"
	"github.com/paulmach/orb/geojson"

	"github.com/lifeplay-revival/reprise/convert/internal/normalize"
	"github.com/lifeplay-revival/reprise/odbl"
)

// The longest line that the limits on a feature's points and strings allow.
const maxLineBytes = 64 << 20

// Check reads a file of ours a line at a time with orb/geojson, checks each shape, and counts the features.
func Check(r io.Reader) (odbl.Counts, error) {
	lines := bufio.NewScanner(r)
	lines.Buffer(make([]byte, 64<<10), maxLineBytes)
	var c checker
	number := 1
	for ; lines.Scan(); number++ {
		if err := c.line(lines.Bytes(), number); err != nil {
			return c.counts, fmt.Errorf("line %d: %w", number, errors.Join(lines.Err(), err))
		}
	}
	if err := lines.Err(); err != nil {
		return c.counts, fmt.Errorf("line %d: %w", number, err)
	}
	if !c.ended {
		return c.counts, fmt.Errorf("line %d: the file stops before the end of its features", number)
	}
	return c.counts, nil
}

type checker struct {
	counts       odbl.Counts
	comma, ended bool // the line before had a comma; the collection is closed
}

func (c *checker) line(line []byte, number int) error {
	const closing = "]}"
	switch {
	case number == 1:
		if !bytes.HasSuffix(line, []byte(featuresStart)) {
			return errors.New("it is not a FeatureCollection with one feature a line")
		}
		_, err := geojson.UnmarshalFeatureCollection(append(bytes.Clone(line), closing...))
		return err
	case c.ended:
		return errors.New("text follows the end of the collection")
	case string(line) == closing && c.comma:
		return errors.New("a feature is missing after the last comma")
	case string(line) == closing:
		c.ended = true
		return nil
	case number > 2 && !c.comma:
		return errors.New("the line before lacks its comma")
	}
	line, c.comma = bytes.CutSuffix(line, []byte(","))
	f, err := geojson.UnmarshalFeature(line)
	if err != nil {
		return err
	}
	kind, _ := f.Properties["kind"].(string)
	if !add(&c.counts, kind) {
		return fmt.Errorf("unknown kind %.40q", kind)
	}
	return checkGeometry(kind, f.Geometry)
}

func checkGeometry(kind string, geometry orb.Geometry) error {
	line, isLine := geometry.(orb.LineString)
	polygon, isPolygon := geometry.(orb.Polygon)
	switch {
	case geometry == nil:
		return nil
	case kind == "road" && (!isLine || len(line) < 2):
		return errors.New("a road is not a line of 2 positions or more")
	case kind == "road":
		return nil
	case !isPolygon || len(polygon) != 1 || len(polygon[0]) < 4:
		return fmt.Errorf("a %s is not one ring of 4 positions or more", kind)
	case !polygon[0].Closed():
		return errors.New("the ring is not closed")
	}
	// Back in whole centimetres: in floats, a flat ring can seem to turn either way.
	ring := make([]normalize.Position, len(polygon[0]))
	for i, point := range polygon[0] {
		x, xOK := normalize.Centimetres(100 * point.X())
		y, yOK := normalize.Centimetres(100 * point.Y())
		if !xOK || !yOK {
			return errors.New("a point is over 20,000 km out")
		}
		ring[i] = normalize.Position{X: x, Y: y}
	}
	if normalize.Clockwise(ring) {
		return errors.New("the ring is clockwise")
	}
	return nil
}
