package produce

import (
	"context"
	"errors"
	"slices"

	"github.com/lifeplay-revival/reprise/cmd/reprise/internal/archive"
	"github.com/lifeplay-revival/reprise/cmd/reprise/internal/state"
	"github.com/lifeplay-revival/reprise/convert"
	"github.com/lifeplay-revival/reprise/internal/hint"
)

// ConvertOptions configure Convert.
type ConvertOptions struct {
	Dir        string
	Only       []string
	Provenance state.Provenance
	Command    string // the command line, for hints
	Jobs       int

	DryRun, Resume, Redo bool

	Say               func(string)
	Finished, InOrder func(convert.City)
	Progress          func(convert.Progress)
}

// Converted is what Convert did.
type Converted struct {
	Cities []convert.City // nil if the run didn't start
	Notes  []convert.Note
}

// Convert converts cities into a folder that remembers its inputs and its failures.
func Convert(ctx context.Context, inputs []string, o ConvertOptions) (result Converted, err error) {
	folder := state.Folder{Dir: o.Dir, Work: o.Dir}
	settings := state.Settings{Inputs: inputs, Provenance: o.Provenance, ConvertCommand: o.Command}
	plan, err := folder.Find(ctx, settings)
	if err != nil {
		return result, err
	}
	chosen := choose(plan, o.Only)
	warnings, err := checkProvenance(ctx, settings, plan, chosen)
	if err != nil {
		return result, err
	}
	result.Notes = slices.Clone(chosen.Notes)
	for _, text := range warnings {
		result.Notes = append(result.Notes, convert.Note{Text: text})
	}
	for _, note := range result.Notes {
		o.Say("note: " + note.Text)
	}
	store, err := state.Open(folder)
	if err != nil {
		return result, err
	}
	store.Begin(settings, plan, chosen)
	run := state.LastRun{Unfinished: true, Remaining: chosen.Names(), Notes: warnings}
	save := func() error {
		if store.SetLastRun(run); o.DryRun {
			return nil
		}
		return store.Save()
	}
	if err := save(); err != nil {
		return result, err
	}
	result.Cities, err = store.Convert(ctx, chosen, o.options(settings))
	run.Unfinished, run.Problems = ctx.Err() != nil, unknownCities(plan, chosen)
	return result, errors.Join(err, save())
}

func (o ConvertOptions) options(settings state.Settings) convert.Options {
	opts := settings.ConvertOptions(o.Dir)
	opts.Jobs, opts.DryRun, opts.Resume, opts.Progress = o.Jobs, o.DryRun, o.Resume || o.Redo, o.Progress
	advised := func(next func(convert.City)) func(convert.City) {
		return func(city convert.City) {
			if state.IsOutOfDate(city.Err) {
				city.Err = hint.Wrap(city.Err, state.RedoAdvice(o.Command, city.Name))
			}
			next(city)
		}
	}
	opts.Finished, opts.InOrder = advised(o.Finished), advised(o.InOrder)
	if o.Redo {
		old := archive.New(archive.Options{Dir: o.Dir, DryRun: o.DryRun, Say: o.Say})
		opts.SetAside = func(path string) error { return old.Move(path, "") }
	}
	return opts
}

// unknownCities returns the failures of the names that were asked for and that no input gives.
func unknownCities(plan, chosen *convert.Plan) (problems []state.Problem) {
	known := plan.Names()
	for _, city := range chosen.Cities {
		if city.Err != nil && !slices.Contains(known, city.Name) {
			problems = append(problems, state.Problem{Subject: city.Name, Failure: state.NewFailure(city.Err)})
		}
	}
	return problems
}
