package convert

import (
	"context"
	"fmt"
	"io"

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

// CopySource writes the bytes whose hash a conversion cites: the city's zip, even from inside
// another, or its loose .uasset and then its .uexp.
func (p Planned) CopySource(ctx context.Context, w io.Writer) error {
	if err := p.check(); err != nil {
		return err
	}
	open, err := p.source.Open()
	if err != nil {
		return err
	}
	defer open.Close()
	if err := open.CopyTo(ctx, w); err != nil {
		return fmt.Errorf("copying %s: %w", open.Name(), err)
	}
	return nil
}
