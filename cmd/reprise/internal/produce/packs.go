package produce

import (
	"cmp"
	"context"
	"path/filepath"

	"github.com/lifeplay-revival/reprise/cmd/reprise/internal/queue"
	"github.com/lifeplay-revival/reprise/internal/ordered"
	"github.com/lifeplay-revival/reprise/recipe"
)

// PacksOptions configure Packs.
type PacksOptions struct {
	Dir              string
	Packs            []string
	Engine           Engine
	EngineVersion    string
	AllowPlaceholder bool
	DryRun           bool
	Jobs             int

	Say               func(string)
	Finished, InOrder func(City)
}

// Packs runs saved recipes, and returns those that ended, in the order of paths.
func Packs(ctx context.Context, paths []string, o PacksOptions) ([]City, error) {
	opts := o.Engine.packOptions(o.Say)
	opts.Dir, opts.Packs, opts.DryRun, opts.AllowPlaceholder, opts.EngineVersion = o.Dir, o.Packs, o.DryRun, o.AllowPlaceholder, o.EngineVersion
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
	queue.Run(ctx, o.Jobs, jobs)
	return append([]City{}, results.Close()...), ctx.Err()
}
