package campaign

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"path/filepath"
	"sync"

	"github.com/lifeplay-revival/reprise/convert"
	"github.com/lifeplay-revival/reprise/internal/cli/hint"
	"github.com/lifeplay-revival/reprise/internal/parallel"
	"github.com/lifeplay-revival/reprise/internal/safefile"
)

// Convert does a night's first step alone, and returns the outcomes in name order. A city that has a
// conversion fails, unless resume lets it be skipped or --redo lets it be replaced.
func (f *Folder) Convert(ctx context.Context, resume bool) []Outcome {
	outcomes := f.unknownCities()
	var toDo []*City
	for _, c := range f.chosen() {
		data := filepath.Join(c.Dir, convert.DataFolder)
		switch plan := c.Plan.Conversion; {
		case c.Files.SourceErr != nil:
			outcomes = append(outcomes, c.outcome(ResultFailed, c.Files.SourceErr))
		case c.Found.Name == "":
			outcomes = append(outcomes, c.outcome(ResultFailed, hint.Wrap(errNoZip, "put it among the inputs")))
		case c.Files.HasConversion && !resume && !f.Settings.Redo:
			outcomes = append(outcomes, c.outcome(ResultFailed, hint.Wrap(fmt.Errorf("%s exists, and is left as it is", data), "pass --resume to skip the cities that are done")))
		case plan.Current:
			outcomes = append(outcomes, c.outcome(ResultDone, nil))
		case c.Files.HasConversion && plan.Why != "" && !f.Settings.Redo:
			outcomes = append(outcomes, c.outcome(ResultFailed, hint.Wrap(fmt.Errorf("%s is out of date: %s", data, plan.Why), "undo the change, or pass --redo")))
		default:
			toDo = append(toDo, c)
		}
	}
	var mu sync.Mutex
	f.convertCities(ctx, toDo, func(c *City, err error) {
		if err != nil {
			f.recordFailure(ctx, c, stepConvert, err)
		}
		o := c.outcome(ResultMade, err)
		o.Converted = err == nil
		mu.Lock()
		defer mu.Unlock()
		outcomes = append(outcomes, o)
	})
	return byName(outcomes)
}

// Verify reads every conversion back, and returns the outcomes in name order.
func (f *Folder) Verify(ctx context.Context) ([]Outcome, error) {
	cities := f.where(func(c *City) bool {
		return c.Record.Convert != nil || safefile.Exists(filepath.Join(c.Dir, convert.DataFolder))
	})
	if len(cities) == 0 {
		return nil, hint.Wrap(fmt.Errorf("%s holds no conversion", f.Work), "give the folder that convert or produce wrote to")
	}
	done := 0
	opts := parallel.Options[*City, Outcome]{Jobs: f.Settings.Jobs, Finished: func(Outcome) {
		done++
		f.tell(Progress{Doing: "reading the conversions", Done: int64(done), Total: int64(len(cities))})
	}}
	return parallel.Map(ctx, cities, opts, func(ctx context.Context, c *City) (Outcome, error) {
		if c.Record.Convert == nil {
			return c.outcome(ResultFailed, cmp.Or(c.recordErr, hint.New("its conversion has no record to be checked against", "convert the city again with --resume"))), nil
		}
		verified := c.Record.Convert.Conversion
		var err error
		verified.Facts, err = convert.Verify(ctx, c.Dir, verified)
		o := c.outcome(ResultDone, err)
		if err == nil {
			o.Conversion = &verified
		}
		return o, ctx.Err()
	})
}

// BuildRecipes writes the recipe of each chosen city, and makes no pack.
func (f *Folder) BuildRecipes(ctx context.Context) ([]Outcome, error) {
	outcomes := f.unknownCities()
	for _, c := range f.chosen() {
		// The engine is needed to run a recipe, and not to build one.
		c.Wanted.EngineErr = nil
		c.replan()
		o := f.buildRecipeAlone(ctx, c)
		if ctx.Err() != nil {
			return outcomes, ctx.Err()
		}
		outcomes = append(outcomes, o)
	}
	return outcomes, nil
}

func (f *Folder) buildRecipeAlone(ctx context.Context, c *City) Outcome {
	o, plan := c.outcome(ResultMade, nil), c.Plan
	switch {
	case plan.Obstacle != nil:
		o.Err = plan.Obstacle.Err
	case plan.Pack == nil && plan.State != NotStarted:
		o.Result, o.Why = ResultSkipped, cmp.Or(skipReason(plan), "it has its pack already")
	case !plan.Conversion.Current:
		o.Err = hint.Wrap(errors.New(cmp.Or(plan.Conversion.Why, "it is not converted")), "run convert with --redo first")
	case f.lacksRedo(c):
		o.Err = hint.New("it is out of date: "+plan.redoReason, "undo the change, or pass --redo")
	case c.needsDownload():
		o.Err = hint.New("its cooked files are in "+plan.Pack.From.Zip+", which only the host has", "run produce, which downloads it")
	default:
		before := c.Files.Recipe.Digest
		o.Recipe, o.Pack.Posed, o.Err = f.buildRecipe(ctx, c)
		if o.Err == nil && o.Recipe.Digest() == before {
			o.Result = ResultDone
		}
	}
	if o.Err != nil {
		o.Result = ResultFailed
	}
	return o
}
