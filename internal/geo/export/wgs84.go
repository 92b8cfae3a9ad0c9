package export

import (
	"bytes"
	"context"
	"encoding/json"
	"io"
	"math"
	"slices"

	"github.com/paulmach/orb"
	"github.com/paulmach/orb/clip"
	"github.com/paulmach/orb/geojson"

	"github.com/lifeplay-revival/reprise/internal/geodata"
	"github.com/lifeplay-revival/reprise/internal/geodata/normalize"
	"github.com/lifeplay-revival/reprise/internal/parallel/stream"
	"github.com/lifeplay-revival/reprise/odbl"
	"github.com/lifeplay-revival/reprise/uasset"
)

// WGS84 writes m as RFC 7946 GeoJSON, with the properties of the local file.
func WGS84(ctx context.Context, w io.Writer, m *Map) (Warnings, error) {
	var encoder geodata.Encoder
	err := pipe(ctx, w, func(ctx context.Context, out *stream.Queue) error { return m.writeWGS84(ctx, out, &encoder) })
	return Warnings{Count: encoder.Warnings, First: encoder.FirstWarnings}, err
}

func (m *Map) writeWGS84(ctx context.Context, out *stream.Queue, encoder *geodata.Encoder) error {
	head, err := json.Marshal(struct {
		Type        string            `json:"type"`
		Name        string            `json:"name"`
		Attribution string            `json:"attribution"`
		Origin      orb.Point         `json:"lifeplay_origin"`
		Source      map[string]string `json:"lifeplay_source"`
	}{"FeatureCollection", m.City, odbl.Attribution, m.Origin, map[string]string{
		"city": m.City, "file": m.Source, "attribution": odbl.Credit, "licence": odbl.Licence, "licence_url": odbl.LicenceURI,
	}})
	if err != nil {
		return err
	}
	out.Text = append(append(out.Text, head[:len(head)-1]...), `,"features":[`...)

	// Shapes are held relative to the origin, so that the sums that give their winding do not overflow.
	origin := nanodegrees(m.Origin)
	appendPositions := func(dst []byte, shape []normalize.Position) []byte {
		separator := byte('[')
		for _, p := range shape {
			dst = appendDegrees(append(dst, separator, '['), origin.X+p.X)
			dst, separator = append(appendDegrees(append(dst, ','), origin.Y+p.Y), ']'), ','
		}
		return append(dst, ']')
	}
	var shape []normalize.Position
	err = m.Read(func(f *uasset.Feature) (err error) {
		shape = shape[:0]
		beyond := false
		for _, point := range f.Points {
			p := m.position(point)
			beyond = beyond || max(p.X, -p.X) > 180*perDegree
			shape = append(shape, normalize.Position{X: p.X - origin.X, Y: p.Y - origin.Y})
		}
		out.Text, err = encoder.AppendAt(out.Text, f, shape, appendPositions)
		if err == nil && beyond {
			out.Text, err = cutAtAntimeridian(out.Text)
		}
		if err != nil {
			return err
		}
		return out.Pass(ctx)
	})
	out.Text = append(out.Text, geodata.End...)
	return err
}

// cutAtAntimeridian rewrites the last feature of text, whose longitudes pass ±180, in parts that don't, as RFC 7946 asks.
func cutAtAntimeridian(text []byte) ([]byte, error) {
	const key = `"geometry":`
	start := bytes.LastIndex(text, []byte(key)) + len(key)
	whole, err := geojson.UnmarshalGeometry(text[start : len(text)-1])
	if err != nil {
		return nil, err
	}
	var lines orb.MultiLineString
	var polygons orb.MultiPolygon
	for _, turn := range []float64{-360, 0, 360} {
		side := orb.Bound{Min: orb.Point{turn - 180, -90}, Max: orb.Point{turn + 180, 90}}
		bringBack := func(points []orb.Point) []orb.Point {
			points = slices.Clone(points)
			for i, p := range points {
				points[i] = orb.Point{math.Round((p.Lon()-turn)*perDegree) / perDegree, math.Round(p.Lat()*perDegree) / perDegree}
			}
			return points
		}
		switch g := orb.Clone(whole.Coordinates).(type) {
		case orb.LineString:
			for _, part := range clip.LineString(side, g) {
				lines = append(lines, bringBack(part))
			}
		case orb.Polygon:
			if ring := clip.Ring(side, g[0]); len(ring) >= 4 {
				polygons = append(polygons, orb.Polygon{bringBack(ring)})
			}
		}
	}
	var cut orb.Geometry = polygons
	switch {
	case len(lines) == 1:
		cut = lines[0]
	case len(lines) > 1:
		cut = lines
	case len(polygons) == 1:
		cut = polygons[0]
	}
	geometry, err := geojson.NewGeometry(cut).MarshalJSON()
	return append(append(text[:start], geometry...), '}'), err
}
