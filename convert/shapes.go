package convert

import (
	"context"
	"errors"
	"io"

	"github.com/paulmach/orb"

	"github.com/lifeplay-revival/reprise/internal/geodata"
	"github.com/lifeplay-revival/reprise/internal/geodata/normalize"
	"github.com/lifeplay-revival/reprise/internal/safefile"
	"github.com/lifeplay-revival/reprise/uasset"
)

// A Shape is a feature's class and geometry as the GeoJSON has them: local metres, x east and
// y north, rings closed. Points is empty for a null geometry, and is reused for the next shape.
type Shape struct {
	Kind     uasset.Kind
	RoadType uasset.RoadType
	Points   []orb.Point
}

func (s *Shape) set(kind uasset.Kind, roadType uasset.RoadType, positions []normalize.Position) Shape {
	s.Kind, s.RoadType, s.Points = kind, roadType, s.Points[:0]
	for _, p := range positions {
		s.Points = append(s.Points, p.Metres())
	}
	return *s
}

// ReadShapes gives visit each feature of a GeoJSON that Convert wrote, holding one at a time.
func ReadShapes(ctx context.Context, geoJSON io.Reader, visit func(Shape)) error {
	r, err := geodata.NewReader(safefile.Reader(ctx, geoJSON))
	if err != nil {
		return err
	}
	if !r.Local {
		return errors.New("line 1: it lacks lifeplay_crs, so its numbers may not be metres")
	}
	var shape Shape
	return r.Each(func(f *geodata.Feature) error {
		visit(shape.set(f.Kind, f.RoadType, f.Shape))
		return nil
	})
}

// ReadShapes gives visit the shapes that the city's GeoJSON would hold, straight from its map.
func (f Found) ReadShapes(ctx context.Context, visit func(Shape)) error {
	var shape Shape
	var positions []normalize.Position
	var opts ReadOptions
	opts.Visit = func(feature *uasset.Feature) (err error) {
		positions, err = normalize.AppendLocal(positions[:0], feature)
		if err != nil {
			return err
		}
		positions, _ = normalize.Shape(feature.Kind, positions)
		visit(shape.set(feature.Kind, feature.RoadType, positions))
		return nil
	}
	_, err := f.ReadMap(ctx, opts)
	return err
}
