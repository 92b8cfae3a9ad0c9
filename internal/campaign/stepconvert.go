package campaign

import (
	"cmp"
	"context"
	"path/filepath"
	"sync"
	"sync/atomic"
	"time"

	"github.com/lifeplay-revival/reprise/convert"
	"github.com/lifeplay-revival/reprise/internal/campaign/record"
	"github.com/lifeplay-revival/reprise/internal/cli"
	"github.com/lifeplay-revival/reprise/internal/parallel"
	"github.com/lifeplay-revival/reprise/internal/safefile"
)

// convertCities converts cities several at a time, and gives each to ended. A city that ctx stops is left out.
func (f *Folder) convertCities(ctx context.Context, cities []*City, ended func(*City, error)) {
	var done atomic.Int64
	var total int64
	for _, c := range cities {
		total += c.Found.MapBytes
	}
	doing := "converting " + cli.Count(len(cities), "city", "cities")
	opts := parallel.Options[*City, *City]{Jobs: f.Settings.Jobs, Size: func(c *City) int64 { return c.Found.MapBytes }}
	_, _ = parallel.Map(ctx, cities, opts, func(ctx context.Context, c *City) (*City, error) {
		c.started = time.Now()
		err := f.convert(ctx, c, func(mapBytes int) {
			f.tell(Progress{Doing: doing, Done: done.Add(int64(mapBytes)), Total: total, InBytes: true})
		})
		if err == nil || ctx.Err() == nil {
			ended(c, err)
		}
		return c, nil
	})
}

// convert writes a city's GeoJSON and ODbL.txt, records them, and plans the city again.
func (f *Folder) convert(ctx context.Context, c *City, progress func(mapBytes int)) error {
	opts := f.convertOptions(c)
	opts.Progress = progress
	if f.writes {
		safefile.Sweep(c.Dir)
	} else if c.Files.HasConversion {
		_ = f.setAside(filepath.Join(c.Dir, convert.DataFolder)) // A dry run only tells of it.
	}
	// The next plan needs the hashes of the earlier packs. Putting them in the cache now keeps every core busy.
	var hashing sync.WaitGroup
	if !c.Wanted.ConvertOnly {
		hashing.Go(func() { f.readEarlierPacks(ctx, c, true) })
	}
	made, err := c.Found.Convert(ctx, opts)
	hashing.Wait()
	if err != nil {
		return err
	}
	f.cache.setSourceHash(c.Found, made.Source.SHA256)
	if f.writes {
		f.cache.wrote(made.GeoJSON.Path(c.Dir), made.GeoJSON.SHA256)
	}
	c.convertedInMemory = !f.writes
	c.Record.Convert = &record.Convert{
		Inputs: record.ConversionInputs(c.Name, made.Source, c.Wanted.Template), Path: safefile.Relative(c.Dir, c.Found.Input), Conversion: made,
	}
	c.Record.FirstSource = cmp.Or(c.Record.FirstSource, c.Plan.firstSource)
	// No earlier pack was made from a placeholder, so the real map that replaces one is still the first.
	if made.Placeholder == "" {
		c.Record.FirstSource = cmp.Or(c.Record.FirstSource, made.Source.SHA256)
	}
	c.Record.Failure = nil
	if err := f.save(c); err != nil {
		return err
	}
	f.observe(ctx, c)
	return nil
}

func (f *Folder) convertOptions(c *City) convert.ConvertOptions {
	return convert.ConvertOptions{
		Dir: c.Dir, DryRun: !f.writes, SetAside: f.setAside,
		Collection: c.Wanted.Collection, CollectionURL: c.Wanted.CollectionURL, Date: c.Date,
		Template: f.inputs.templates[string(c.Wanted.Template)],
	}
}
