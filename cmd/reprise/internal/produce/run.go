package produce

import (
	"cmp"
	"context"
	"errors"
	"time"

	"github.com/lifeplay-revival/reprise/cmd/reprise/internal/index"
	"github.com/lifeplay-revival/reprise/cmd/reprise/internal/queue"
	"github.com/lifeplay-revival/reprise/convert"
	"github.com/lifeplay-revival/reprise/internal/ordered"
	"github.com/lifeplay-revival/reprise/internal/safefile"
)

// A Result is what a night did.
type Result struct {
	Cities []City // in name order
	Notes  []convert.Note
	Index  *index.Result
	Table  string // the path of PRODUCTION.csv
}

// Run produces the cities. A city's failure is in its Err, and leaves the others alone.
func (n *Night) Run(ctx context.Context) (Result, error) {
	notes := n.plan.Notes
	for _, text := range n.builder.Notes() {
		notes = append(notes, convert.Note{Text: text})
	}
	for _, note := range notes {
		n.opts.Say("note: " + note.Text)
	}
	n.preflight(ctx)
	result := Result{Notes: notes}
	var err error
	if result.Cities, err = n.produce(ctx); n.opts.DryRun || result.Cities == nil {
		return result, err
	}
	if n.writesIndex() && ctx.Err() == nil {
		index, indexErr := index.Update(ctx, n.opts.Index)
		if err = errors.Join(err, indexErr); indexErr == nil {
			result.Index = &index
		}
	}
	n.record.update(n.opts, result, err)
	var saveErr error
	result.Table, saveErr = n.save()
	return result, errors.Join(err, safefile.Explain(saveErr))
}

// produce packs each city as soon as it is converted.
func (n *Night) produce(ctx context.Context) ([]City, error) {
	progress := newProgress(n.plan, n.opts.Progress)
	results := ordered.New(len(n.plan.Cities), n.opts.Finished, n.opts.InOrder)
	cities := queue.New(n.opts.Jobs)

	opts := n.opts.Convert
	opts.Progress = progress.converted
	opts.Finished = func(conversion convert.City) {
		t := n.tasks[conversion.Name]
		city := City{Name: conversion.Name, Err: conversion.Err, Conversion: conversion, Elapsed: conversion.Elapsed}
		finish := func() {
			city.finished = time.Now()
			progress.finished(n.plan.Cities[t.place])
			results.Put(t.place, city)
		}
		if city.Err == nil {
			city.Err, city.Skip = t.err, t.choice.Skip
		}
		if city.Err != nil || city.Skip != "" {
			finish()
			return
		}
		cities.Go(ctx, t.needsEngine(), func() {
			start := time.Now()
			city.Err = n.pack(ctx, t, &city)
			if city.Elapsed += time.Since(start); city.Err == nil || ctx.Err() == nil {
				finish()
			}
		})
	}
	_, err := convert.Run(ctx, n.plan, opts)
	cities.Wait()
	return results.Close(), cmp.Or(err, ctx.Err())
}

func (n *Night) pack(ctx context.Context, t *task, city *City) (err error) {
	if city.Recipe = t.recipe; city.Recipe == nil {
		if city.Recipe, city.Pack.Posed, err = n.builder.Build(ctx, city.Conversion, t.choice); err != nil {
			return err
		}
		if n.opts.DryRun {
			// Building has run every step in memory; only the engine is left to check.
			if t.needsEngine() {
				return n.packer.CheckEngine()
			}
			return nil
		}
		if err := city.Recipe.Save(); err != nil {
			return err
		}
	}
	city.Pack, err = n.packer.Pack(ctx, city.Recipe)
	return err
}
