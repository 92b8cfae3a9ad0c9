package main

import (
	"context"

	"github.com/spf13/cobra"

	"github.com/lifeplay-revival/reprise/cmd/reprise/internal/options"
	"github.com/lifeplay-revival/reprise/cmd/reprise/internal/produce"
	"github.com/lifeplay-revival/reprise/internal/cli"
)

type packCall struct {
	console
	opts produce.Options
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
	call.opts.Flags = optionFlags(cmd, options.Output, options.Packs, options.EngineVersion, options.AllowPlaceholder, options.Jobs, options.DryRun)
	call.opts.Flags.AddFlags(cmd.Flags(), options.OfEngine...)
	require(cmd, options.Output)
	reword(cmd, options.Output, "the folder that receives the packs")
	reword(cmd, options.Packs, "a folder of earlier packs, if the bases have moved; may be repeated")
	reword(cmd, options.DryRun, "list every problem of the recipes, and write nothing (also --a-blanc)")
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
	return c.finish(wrote(c.opts.Flags.On(options.DryRun))+cli.Count(len(cities)-len(c.failed), "pack", "packs"), err)
}

func (c *packCall) block(p produce.City) block {
	lines := block{"VILLE " + p.Name}
	switch {
	case p.Err != nil:
		lines.addFailure(p.Err)
	case c.opts.Flags.On(options.DryRun):
		lines.addRecipe(p.Recipe)
		lines.add(sizeLine(p.Pack.Posed), "OK the recipe can make "+p.Pack.Path)
	default:
		lines.add(sizeLine(p.Pack.Posed))
		lines.addPack(p.Pack)
	}
	return lines
}
