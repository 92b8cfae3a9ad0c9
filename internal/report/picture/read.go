package picture

import (
	"context"
	"errors"
	"fmt"
	"io"
	"io/fs"
	"os"
	"path/filepath"

	"github.com/lifeplay-revival/reprise/convert"
	"github.com/lifeplay-revival/reprise/internal/cli/hint"
	"github.com/lifeplay-revival/reprise/internal/parallel/stream"
	"github.com/lifeplay-revival/reprise/internal/safefile"
)

// A shapeSource gives visit each shape of a map, the same each time that it is called.
type shapeSource func(ctx context.Context, visit func(convert.Shape)) error

// A geoJSONFile is a GeoJSON that reprise wrote.
type geoJSONFile struct {
	path   string
	sha256 string // if set, the hash that its conversion recorded, which the file must still have
}

// shapes is the file's shapeSource.
func (g geoJSONFile) shapes(ctx context.Context, visit func(convert.Shape)) error {
	file, err := os.Open(g.path)
	if g.sha256 != "" && errors.Is(err, fs.ErrNotExist) {
		return hint.Wrap(fmt.Errorf("%s is missing", filepath.Base(g.path)), "convert the city again")
	} else if err != nil {
		return err
	}
	defer file.Close()
	digest := safefile.NewDigest()
	ahead := stream.ReadAhead(io.TeeReader(file, digest)) // This gives the hashing a core of its own.
	err = convert.ReadShapes(ctx, ahead, visit)
	ahead.Close()
	switch {
	case ctx.Err() != nil || errors.As(err, new(*fs.PathError)):
		return err
	case err != nil:
		return hint.Wrap(fmt.Errorf("not a GeoJSON as reprise writes it: %w", err), "preview the map itself, or convert it again")
	case g.sha256 != "" && digest.Sum() != g.sha256:
		return hint.Wrap(fmt.Errorf("%s has changed since it was converted", filepath.Base(g.path)), "run reprise verify")
	}
	return nil
}
