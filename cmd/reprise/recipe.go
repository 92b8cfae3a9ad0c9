package main

import (
	"context"
	"encoding/json"
	"errors"

	"github.com/spf13/cobra"

	"github.com/lifeplay-revival/reprise/convert"
	"github.com/lifeplay-revival/reprise/internal/safefile"
	"github.com/lifeplay-revival/reprise/recipe"
)

type recipeCall struct {
	console
	opts    recipe.BuildOptions
	work    string
	dryRun  bool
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
	requiredFlag(cmd, &call.work, "work", "", "DIR", "the folder that convert wrote to")
	packsFlag(cmd, &call.opts.Packs, "earlier packs")
	buildFlags(cmd, &call.opts)
	dryRunFlag(cmd, &call.dryRun, "print the steps and controls, and write nothing")
	cmd.Flags().BoolVar(&call.asJSON, "json", false, "print the recipe itself in place of the lines")
	return cmd
}

func (c *recipeCall) run(ctx context.Context, names []string) error {
	cities, err := convert.Load(c.work)
	if err != nil {
		return err
	}
	for _, city := range cities {
		c.opts.Cities = append(c.opts.Cities, city.Name)
	}
	builder, err := recipe.NewBuilder(c.opts)
	if err != nil {
		return err
	}
	for _, note := range builder.Notes() {
		c.note(note)
	}
	for _, name := range names {
		city := convert.Pick(cities, name)
		lines := block{"VILLE " + city.Name}
		if city.Err == nil {
			city.Err = c.build(ctx, builder, city, &lines)
		}
		if ctx.Err() != nil {
			return ctx.Err()
		}
		c.end(city.Name, lines, city.Err)
	}
	return c.finish(wrote(c.dryRun)+count(len(c.recipes), "recipe", "recipes"), c.printRecipes(len(names)))
}

func (c *recipeCall) build(ctx context.Context, builder *recipe.Builder, city convert.City, lines *block) error {
	choice, err := builder.Choose(ctx, city.Name)
	if err != nil {
		return err
	}
	if choice.Skip != "" {
		c.note(city.Name + " is not packed: " + choice.Skip)
		lines.add("SKIPPED " + choice.Skip)
		return nil
	}
	if choice.Note != "" {
		c.note(city.Name + ": " + choice.Note)
	}
	r, size, err := builder.Build(ctx, city, choice)
	if err != nil {
		return err
	}
	if !c.dryRun {
		err = r.Save()
	} else if safefile.Exists(r.Path()) {
		c.note(r.Path() + " exists, and would be left as it is; pack --dry-run checks that one")
	}
	data, encodeErr := r.JSON()
	if err := errors.Join(err, encodeErr); err != nil {
		return err
	}
	c.recipes = append(c.recipes, data)
	lines.addRecipe(r)
	lines.add(sizeLine(size))
	return nil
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
