package produce

import (
	"cmp"
	"context"
	"errors"
	"fmt"

	"github.com/lifeplay-revival/reprise/cmd/reprise/internal/archive"
	"github.com/lifeplay-revival/reprise/cmd/reprise/internal/state"
	"github.com/lifeplay-revival/reprise/convert"
	"github.com/lifeplay-revival/reprise/internal/hint"
	"github.com/lifeplay-revival/reprise/internal/safefile"
	"github.com/lifeplay-revival/reprise/recipe"
)

// saveRecipe builds a city's recipe and saves it. The one that it replaces, if any, is first copied to the archive.
func saveRecipe(ctx context.Context, b *recipe.Builder, city convert.City, choice recipe.Choice, previous *recipe.Recipe,
	old *archive.Archive, dryRun bool,
) (*recipe.Recipe, recipe.Size, error) {
	r, size, err := b.Build(ctx, city, choice)
	if err == nil && previous != nil {
		remark := ""
		if previous.Edited() {
			remark = "which was edited by hand or is older than reprise's records"
		}
		err = old.Copy(previous.Path(), remark)
	}
	switch {
	case err != nil || dryRun:
	case previous != nil:
		err = r.Replace()
	default:
		err = r.Save()
	}
	if err != nil {
		return nil, size, err
	}
	return r, size, nil
}

// RecipesOptions configure Recipes.
type RecipesOptions struct {
	Work         string
	Packs        []string
	Build        state.RecipeOptions
	DryRun, Redo bool
	Say          func(string)
	Finished     func(Built)
}

// Built is the outcome of one city of Recipes.
type Built struct {
	Name    string
	Err     error
	Skip    string
	Recipe  *recipe.Recipe
	Size    recipe.Size
	Current bool // its recipe was up to date
}

// Recipes writes the recipes of converted cities.
func Recipes(ctx context.Context, names []string, opts RecipesOptions) error {
	cities, err := convert.Load(opts.Work)
	if err != nil {
		return err
	}
	build, err := opts.Build.BuildOptions()
	if err != nil {
		return err
	}
	build.Packs = opts.Packs
	for _, city := range cities {
		build.Cities = append(build.Cities, city.Name)
	}
	builder, err := recipe.NewBuilder(build)
	if err != nil {
		return err
	}
	for _, note := range builder.Notes() {
		opts.Say("note: " + note)
	}
	run := recipesRun{opts, builder, build, archive.New(archive.Options{Dir: opts.Work, DryRun: opts.DryRun, Say: opts.Say})}
	for _, name := range names {
		city := convert.Pick(cities, name)
		built := Built{Name: city.Name, Err: city.Err}
		if built.Err == nil {
			built.Err = run.city(ctx, city, &built)
		}
		if ctx.Err() != nil {
			return ctx.Err()
		}
		opts.Finished(built)
	}
	return nil
}

type recipesRun struct {
	RecipesOptions
	builder *recipe.Builder
	build   recipe.BuildOptions
	archive *archive.Archive
}

func (r recipesRun) city(ctx context.Context, city convert.City, built *Built) (err error) {
	if !r.DryRun {
		safefile.Sweep(city.Dir)
	}
	opts := r.build
	path := recipe.PathFor(city.Dir, cmp.Or(opts.Version, recipe.DefaultVersion))
	if exists := safefile.Exists(path); exists && r.DryRun && !r.Redo {
		r.Say("note: " + path + " exists, and would be left as it is; pack --dry-run checks that one")
	} else if exists {
		if opts.Previous, err = recipe.Load(path); err != nil {
			return err
		}
	}
	builder := r.builder.With(opts)
	choice, choiceErr := builder.Choose(ctx, city.Name)
	if built.Skip = choice.Skip; built.Skip != "" {
		return nil
	}
	if opts.Previous != nil {
		ignored, err := builder.Compare(ctx, opts.Previous, city, choice)
		switch {
		case err == nil && r.Redo:
			for _, change := range ignored {
				r.Say("note: " + path + " was edited by hand and stays as it is, although " + change)
			}
			built.Recipe, built.Current = opts.Previous, true
			return nil
		case err == nil:
			return hint.Wrap(fmt.Errorf("%s %w", path, recipe.ErrExists), "run it with pack")
		case !r.Redo || !errors.As(err, new(*recipe.OutOfDateError)):
			return err
		}
	}
	if choiceErr != nil {
		return choiceErr
	}
	if choice.Note != "" {
		r.Say("note: " + city.Name + ": " + choice.Note)
	}
	built.Recipe, built.Size, err = saveRecipe(ctx, builder, city, choice, opts.Previous, r.archive, r.DryRun)
	return err
}
