package campaign

import (
	"bytes"
	"cmp"
	"context"
	"io"
	"maps"
	"os"

	"github.com/lifeplay-revival/reprise/internal/pack/mount"
	"github.com/lifeplay-revival/reprise/internal/safefile"
	"github.com/lifeplay-revival/reprise/recipe"
)

// buildRecipe returns the recipe of a city's plan: the edited one, or else a new one, which it saves.
func (f *Folder) buildRecipe(ctx context.Context, c *City) (*recipe.Recipe, recipe.Size, error) {
	plan, made := c.Plan.Pack, c.Record.Convert
	if plan.Edited {
		r, err := recipe.Load(c.Files.Recipe.Path)
		return r, recipe.Size{}, err
	}
	order := recipe.Order{
		Dir: c.Dir, Conversion: made.Conversion, SourcePath: cmp.Or(c.Found.Input, safefile.Resolve(c.Dir, made.Path)),
		Pack: plan.Name, Base: plan.Base, EngineSteps: plan.EngineSteps, Unreal: c.Wanted.EngineVersion, Bytes: c.Wanted.Bytes,
		Wording: recipe.Wording{Licence: c.Wanted.LicenceText, Paragraph: c.Wanted.InheritedText, ClassicLine: c.Wanted.ClassicLine},
	}
	if c.convertedInMemory {
		order.Unwritten = f.unwrittenFiles(c)
	}
	r, size, err := recipe.Build(ctx, order)
	if err != nil {
		return nil, size, err
	}
	return r, size, f.saveRecipe(c, r)
}

// unwrittenFiles makes again, from the map, the files that a dry run's conversion didn't write.
func (f *Folder) unwrittenFiles(c *City) map[string]mount.Content {
	made := c.Record.Convert
	return map[string]mount.Content{
		made.GeoJSON.Name: func(ctx context.Context, w io.Writer) error { return c.Found.WriteGeoJSON(ctx, w, made.Source) },
		made.Notice.Name: func(_ context.Context, w io.Writer) error {
			notice, err := made.RenderNotice(f.convertOptions(c).Template)
			if err == nil {
				_, err = w.Write(notice)
			}
			return err
		},
	}
}

// saveRecipe replaces the recipe on the disk. One that reprise didn't write is set aside first.
func (f *Folder) saveRecipe(c *City, r *recipe.Recipe) error {
	version, old := c.Wanted.Version, c.Files.Recipe
	data, err := r.JSON()
	if saved, _ := os.ReadFile(r.Path()); err != nil || bytes.Equal(saved, data) && c.Record.Recipes[version] == r.Digest() {
		return err
	}
	if old.Path != "" && old.Digest != c.Record.Recipes[version] && old.Digest != r.Digest() || old.Err != nil {
		err = f.setAside(old.Path)
	} else if old.Path != "" && f.writes {
		// Between the two writes below, a recipe that the record doesn't name would look edited.
		err = os.Remove(old.Path)
	}
	if err != nil || !f.writes {
		return err
	}
	c.Record.Recipes = maps.Clone(c.Record.Recipes)
	if c.Record.Recipes == nil {
		c.Record.Recipes = map[string]string{}
	}
	c.Record.Recipes[version] = r.Digest()
	if err := f.save(c); err != nil {
		return err
	}
	return r.Save()
}
