package produce

import (
	"context"
	"errors"
	"slices"

	"github.com/lifeplay-revival/reprise/cmd/reprise/internal/options"
	"github.com/lifeplay-revival/reprise/cmd/reprise/internal/records"
	"github.com/lifeplay-revival/reprise/cmd/reprise/internal/report"
	"github.com/lifeplay-revival/reprise/cmd/reprise/internal/state"
	"github.com/lifeplay-revival/reprise/convert"
	"github.com/lifeplay-revival/reprise/internal/cli/hint"
	"github.com/lifeplay-revival/reprise/internal/names"
	"github.com/lifeplay-revival/reprise/internal/ordered"
)

// Converted is what Convert did.
type Converted struct {
	Cities []convert.City // nil if the run didn't start
	Notes  []convert.Note
}

// Convert converts cities into a folder that remembers its inputs, its options and its failures.
func Convert(ctx context.Context, opts Options) (result Converted, err error) {
	dir := opts.Given().Text(options.Output)
	r, err := newRun(records.Folder{Dir: dir, Work: dir}, opts)
	if r.given.On(options.Report) && !r.dryRun {
		_ = report.Start(dir) // the report itself says why it can't be written
		defer func() {
			if result.Cities == nil {
				_ = report.Refused(dir, err)
			}
		}()
	}
	if err == nil {
		err = r.choose(ctx, r.given)
	}
	if err != nil {
		return result, err
	}
	result.Notes = r.sayNotes()
	last := records.LastRun{Unfinished: true, Remaining: r.cities.Chosen.Names(), Notes: r.warnings}
	r.store.SetLastRun(last)
	if err := r.save(ctx); err != nil {
		return result, err
	}
	view, err := r.store.Read(ctx)
	if err != nil {
		return result, err
	}
	cities := r.chosenOf(view)
	results := ordered.New(len(cities), opts.Finished, opts.InOrder)
	var converted []*state.City
	ran, err := r.convert(ctx, cities, r.redo, opts.Progress, func(c *state.City, conversion convert.City) {
		if state.IsOutOfDate(conversion.Err) {
			conversion.Err = hint.Wrap(conversion.Err, state.RedoAdvice(c))
		}
		if conversion.Err == nil {
			converted = append(converted, c)
		}
		results.Put(slices.Index(cities, c), City{Name: c.Name, Err: conversion.Err, Conversion: conversion})
	})
	if ran {
		result.Cities = []convert.City{}
	}
	for _, city := range results.Close() {
		result.Cities = append(result.Cities, city.Conversion)
	}
	if err == nil && r.given.On(options.Report) {
		err = r.locate(ctx, converted)
	}
	last.Unfinished, last.Problems = ctx.Err() != nil, r.unknownCities()
	r.store.SetLastRun(last)
	return result, errors.Join(err, r.save(ctx))
}

// chosenOf returns the run's cities in name order. One that no input gives has only its failure.
func (r *run) chosenOf(view *state.View) (chosen []*state.City) {
	cities := map[string]*state.City{}
	for _, c := range view.Cities {
		cities[names.Fold(c.Name)] = c
	}
	for _, planned := range r.cities.Chosen.Cities {
		c := cities[names.Fold(planned.Name)]
		if c == nil || planned.Err != nil && c.Planned.Err == nil || c.Planned.Name == "" {
			c = state.Unknown(planned)
		}
		chosen = append(chosen, c)
	}
	return chosen
}

// convert converts cities with the provenance of each, and records how each ended. No two calls of ended overlap.
func (r *run) convert(ctx context.Context, cities []*state.City, replace bool, progress func(convert.Progress),
	ended func(*state.City, convert.City),
) (ran bool, err error) {
	err = r.store.ByProvenance(cities, func(group []*state.City, opts convert.Options) error {
		plan, byName := &convert.Plan{Notes: r.cities.Chosen.Notes}, map[string]*state.City{}
		for _, c := range group {
			planned := c.Planned
			if action := c.Plan.Find(state.Convert); action != nil {
				planned.Err = action.Err
			}
			plan.Cities, byName[c.Name] = append(plan.Cities, planned), c
		}
		opts.Jobs, opts.DryRun, opts.Resume, opts.Progress = r.given.Count(options.Jobs), r.dryRun, replace || r.given.On(options.Resume), progress
		if replace {
			opts.SetAside = func(path string) error { return r.archive.Move(path, "") }
		}
		opts.Finished = func(conversion convert.City) {
			if conversion.Err == nil && !conversion.Resumed && !r.dryRun {
				r.store.Hashes.Record(conversion.GeoJSON.Path, conversion.GeoJSON.SHA256)
				r.store.Hashes.Record(conversion.Notice.Path, conversion.Notice.SHA256)
				r.store.Worked(conversion.Name, conversion.Elapsed)
			}
			r.store.Ended(ctx, byName[conversion.Name], records.Converting, conversion.Err)
			ended(byName[conversion.Name], conversion)
		}
		converted, err := convert.Run(ctx, plan, opts)
		ran = ran || converted != nil
		return err
	})
	return ran, err
}

// unknownCities returns the failures of the names that were asked for and that no input gives.
func (r *run) unknownCities() (problems []records.Problem) {
	known := r.cities.Found.Names()
	for _, city := range r.cities.Chosen.Cities {
		if city.Err != nil && !slices.Contains(known, city.Name) {
			problems = append(problems, records.Problem{Subject: city.Name, Failure: records.NewFailure(city.Err)})
		}
	}
	return problems
}
