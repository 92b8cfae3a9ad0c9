package convert

import (
	"context"
	"errors"
	"io"

	"github.com/lifeplay-revival/reprise/odbl"
	"github.com/lifeplay-revival/reprise/uasset"
)

// An Inspection is a map's header, and what decoding it tells.
type Inspection struct {
	Package *uasset.Package
	Facts
}

// InspectOptions say what else to do with an inspected map.
type InspectOptions struct {
	// GeoJSON, if set, receives the map's features. The file's hash is left out of it.
	GeoJSON io.Writer
}

// Inspect decodes and checks a city of a plan, and writes no file.
func (p Planned) Inspect(ctx context.Context, opts InspectOptions) (Inspection, error) {
	if err := p.check(); err != nil {
		return Inspection{}, err
	}
	if opts.GeoJSON == nil {
		opts.GeoJSON = io.Discard
	}
	t, err := replay(ctx, p.source, odbl.Source{File: p.source.Name()}, opts.GeoJSON)
	if err != nil {
		return Inspection{}, err
	}
	return Inspection{t.open.Package, t.facts}, nil
}

func (p Planned) check() error {
	if p.Err == nil && p.source == nil {
		return errors.New("the city doesn't come from Find")
	}
	return p.Err
}
