package main

import (
	"encoding/json"
	"errors"

	"github.com/spf13/cobra"

	"github.com/lifeplay-revival/reprise/internal/campaign"
	"github.com/lifeplay-revival/reprise/internal/cli"
	"github.com/lifeplay-revival/reprise/internal/settings"
)

func recipeCommand() *cobra.Command {
	var c console
	var work string
	cmd := &cobra.Command{
		Use:     "recipe CITY... --work DIR",
		Short:   "Write the recipe of a converted city's pack",
		Long:    "Write DIR/MAPDL1-<City>/recette-<version>.json: the steps and controls of the city's pack.",
		Example: "  reprise recipe Tokyo NYC --work work --packs old-packs --dry-run\n  reprise recipe Lyon --work work --new --game-version 2026.10.2.2a",
		Args:    needs("at least one CITY"),
	}
	cmd.Flags().Var(nonEmpty("DIR", &work), "work", "the folder that convert wrote to")
	require(cmd, "work")
	flags := keyFlags(cmd, append([]*settings.Key{settings.Packs, settings.Redo, settings.DryRun, settings.JSON}, recipeKeys...)...)
	reword(cmd, settings.Redo, "replace an edited recipe that is out of date, and keep the old one in _ancien")
	reword(cmd, settings.JSON, "print the recipe itself in place of the lines")
	cmd.RunE = func(cmd *cobra.Command, cities []string) error {
		setArguments(flags, settings.Only, cities)
		return c.inFolder(cmd.Context(), campaign.Options{Work: work, Flags: flags, Writes: true, MakesPacks: true}, func(f *campaign.Folder) error {
			outcomes, err := f.BuildRecipes(cmd.Context())
			recipes, written := []json.RawMessage{}, 0
			for _, o := range outcomes {
				c.end(o.City, recipeBlock(o), o.Err)
				if o.Result == campaign.ResultMade {
					written++
				}
				if o.Recipe != nil {
					data, jsonErr := o.Recipe.JSON()
					recipes, err = append(recipes, data), errors.Join(err, jsonErr)
				}
			}
			return c.finish(c.wrote()+cli.Count(written, "recipe", "recipes"), errors.Join(err, c.printRecipes(recipes, len(cities))))
		})
	}
	return cmd
}

func recipeBlock(o campaign.Outcome) block {
	lines := block{"VILLE " + o.City}
	switch o.Result {
	case campaign.ResultSkipped:
		lines.add("SKIPPED " + o.Why)
	case campaign.ResultDone:
		lines.add("RECIPE "+o.Recipe.Path(), "NOTE it is up to date")
	case campaign.ResultMade:
		lines.addRecipe(o.Recipe)
		lines.addSize(o.Pack.Posed)
	}
	return lines
}

// printRecipes prints the recipe itself for one city, and a list for several.
func (c *console) printRecipes(recipes []json.RawMessage, cities int) error {
	if cities == 1 && len(recipes) == 1 {
		return printJSON(c, recipes[0])
	}
	return printJSON(c, struct {
		Format   int               `json:"format"`
		Recipes  []json.RawMessage `json:"recipes"`
		Failures []failureJSON     `json:"failures"`
	}{jsonFormat, recipes, c.failures()})
}
