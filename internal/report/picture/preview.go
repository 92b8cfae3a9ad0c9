package picture

import (
	"context"
	"errors"
	"fmt"
	"io/fs"
	"os"
	"path/filepath"
	"strings"

	"github.com/lifeplay-revival/reprise/convert"
	"github.com/lifeplay-revival/reprise/internal/cli/hint"
	"github.com/lifeplay-revival/reprise/internal/safefile"
)

const previewWidth = 1600

// FileOptions say where the picture goes.
type FileOptions struct {
	Path      string
	Overwrite bool
	DryRun    bool // draw it, and write nothing
}

// WriteFile draws one map as a PNG file.
func WriteFile(ctx context.Context, input string, opts FileOptions) error {
	exists := hint.Wrap(fmt.Errorf("%s exists, and is left as it is", opts.Path), "pass --overwrite, or choose another name")
	if !opts.Overwrite && safefile.Exists(opts.Path) {
		return exists
	}
	png, err := drawInput(ctx, input)
	if err != nil || opts.DryRun {
		return err
	}
	if err := os.MkdirAll(filepath.Dir(opts.Path), 0o777); err != nil {
		return safefile.Explain(err)
	}
	if opts.Overwrite {
		return safefile.Explain(safefile.Write(opts.Path, png))
	}
	if err = safefile.WriteNew(opts.Path, png); errors.Is(err, fs.ErrExist) {
		return exists
	}
	return safefile.Explain(err)
}

// drawInput draws a GeoJSON, a zip or a .uasset.
func drawInput(ctx context.Context, input string) ([]byte, error) {
	if ext := strings.ToLower(filepath.Ext(input)); ext == ".geojson" || ext == ".json" {
		pictures, err := drawAll(ctx, geoJSONFile{path: input}.shapes, options{Width: previewWidth})
		if err != nil {
			return nil, fmt.Errorf("%s: %w", input, err)
		}
		return pictures[0].PNG, nil
	}
	cities, _, err := convert.Find(ctx, []string{input}, convert.FindOptions{})
	if err != nil {
		return nil, err
	}
	if len(cities) > 1 {
		return nil, hint.Wrap(fmt.Errorf("%s gives %d cities, and a picture shows one", input, len(cities)),
			"name one zip, or use convert --report")
	}
	pictures, err := drawAll(ctx, cities[0].ReadShapes, options{Width: previewWidth})
	if err != nil {
		return nil, err
	}
	return pictures[0].PNG, nil
}
