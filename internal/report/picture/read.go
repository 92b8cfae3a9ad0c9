package picture

import (
	"context"
	"errors"
	"fmt"
	"io"

	"github.com/lifeplay-revival/reprise/convert"
	"github.com/lifeplay-revival/reprise/internal/cli/hint"
)

// A shapeSource gives visit each shape of a map, the same each time that it is called.
type shapeSource func(ctx context.Context, visit func(convert.Shape)) error

// A geoJSON writes a GeoJSON that reprise made, the same each time that it is called.
type geoJSON func(io.Writer) error

// shapes is the GeoJSON as a shapeSource. Reading the file and parsing it run side by side.
func (s geoJSON) shapes(ctx context.Context, visit func(convert.Shape)) error {
	r, w := io.Pipe()
	written := make(chan error, 1)
	go func() {
		err := s(w)
		w.CloseWithError(err)
		written <- err
	}()
	err := convert.ReadShapes(ctx, r, visit)
	_ = r.Close()
	if sourceErr := <-written; err == nil || errors.Is(err, sourceErr) || ctx.Err() != nil {
		return err
	}
	return hint.Wrap(fmt.Errorf("not a GeoJSON as reprise writes it: %w", err), "preview the map itself, or convert it again")
}
