package main

import (
	"cmp"
	"context"
	"path/filepath"

	"github.com/spf13/cobra"

	"github.com/lifeplay-revival/reprise/cmd/reprise/internal/queue"
	"github.com/lifeplay-revival/reprise/internal/cli"
	"github.com/lifeplay-revival/reprise/internal/ordered"
	"github.com/lifeplay-revival/reprise/recipe"
)

type packCall struct {
	console
	opts recipe.PackOptions
	jobs int
}

func packCommand() *cobra.Command {
	var call packCall
	cmd := &cobra.Command{
		Use:   "pack RECIPE... -o DIR",
		Short: "Run recipes, and write each pack once it has passed its controls",
		Example: `  reprise pack work\MAPDL1-Tokyo\recette-1.0.2.json -o packs --dry-run
  reprise pack work\*\recette-1.0.2.json -o packs --engine pwsh --engine-arg -File --engine-arg cook.ps1`,
		Args: needs("at least one RECIPE: a recette-<version>.json"),
		RunE: func(cmd *cobra.Command, args []string) error {
			return call.run(cmd.Context(), cli.ExpandWildcards(args))
		},
	}
	outputFlag(cmd, &call.opts.Dir, "DIR", "the folder that receives the packs")
	packsFlag(cmd, &call.opts.Packs, "earlier packs, if the bases have moved")
	engineFlags(cmd, &call.opts)
	placeholderFlag(cmd, &call.opts.AllowPlaceholder)
	jobsFlag(cmd, &call.jobs)
	dryRunFlag(cmd, &call.opts.DryRun, "list every problem of the recipes, and write nothing")
	return cmd
}

type packed struct {
	name   string
	recipe *recipe.Recipe
	pack   recipe.Pack
	err    error
}

func (c *packCall) run(ctx context.Context, paths []string) error {
	c.opts.Event = func(city, text string) { c.say(city + ": " + text) }
	packer, err := recipe.NewPacker(c.opts)
	if err != nil {
		return err
	}
	defer packer.Close()
	results := ordered.New(len(paths), func(p packed) { c.fail(p.name, p.err) }, func(p packed) { c.result(c.block(p)) })
	work := queue.New(c.jobs)
	for place, path := range paths {
		r, err := recipe.Load(path)
		if err != nil {
			results.Put(place, packed{name: filepath.Base(path), err: err})
			continue
		}
		work.Go(ctx, r.NeedsEngine(), func() {
			if pack, err := packer.Pack(ctx, r); err == nil || ctx.Err() == nil {
				results.Put(place, packed{cmp.Or(r.City(), filepath.Base(path)), r, pack, err})
			}
		})
	}
	work.Wait()
	return c.finish(wrote(c.opts.DryRun)+count(len(results.Close())-len(c.failed), "pack", "packs"), ctx.Err())
}

func (c *packCall) block(p packed) block {
	lines := block{"VILLE " + p.name}
	switch {
	case p.err != nil:
		lines.addFailure(p.err)
	case c.opts.DryRun:
		lines.addRecipe(p.recipe)
		lines.add(sizeLine(p.pack.Posed), "OK the recipe can make "+p.pack.Path)
	default:
		lines.add(sizeLine(p.pack.Posed))
		lines.addPack(p.pack)
	}
	return lines
}
