// Package geodata writes this project's GeoJSON, and reads it back to check it.
package geodata

import (
	"fmt"
	"slices"
	"strconv"

	"github.com/paulmach/orb"

	"github.com/lifeplay-revival/reprise/uasset"
)

// An Encoder turns features into lines of GeoJSON. It appends bytes by hand because
// orb/geojson's marshalling is many times slower; the tests hold the two together.
type Encoder struct {
	// Warnings counts the shapes that had to be mended; FirstWarnings describes a few.
	Warnings      int
	FirstWarnings []string

	started   bool
	shape     []position
	hasExtent bool
	low, high position
}

const (
	featureStart  = `{"type":"Feature","properties":{"kind":"`
	warningsShown = 5
)

var roadTypes = [...]string{uasset.Street: "street", uasset.MajorRoad: "major_road", uasset.Highway: "highway", uasset.OtherRoad: "other"}

// Append ends the line before, and appends f's.
func (e *Encoder) Append(dst []byte, f *uasset.Feature) ([]byte, error) {
	height, ok := centimetres(f.Height)
	if !ok {
		return dst, fmt.Errorf("%s: its height is %s", describe(f), outOfRange(f.Height))
	}
	if err := e.project(f); err != nil {
		return dst, err
	}
	if e.started {
		dst = append(dst, ',')
	}
	e.started = true
	dst = append(append(append(dst, "\n"+featureStart...), f.Kind.String()...), '"')
	dst = appendText(dst, `,"name":`, f.Name)
	dst = appendText(dst, `,"road_type":`, roadTypes[f.RoadType])
	if f.OneWay {
		dst = append(dst, `,"oneway":true`...)
	}
	if height != 0 {
		dst = appendMetres(append(dst, `,"height_m":`...), height)
	}
	if f.Levels != 0 {
		dst = strconv.AppendInt(append(dst, `,"levels":`...), int64(f.Levels), 10)
	}
	dst = appendText(dst, `,"amenity":`, f.Amenity)
	dst = appendText(dst, `,"building":`, f.Building)
	return append(e.appendGeometry(append(dst, `},"geometry":`...), f), '}'), nil
}

func appendText(dst []byte, key, text string) []byte {
	if text == "" {
		return dst
	}
	return appendString(append(dst, key...), decodeEntities(text))
}

func (e *Encoder) project(f *uasset.Feature) error {
	e.shape = e.shape[:0]
	for i, point := range f.Points {
		x, xOK := centimetres(point.X())
		y, yOK := centimetres(point.Y())
		if !xOK {
			return fmt.Errorf("%s: X of point %d is %s", describe(f), i, outOfRange(point.X()))
		}
		if !yOK {
			return fmt.Errorf("%s: Y of point %d is %s", describe(f), i, outOfRange(point.Y()))
		}
		p := position{x, -y}
		if !e.hasExtent {
			e.hasExtent, e.low, e.high = true, p, p
		}
		e.low = position{min(e.low.x, p.x), min(e.low.y, p.y)}
		e.high = position{max(e.high.x, p.x), max(e.high.y, p.y)}
		e.shape = append(e.shape, p)
	}
	return nil
}

func (e *Encoder) appendGeometry(dst []byte, f *uasset.Feature) []byte {
	switch {
	case len(e.shape) == 0:
		e.warn(f, "has no points: its geometry is null")
		return append(dst, "null"...)
	case f.Kind == uasset.Road:
		e.pad(f, 2, "has one point: its line is padded to 2 positions")
		return append(appendPositions(append(dst, `{"type":"LineString","coordinates":`...), e.shape), '}')
	}
	if e.shape[0] != e.shape[len(e.shape)-1] {
		e.shape = append(e.shape, e.shape[0])
	}
	e.pad(f, 4, "has too few points: its ring is padded to 4 positions")
	if clockwise(e.shape) {
		slices.Reverse(e.shape)
	}
	return append(appendPositions(append(dst, `{"type":"Polygon","coordinates":[`...), e.shape), "]}"...)
}

func (e *Encoder) pad(f *uasset.Feature, least int, warning string) {
	if len(e.shape) < least {
		e.warn(f, warning)
	}
	for len(e.shape) < least {
		e.shape = append(e.shape, e.shape[0])
	}
}

func (e *Encoder) warn(f *uasset.Feature, problem string) {
	if e.Warnings++; e.Warnings <= warningsShown {
		e.FirstWarnings = append(e.FirstWarnings, describe(f)+" "+problem)
	}
}

func describe(f *uasset.Feature) string {
	if f.Name == "" {
		return fmt.Sprintf("%s %d", f.Kind, f.Index)
	}
	return fmt.Sprintf("%s %d (%.60q)", f.Kind, f.Index, decodeEntities(f.Name))
}

// Extent returns the bounds of all the points so far, in metres.
func (e *Encoder) Extent() orb.Bound {
	metres := func(p position) orb.Point { return orb.Point{float64(p.x) / 100, float64(p.y) / 100} }
	return orb.Bound{Min: metres(e.low), Max: metres(e.high)}
}
