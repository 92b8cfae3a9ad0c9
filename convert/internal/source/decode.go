package source

import (
	"context"
	"errors"
	"fmt"
	"io"
	"strings"

	"github.com/lifeplay-revival/reprise/internal/parallel/stream"
	"github.com/lifeplay-revival/reprise/internal/safefile"
	"github.com/lifeplay-revival/reprise/uasset"
)

// DecodeOptions say what to do while a map is decoded.
type DecodeOptions struct {
	uasset.ReadOptions
	Progress func(mapBytes int) // called as bytes of the map are read
}

// Decoded is what a map records apart from its features.
type Decoded struct {
	uasset.Map
	// Placeholder says why the map is taken for a placeholder; it is empty for a real one.
	Placeholder string
}

// Decode streams the map to opts.Visit, and reads its members to their end, so that their CRC is checked.
func (o *Open) Decode(ctx context.Context, opts DecodeOptions) (Decoded, error) {
	parts := &partsReader{parts: o.parts, progress: opts.Progress}
	defer parts.Close()
	ahead := stream.ReadAhead(parts)
	m, err := o.Package.ReadMap(ctx, ahead, opts.ReadOptions)
	if err == nil {
		_, err = safefile.Copy(ctx, io.Discard, ahead)
	}
	ahead.Close()

	var damage *uasset.Error
	switch {
	case err == nil:
		return Decoded{m, o.placeholder(m)}, nil
	case ctx.Err() != nil:
		return Decoded{}, ctx.Err()
	case parts.failed != nil && !errors.Is(err, parts.err):
		// The zip is damaged, which is the real cause of the decoder's error.
		return Decoded{}, o.explain(parts.failed, fmt.Errorf("%w, in a damaged member (%w)", err, parts.err))
	case parts.failed != nil:
		return Decoded{}, o.explain(parts.failed, err)
	case errors.As(err, &damage) && !damage.InUexp:
		return Decoded{}, o.explain(o.parts[0], err)
	}
	return Decoded{}, o.explain(o.parts[len(o.parts)-1], err)
}

const (
	dummyName      = "000dummy"
	dummyBuildings = 9
)

func (o *Open) placeholder(m uasset.Map) string {
	export, _ := o.Package.Export(uasset.MapClass)
	switch {
	case strings.EqualFold(stem(m.ImportSource), dummyName):
		return "it was imported from " + m.ImportSource
	case m.ImportSource != "":
		return ""
	case strings.Contains(strings.ToLower(o.parts[0].base()+"/"+export.Name), dummyName):
		return "a guess, from the name 000Dummy"
	case m.Totals[uasset.Building] == dummyBuildings:
		return "a guess, from its having exactly 9 buildings"
	}
	return ""
}
