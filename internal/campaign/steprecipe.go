package campaign

import (
	"bytes"
	"cmp"
	"context"
	"io"
	"os"
	"path/filepath"

	"github.com/lifeplay-revival/reprise/internal/safefile"
	"github.com/lifeplay-revival/reprise/recipe"
)

// buildRecipe returns the recipe of a city's plan: the edited one, or else a new one, which it saves.
func (f *Folder) buildRecipe(ctx context.Context, c *City) (*recipe.Recipe, recipe.Size, error) {
	plan, conversion := c.Plan.Pack, c.Record.Convert
	if plan.Edited {
		r, err := recipe.Load(c.Files.Recipe.Path)
		if err == nil {
			r.UseUnwritten(f.unwrittenFiles(c))
		}
		return r, recipe.Size{}, err
	}
	r, size, err := recipe.Build(ctx, recipe.Order{
		Dir: c.Dir, Conversion: conversion.Conversion, Unwritten: f.unwrittenFiles(c), SourcePath: cmp.Or(c.Found.Input, safefile.Resolve(c.Dir, conversion.Path)),
		Pack: plan.Name, Base: plan.Base, EngineSteps: plan.EngineSteps, Unreal: c.Wanted.EngineVersion, Bytes: c.Wanted.Bytes,
		Wording: recipe.Wording{Licence: c.Wanted.LicenceText, Paragraph: c.Wanted.InheritedText, ClassicLine: c.Wanted.ClassicLine},
	})
	if err != nil {
		return nil, size, err
	}
	return r, size, f.saveRecipe(c, r)
}

// unwrittenFiles makes again, from the map, the files that a dry run's conversion didn't write. It returns them by path.
func (f *Folder) unwrittenFiles(c *City) map[string]recipe.Content {
	if !c.convertedInMemory {
		return nil
	}
	conversion := c.Record.Convert
	return map[string]recipe.Content{
		conversion.GeoJSON.Path(c.Dir): func(ctx context.Context, w io.Writer) error { return c.Found.WriteGeoJSON(ctx, w, conversion.Source) },
		conversion.Notice.Path(c.Dir): func(_ context.Context, w io.Writer) error {
			notice, err := conversion.RenderNotice(f.convertOptions(c).Template)
			if err == nil {
				_, err = w.Write(notice)
			}
			return err
		},
	}
}

// saveRecipe replaces the recipe on the disk.
func (f *Folder) saveRecipe(c *City, r *recipe.Recipe) error {
	data, err := r.JSON()
	if err != nil {
		return err
	}
	saved, _ := os.ReadFile(r.Path())
	if bytes.Equal(saved, data) && c.Record.Recipes[c.Wanted.Version] == r.Digest() {
		return nil
	}
	// The old recipe goes first and the new one last, since one that differs from the record would look edited after a kill.
	if err := f.removeRecipe(c, r.Digest()); err != nil || !f.writes {
		return err
	}
	if c.Record.Recipes == nil {
		c.Record.Recipes = map[string]string{}
	}
	c.Record.Recipes[c.Wanted.Version] = r.Digest()
	if err := f.save(c); err != nil {
		return err
	}
	return r.Save()
}

// removeRecipe deletes the recipe of the wanted version if reprise could build it again, and otherwise sets it aside.
func (f *Folder) removeRecipe(c *City, newDigest string) error {
	old := f.readRecipe(c) // Someone may have edited it since the night began.
	isOurs := old.Err == nil && (old.Digest == c.Record.Recipes[c.Wanted.Version] || old.Digest == newDigest)
	switch {
	case old.Path == "":
		return nil
	case !isOurs:
		f.tell(Note{City: c.Name, Warning: true, Text: "its recipe is replaced, and any edit that you made to " + filepath.Base(old.Path) + " is kept in " + ArchiveFolder})
		return f.setAside(old.Path)
	case f.writes:
		return safefile.Explain(os.Remove(old.Path))
	}
	return nil
}
