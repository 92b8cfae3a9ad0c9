package convert

import (
	"context"
	"fmt"
	"io"

	"golang.org/x/sync/errgroup"

	"github.com/lifeplay-revival/reprise/convert/internal/source"
	"github.com/lifeplay-revival/reprise/internal/cli/hint"
	"github.com/lifeplay-revival/reprise/internal/geodata"
	"github.com/lifeplay-revival/reprise/internal/parallel/stream"
	"github.com/lifeplay-revival/reprise/odbl"
	"github.com/lifeplay-revival/reprise/uasset"
)

// A transcoder streams one map to GeoJSON: inflating, decoding and writing each have a goroutine.
type transcoder struct {
	open     *source.Open
	source   odbl.Source // as the first line gives it
	progress func(mapBytes int)

	facts   Facts
	written odbl.Counts
}

func (t *transcoder) run(ctx context.Context, w io.Writer) error {
	group, ctx := errgroup.WithContext(ctx)
	queue := stream.NewQueue()
	group.Go(func() error { return t.decode(ctx, queue) })
	group.Go(func() error { return t.write(ctx, queue, w) })
	if err := group.Wait(); err != nil {
		return err
	}
	if t.written != t.facts.Totals {
		return hint.Wrap(fmt.Errorf("%s: the map declares TOTAUX %s, but GEOJSON %s was written", t.open.Path, t.facts.Totals, t.written),
			"report this as a bug, with the file")
	}
	return nil
}

func (t *transcoder) decode(ctx context.Context, queue *stream.Queue) error {
	var encoder geodata.Encoder
	opts := source.DecodeOptions{Progress: t.progress}
	var unknown unknownArrays
	opts.UnknownArray = unknown.add
	opts.Visit = func(f *uasset.Feature) (err error) {
		queue.Text, err = encoder.Append(queue.Text, f)
		if err != nil {
			return err
		}
		return queue.Pass(ctx)
	}
	m, err := t.open.Decode(ctx, opts)
	if err != nil {
		return err
	}
	box := encoder.Extent()
	t.facts = Facts{
		Totals: odbl.Counts{
			Roads: m.Totals[uasset.Road], Buildings: m.Totals[uasset.Building],
			Parks: m.Totals[uasset.Park], Waters: m.Totals[uasset.Water],
		},
		Extent: Extent{box.Left(), box.Bottom(), box.Right(), box.Top()}, Placeholder: m.Placeholder,
		Warnings: len(unknown.lines) + encoder.Warnings, FirstWarnings: append(unknown.lines, encoder.FirstWarnings...),
	}
	queue.Text = append(queue.Text, geodata.End...)
	return queue.Close(ctx)
}

// unknownArrays collects a warning for each array of a map that the GeoJSON leaves out.
type unknownArrays struct {
	count int
	lines []string
}

func (u *unknownArrays) add(name string, length int) {
	const shown = 20
	u.count++
	if u.count <= shown {
		u.lines = append(u.lines, fmt.Sprintf("the map's array %.60q, of length %d, is not converted", name, length))
	} else {
		u.lines = append(u.lines[:shown], fmt.Sprintf("%d more of the map's arrays are not converted", u.count-shown))
	}
}

func (t *transcoder) write(ctx context.Context, queue *stream.Queue, w io.Writer) error {
	if _, err := w.Write(geodata.Start(t.open.City, t.source)); err != nil {
		return err
	}
	return queue.Drain(ctx, func(text []byte) error {
		geodata.Count(text, &t.written)
		_, err := w.Write(text)
		return err
	})
}
