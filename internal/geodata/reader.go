package geodata

import (
	"bufio"
	"bytes"
	"errors"
	"fmt"
	"io"
	"slices"

	"github.com/paulmach/orb"
	"github.com/paulmach/orb/geojson"

	"github.com/lifeplay-revival/reprise/internal/geodata/normalize"
	"github.com/lifeplay-revival/reprise/uasset"
)

// The longest line that the limits on a feature's points and strings allow.
const maxLineBytes = 64 << 20

// A Feature is the class and the shape of a feature that was read back.
type Feature struct {
	Kind     uasset.Kind
	RoadType uasset.RoadType
	Shape    []normalize.Position // in centimetres; empty for a null geometry
}

// A Reader reads a GeoJSON of this project, which has one feature a line. Lines as the Encoder spells them
// take a fast path. Any other goes to orb/geojson, which alone decides that a line is not GeoJSON.
type Reader struct {
	Local bool // the first line declares our coordinate system; otherwise the numbers may be degrees

	lines        *bufio.Scanner
	number       int
	feature      Feature
	comma, ended bool // a feature may follow; the collection is closed
	started      bool
}

const closing = "]}"

// NewReader reads the first line of src.
func NewReader(src io.Reader) (*Reader, error) {
	r := &Reader{lines: bufio.NewScanner(src), number: 1}
	r.lines.Buffer(make([]byte, 256<<10), maxLineBytes)
	r.lines.Scan()
	line := bytes.TrimPrefix(r.lines.Bytes(), []byte("\ufeff"))
	if !bytes.HasSuffix(line, []byte(featuresStart)) {
		return nil, r.locate(errors.New("it is not a FeatureCollection with one feature a line"))
	}
	collection, err := geojson.UnmarshalFeatureCollection(append(bytes.Clone(line), closing...))
	if err != nil {
		return nil, r.locate(err)
	}
	_, r.Local = collection.ExtraMembers["lifeplay_crs"]
	return r, nil
}

// Each reads the rest of the file. The feature that visit gets is reused by the next call.
func (r *Reader) Each(visit func(*Feature) error) error {
	for r.number++; r.lines.Scan(); r.number++ {
		if err := r.line(r.lines.Bytes(), visit); err != nil {
			return r.locate(err)
		}
	}
	if !r.ended || r.lines.Err() != nil {
		return r.locate(errors.New("the file stops before the end of its features"))
	}
	return nil
}

// locate adds the line's number to err, unless a failed read cut that line short.
func (r *Reader) locate(err error) error {
	switch readErr := r.lines.Err(); {
	case errors.Is(readErr, bufio.ErrTooLong):
		err = fmt.Errorf("it is over the limit of %d MiB", maxLineBytes>>20)
	case readErr != nil:
		return readErr
	}
	return fmt.Errorf("line %d: %w", r.number, err)
}

func (r *Reader) line(line []byte, visit func(*Feature) error) error {
	switch {
	case len(line) == 0:
		return nil
	case r.ended:
		return errors.New("text follows the end of the collection")
	case string(line) == closing && r.comma:
		return errors.New("a feature is missing after the last comma")
	case string(line) == closing:
		r.ended = true
		return nil
	case r.started && !r.comma:
		return errors.New("the line before lacks its comma")
	}
	r.started = true
	line, r.comma = bytes.CutSuffix(line, []byte(","))
	if !r.feature.scan(line) {
		if err := r.feature.unmarshal(line); err != nil {
			return err
		}
	}
	return visit(&r.feature)
}

func kindNamed(name string) (uasset.Kind, bool) {
	for kind := range uasset.Water + 1 {
		if kind.String() == name {
			return kind, true
		}
	}
	return 0, false
}

func roadTypeNamed(name string) uasset.RoadType {
	return uasset.RoadType(max(slices.Index(roadTypes[:], name), 0))
}

// unmarshal reads a feature in any spelling, or says what is wrong with it.
func (f *Feature) unmarshal(line []byte) error {
	read, err := geojson.UnmarshalFeature(line)
	if err != nil {
		return err
	}
	kind, _ := read.Properties["kind"].(string)
	roadType, _ := read.Properties["road_type"].(string)
	var known bool
	f.Kind, known = kindNamed(kind)
	if !known {
		return fmt.Errorf("unknown kind %.40q", kind)
	}
	f.RoadType, f.Shape = roadTypeNamed(roadType), f.Shape[:0]

	points, _ := read.Geometry.(orb.LineString)
	polygon, _ := read.Geometry.(orb.Polygon)
	switch {
	case read.Geometry == nil:
	case f.Kind == uasset.Road && len(points) < 2:
		return errors.New("a road is not a line of 2 positions or more")
	case f.Kind == uasset.Road:
	case len(polygon) != 1 || len(polygon[0]) < 4:
		return fmt.Errorf("a %s is not one ring of 4 positions or more", kind)
	case !polygon[0].Closed():
		return errors.New("the ring is not closed")
	default:
		points = orb.LineString(polygon[0])
	}
	for _, point := range points {
		x, xOK := normalize.Centimetres(100 * point.X())
		y, yOK := normalize.Centimetres(100 * point.Y())
		if !xOK || !yOK {
			return errors.New("a point is over 20,000 km out")
		}
		f.Shape = append(f.Shape, normalize.Position{X: x, Y: y})
	}
	return nil
}
