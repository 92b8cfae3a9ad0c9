package main

import (
	"context"
	"encoding/json"

	"github.com/spf13/cobra"

	"github.com/lifeplay-revival/reprise/cmd/reprise/internal/options"
	"github.com/lifeplay-revival/reprise/cmd/reprise/internal/produce"
	"github.com/lifeplay-revival/reprise/internal/cli"
)

type recipeCall struct {
	console
	opts    produce.Options
	recipes []json.RawMessage
}

func recipeCommand() *cobra.Command {
	call := recipeCall{recipes: []json.RawMessage{}}
	cmd := &cobra.Command{
		Use:   "recipe CITY... --work DIR",
		Short: "Write the recipe of a converted city's pack",
		Long:  "Write DIR/MAPDL1-<City>/recette-<version>.json: the steps and controls of the city's pack.",
		Example: `  reprise recipe Tokyo NYC --work work --packs old-packs --dry-run
  reprise recipe Lyon --work work --new --game-version 2026.10.2.2a`,
		Args: needs("at least one CITY"),
		RunE: func(cmd *cobra.Command, args []string) error { return call.run(cmd.Context(), args) },
	}
	call.opts.Flags = optionFlags(cmd, options.Work, options.Packs, options.Redo, options.DryRun)
	call.opts.Flags.AddFlags(cmd.Flags(), options.OfRecipes...)
	require(cmd, options.Work)
	reword(cmd, options.Work, "the folder that convert wrote to")
	reword(cmd, options.DryRun, "print the steps and controls, and write nothing (also --a-blanc)")
	cmd.Flags().BoolVar(&call.asJSON, "json", false, "print the recipe itself in place of the lines")
	return cmd
}

func (c *recipeCall) run(ctx context.Context, names []string) error {
	written := 0
	c.opts.Say = c.say
	c.opts.Finished = func(built produce.City) {
		lines := block{"VILLE " + built.Name}
		switch {
		case built.Err != nil:
		case built.Skip != "":
			c.note(built.Name + " is not packed: " + built.Skip)
			lines.add("SKIPPED " + built.Skip)
		case built.Pack.Existed:
			lines.add("RECIPE "+built.Recipe.Path(), "NOTE it is up to date")
		default:
			written++
			lines.addRecipe(built.Recipe)
			lines.add(sizeLine(built.Pack.Posed))
		}
		if built.Recipe != nil {
			var data []byte
			data, built.Err = built.Recipe.JSON()
			c.recipes = append(c.recipes, data)
		}
		c.end(built.Name, lines, built.Err)
	}
	if err := produce.Recipes(ctx, names, c.opts); err != nil {
		return err
	}
	return c.finish(wrote(c.opts.Flags.On(options.DryRun))+cli.Count(written, "recipe", "recipes"), c.printRecipes(len(names)))
}

// printRecipes prints the recipe itself for one city, and a list for several.
func (c *recipeCall) printRecipes(cities int) error {
	if cities == 1 && len(c.recipes) == 1 {
		return printJSON(&c.console, c.recipes[0])
	}
	return printJSON(&c.console, struct {
		Format   int               `json:"format"`
		Recipes  []json.RawMessage `json:"recipes"`
		Failures []failure         `json:"failures"`
	}{jsonFormat, c.recipes, c.failures()})
}
