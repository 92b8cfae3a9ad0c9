package convert

import (
	"context"
	"io"

	"github.com/lifeplay-revival/reprise/uasset"
)

// An Inspection is a map's header, and what decoding the map tells about it.
type Inspection struct {
	Package *uasset.Package
	Facts
}

// Inspect decodes and checks a city's map as Convert does, and writes nothing.
func Inspect(ctx context.Context, city Found) (Inspection, error) {
	open, err := city.open()
	if err != nil {
		return Inspection{}, err
	}
	defer open.Close()
	t := &transcoder{open: open}
	if err := t.run(ctx, io.Discard); err != nil {
		return Inspection{}, err
	}
	return Inspection{open.Package, t.facts}, nil
}
