package produce

import (
	"cmp"
	"context"
	"path/filepath"

	"github.com/lifeplay-revival/reprise/cmd/reprise/internal/options"
	"github.com/lifeplay-revival/reprise/cmd/reprise/internal/queue"
	"github.com/lifeplay-revival/reprise/cmd/reprise/internal/state"
	"github.com/lifeplay-revival/reprise/internal/ordered"
	"github.com/lifeplay-revival/reprise/recipe"
)

func packOptions(given options.Values, say func(string)) recipe.PackOptions {
	opts := state.PackOptions(given)
	opts.DryRun, opts.Event = given.On(options.DryRun), func(city, text string) { say(city + ": " + text) }
	return opts
}

// Packs runs saved recipes, and returns those that ended, in the order of paths.
func Packs(ctx context.Context, paths []string, o Options) ([]City, error) {
	given := o.Given()
	opts := packOptions(given, o.Say)
	opts.Dir = given.Text(options.Output)
	packer, err := recipe.NewPacker(opts)
	if err != nil {
		return nil, err
	}
	defer packer.Close()
	results := ordered.New(len(paths), o.Finished, o.InOrder)
	var jobs []queue.Job
	for place, path := range paths {
		r, err := recipe.Load(path)
		if err != nil {
			results.Put(place, City{Name: filepath.Base(path), Err: err})
			continue
		}
		jobs = append(jobs, queue.Job{NeedsEngine: r.NeedsEngine(), Do: func() {
			if made, err := packer.Pack(ctx, r); err == nil || ctx.Err() == nil {
				results.Put(place, City{Name: cmp.Or(r.City(), filepath.Base(path)), Err: err, Recipe: r, Pack: made})
			}
		}})
	}
	queue.Run(ctx, given.Count(options.Jobs), jobs)
	return append([]City{}, results.Close()...), ctx.Err()
}
