package convert

import (
	"context"

	"github.com/lifeplay-revival/reprise/convert/internal/source"
	"github.com/lifeplay-revival/reprise/uasset"
)

// ReadMap decodes a city's map from its zip or its loose files, and gives opts.Visit each
// feature as it is stored: in Unreal's centimetres, unrounded, with XML entities left in its text.
func (p Planned) ReadMap(ctx context.Context, opts uasset.ReadOptions) (uasset.Map, error) {
	if err := p.check(); err != nil {
		return uasset.Map{}, err
	}
	open, err := p.source.Open()
	if err != nil {
		return uasset.Map{}, err
	}
	defer open.Close()
	decoded, err := open.Decode(ctx, source.DecodeOptions{ReadOptions: opts})
	return decoded.Map, err
}
