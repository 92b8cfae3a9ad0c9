package campaign

import (
	"cmp"
	"context"
	"sync"
	"time"

	"github.com/lifeplay-revival/reprise/internal/migrate"
	"github.com/lifeplay-revival/reprise/internal/parallel"
	"github.com/lifeplay-revival/reprise/internal/safefile"
	"github.com/lifeplay-revival/reprise/internal/settings"
	"github.com/lifeplay-revival/reprise/recipe"
)

// RunRecipes runs recipes as they stand, outside any folder, and writes their packs in the settings' output.
// It returns the outcomes in the order of the paths. One recipe's failure stops no other.
func RunRecipes(ctx context.Context, paths []string, s *settings.Settings, tell func(Event)) ([]Outcome, error) {
	if !s.DryRun {
		unlock, err := safefile.Claim(s.Output)
		if err != nil {
			return nil, err
		}
		defer unlock()
	}
	f := &Folder{Settings: s, opts: Options{Tell: tell}}
	var engineTurn sync.Mutex
	return parallel.Map(ctx, paths, parallel.Options[string, Outcome]{Jobs: s.Jobs}, func(ctx context.Context, path string) (Outcome, error) {
		o := Outcome{City: path, Result: ResultMade}
		o.Recipe, o.Err = recipe.Load(path)
		if o.Err == nil {
			o.City = cmp.Or(o.Recipe.City(), path)
			o.Pack, o.Err = f.runAlone(ctx, o.Recipe, &engineTurn)
		}
		if o.Err != nil {
			o.Result = ResultFailed
		}
		return o, ctx.Err()
	})
}

// runAlone runs a recipe that belongs to no folder. If it needs the engine, it waits for its turn.
func (f *Folder) runAlone(ctx context.Context, r *recipe.Recipe, engineTurn *sync.Mutex) (recipe.Pack, error) {
	s, needsEngine := f.Settings, len(r.EngineSteps()) > 0
	if needsEngine {
		engineTurn.Lock()
		defer engineTurn.Unlock()
	}
	if needsEngine && !s.DryRun {
		if err := migrate.RenameCheckpoints(ctx, r, f.engine()); err != nil {
			return recipe.Pack{}, err
		}
	}
	return r.Run(ctx, recipe.RunOptions{
		Dir: s.Output, Packs: s.Packs, Unreal: majorAndMinor(s.Options.EngineVersion), AllowPlaceholder: s.Options.AllowPlaceholder,
		DryRun: s.DryRun, Engine: f.engine(), Location: locationBeside(r),
		OnStep: func(step string, took time.Duration) { f.tell(EngineStep{r.City(), step, took}) },
	})
}
