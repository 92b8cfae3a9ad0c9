package produce

import (
	"cmp"
	"context"
	"fmt"
	"slices"

	"github.com/lifeplay-revival/reprise/cmd/reprise/internal/options"
	"github.com/lifeplay-revival/reprise/cmd/reprise/internal/records"
	"github.com/lifeplay-revival/reprise/cmd/reprise/internal/state"
	"github.com/lifeplay-revival/reprise/convert"
	"github.com/lifeplay-revival/reprise/internal/cli/hint"
	"github.com/lifeplay-revival/reprise/internal/safefile"
	"github.com/lifeplay-revival/reprise/recipe"
)

// saveRecipe builds an edition's recipe and saves it. The one that it replaces, if any, is first copied to the archive.
func (r *run) saveRecipe(ctx context.Context, city convert.City, e *state.Edition) (*recipe.Recipe, recipe.Size, error) {
	built, size, err := e.Builder.Build(ctx, city, e.Choice)
	if err == nil && e.Recipe != nil {
		remark := ""
		if e.Recipe.Edited() {
			remark = "which was edited by hand or is older than reprise's records"
		}
		err = r.archive.Copy(e.Recipe.Path(), remark)
	}
	switch {
	case err != nil || r.dryRun:
	case e.Recipe != nil:
		err = built.Replace()
	default:
		err = built.Save()
	}
	if err != nil {
		return nil, size, err
	}
	return built, size, nil
}

// Recipes does the Build action of converted cities. A city's Pack has only Posed, and Existed if its recipe was up to date.
func Recipes(ctx context.Context, names []string, opts Options) error {
	work := opts.Given().Text(options.Work)
	conversions, err := convert.Load(work)
	if err != nil {
		return err
	}
	r, err := newRun(records.FolderOfWork(work), opts)
	if err == nil {
		err = r.checkRecipeOptions()
	}
	if err != nil {
		return err
	}
	r.sayNotes()
	var picked []convert.City
	var chosen []string
	for _, name := range names {
		picked = append(picked, convert.Pick(conversions, name))
		chosen = append(chosen, picked[len(picked)-1].Name)
	}
	r.store.ChooseConverted(r.given, conversions, chosen)
	view, err := r.store.ReadRecipes(ctx, conversions)
	if err != nil {
		return err
	}
	r.note(view.UnusedOptions()...)
	for _, conversion := range picked {
		city := City{Name: conversion.Name, Err: conversion.Err}
		if city.Err == nil {
			city.Err = r.build(ctx, view.Cities[slices.IndexFunc(view.Cities, func(c *state.City) bool { return c.Name == city.Name })], &city)
		}
		if ctx.Err() != nil {
			break
		}
		opts.Finished(city)
	}
	return cmp.Or(ctx.Err(), r.save(ctx))
}

func (r *run) build(ctx context.Context, c *state.City, city *City) (err error) {
	if !r.dryRun {
		safefile.Sweep(c.Conversion.Dir)
	}
	e, a := *c.Target, c.Plan.Find(state.Build)
	path := recipe.PathFor(c.Conversion.Dir, e.Version)
	city.Skip = c.Plan.Skip
	switch {
	case city.Skip != "":
		return nil
	case r.dryRun && !r.redo && safefile.Exists(path):
		r.note(path + " exists, and would be left as it is; pack --dry-run checks that one")
		e.Recipe, a = nil, &state.Action{Err: e.ChoiceErr}
	case e.Err != nil:
		return e.Err
	case a == nil && !r.redo:
		return hint.Wrap(fmt.Errorf("%s %w", path, recipe.ErrExists), "run it with pack")
	case a == nil:
		for _, text := range e.Notes {
			r.note(path + ": " + text)
		}
		city.Recipe, city.Pack.Existed = e.Recipe, true
		return nil
	case a.Changes != nil && !r.redo:
		return &recipe.OutOfDateError{Path: path, Reasons: a.Changes}
	}
	if a.Err != nil {
		return a.Err
	}
	for _, text := range c.Plan.Notes {
		r.note(c.Name + ": " + text)
	}
	city.Recipe, city.Pack.Posed, err = r.saveRecipe(ctx, c.Conversion, &e)
	return err
}
