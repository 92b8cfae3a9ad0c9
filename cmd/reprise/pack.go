package main

import (
	"github.com/spf13/cobra"

	"github.com/lifeplay-revival/reprise/internal/campaign"
	"github.com/lifeplay-revival/reprise/internal/cli"
	"github.com/lifeplay-revival/reprise/internal/settings"
)

func packCommand() *cobra.Command {
	var c console
	cmd := &cobra.Command{
		Use:   "pack RECIPE... -o DIR",
		Short: "Run recipes, and write each pack once it has passed its controls",
		Example: `  reprise pack work\MAPDL1-Tokyo\recette-1.0.2.json -o packs --dry-run
  reprise pack work\*\recette-1.0.2.json -o packs --engine pwsh --engine-arg -File --engine-arg cook.ps1`,
		Args: needs("at least one RECIPE: a recette-<version>.json"),
	}
	flags := keyFlags(cmd, append([]*settings.Key{
		settings.Output, settings.Packs, settings.EngineVersion, settings.AllowPlaceholder, settings.Jobs, settings.DryRun,
	}, engineKeys...)...)
	require(cmd, settings.Output.Name)
	reword(cmd, settings.Output, "the folder that receives the packs")
	reword(cmd, settings.Packs, "a folder of earlier packs, if they have moved; may be repeated")
	reword(cmd, settings.DryRun, "list every problem of the recipes, and write nothing (also -ABlanc)")
	cmd.RunE = func(cmd *cobra.Command, args []string) error {
		s, err := c.decode(flags)
		if err != nil {
			return err
		}
		outcomes, err := campaign.RunRecipes(cmd.Context(), cli.ExpandWildcards(args), s, c.tell)
		if len(outcomes) == 0 {
			return err
		}
		for _, o := range outcomes {
			c.fail(o.City, o.Err)
			lines := c.outcomeBlock(o)
			if c.dryRun && o.Err == nil {
				lines.add("OK the recipe can make " + o.Pack.Path)
			}
			c.result(lines)
		}
		return c.finish(c.wrote()+cli.Count(len(outcomes)-len(c.failed), "pack", "packs"), err)
	}
	return cmd
}
