// Package geodata writes this project's GeoJSON, and reads it back.
package geodata

import (
	"strconv"

	"github.com/paulmach/orb"

	"github.com/lifeplay-revival/reprise/internal/geodata/normalize"
	"github.com/lifeplay-revival/reprise/uasset"
)

// An Encoder turns features into lines of GeoJSON. It appends bytes by hand because
// orb/geojson's marshalling is many times slower; a test checks that both give the same result.
type Encoder struct {
	// Warnings counts the shapes that have too few points; FirstWarnings describes a few.
	Warnings      int
	FirstWarnings []string

	started   bool
	shape     []normalize.Position
	hasExtent bool
	low, high normalize.Position
}

// The text that the Encoder writes, and that scan expects.
const (
	featureStart = `{"type":"Feature","properties":{"kind":"`
	nameKey      = `,"name":`
	roadTypeKey  = `,"road_type":`
	oneWay       = `,"oneway":true`
	heightKey    = `,"height_m":`
	levelsKey    = `,"levels":`
	amenityKey   = `,"amenity":`
	buildingKey  = `,"building":`
	geometryKey  = `},"geometry":`
	lineStart    = `{"type":"LineString","coordinates":`
	polygonStart = `{"type":"Polygon","coordinates":[`
)

const warningsShown = 5

var roadTypes = [...]string{uasset.Street: "street", uasset.MajorRoad: "major_road", uasset.Highway: "highway", uasset.OtherRoad: "other"}

// Append ends the previous line, and appends the line of f, in local metres.
func (e *Encoder) Append(dst []byte, f *uasset.Feature) (_ []byte, err error) {
	e.shape, err = normalize.AppendLocal(e.shape[:0], f)
	if err != nil {
		return dst, err
	}
	e.extend(e.shape)
	return e.AppendAt(dst, f, e.shape, appendPositions)
}

// AppendAt is Append in another coordinate system: shape holds f's points in its units, and
// positions appends them as a JSON array. It keeps shape as its own scratch space.
func (e *Encoder) AppendAt(dst []byte, f *uasset.Feature, shape []normalize.Position, positions func([]byte, []normalize.Position) []byte) ([]byte, error) {
	height, err := normalize.Height(f)
	if err != nil {
		return dst, err
	}
	shape, warning := normalize.Shape(f.Kind, shape)
	if warning != "" {
		e.Warnings++
		if e.Warnings <= warningsShown {
			e.FirstWarnings = append(e.FirstWarnings, normalize.Describe(f)+" "+warning)
		}
	}
	e.shape = shape // keeps the room that closing a ring took
	if e.started {
		dst = append(dst, ',')
	}
	e.started = true
	dst = append(appendProperties(append(dst, "\n"+featureStart...), f, height), geometryKey...)
	switch {
	case len(shape) == 0:
		return append(dst, "null}"...), nil
	case f.Kind == uasset.Road:
		return append(positions(append(dst, lineStart...), shape), "}}"...), nil
	}
	return append(positions(append(dst, polygonStart...), shape), "]}}"...), nil
}

func appendProperties(dst []byte, f *uasset.Feature, height int64) []byte {
	dst = append(append(dst, f.Kind.String()...), '"')
	dst = appendText(dst, nameKey, f.Name)
	dst = appendText(dst, roadTypeKey, roadTypes[f.RoadType])
	if f.OneWay {
		dst = append(dst, oneWay...)
	}
	if height != 0 {
		dst = appendMetres(append(dst, heightKey...), height)
	}
	if f.Levels != 0 {
		dst = strconv.AppendInt(append(dst, levelsKey...), int64(f.Levels), 10)
	}
	dst = appendText(dst, amenityKey, f.Amenity)
	return appendText(dst, buildingKey, f.Building)
}

func appendText(dst []byte, key, text string) []byte {
	if text == "" {
		return dst
	}
	return appendString(append(dst, key...), normalize.Text(text))
}

func (e *Encoder) extend(shape []normalize.Position) {
	if !e.hasExtent && len(shape) > 0 {
		e.hasExtent, e.low, e.high = true, shape[0], shape[0]
	}
	low, high := e.low, e.high
	for _, p := range shape {
		low.X, low.Y, high.X, high.Y = min(low.X, p.X), min(low.Y, p.Y), max(high.X, p.X), max(high.Y, p.Y)
	}
	e.low, e.high = low, high
}

// Extent returns the bounds of all the points that were given to Append, in metres.
func (e *Encoder) Extent() orb.Bound { return orb.Bound{Min: e.low.Metres(), Max: e.high.Metres()} }
