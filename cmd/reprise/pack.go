package main

import (
	"context"

	"github.com/spf13/cobra"

	"github.com/lifeplay-revival/reprise/cmd/reprise/internal/produce"
	"github.com/lifeplay-revival/reprise/internal/cli"
)

type packCall struct {
	console
	opts produce.PacksOptions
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
	engineFlags(cmd, &call.opts.Engine)
	engineVersionFlag(cmd, &call.opts.EngineVersion)
	placeholderFlag(cmd, &call.opts.AllowPlaceholder)
	jobsFlag(cmd, &call.opts.Jobs)
	dryRunFlag(cmd, &call.opts.DryRun, "list every problem of the recipes, and write nothing")
	return cmd
}

func (c *packCall) run(ctx context.Context, paths []string) error {
	c.opts.Say = c.say
	c.opts.Finished = func(city produce.City) { c.fail(city.Name, city.Err) }
	c.opts.InOrder = func(city produce.City) { c.result(c.block(city)) }
	cities, err := produce.Packs(ctx, paths, c.opts)
	if cities == nil {
		return err
	}
	return c.finish(wrote(c.opts.DryRun)+cli.Count(len(cities)-len(c.failed), "pack", "packs"), err)
}

func (c *packCall) block(p produce.City) block {
	lines := block{"VILLE " + p.Name}
	switch {
	case p.Err != nil:
		lines.addFailure(p.Err)
	case c.opts.DryRun:
		lines.addRecipe(p.Recipe)
		lines.add(sizeLine(p.Pack.Posed), "OK the recipe can make "+p.Pack.Path)
	default:
		lines.add(sizeLine(p.Pack.Posed))
		lines.addPack(p.Pack)
	}
	return lines
}
