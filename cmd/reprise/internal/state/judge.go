package state

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"os"
	"path/filepath"
	"slices"
	"strings"

	"github.com/lifeplay-revival/reprise/convert"
	"github.com/lifeplay-revival/reprise/internal/pack"
	"github.com/lifeplay-revival/reprise/internal/pack/catalog"
	"github.com/lifeplay-revival/reprise/internal/safefile"
	"github.com/lifeplay-revival/reprise/recipe"
)

// Judge looks at a city's recipes and packs again, after a run has changed its Conversion or
// set its files aside. Several cities may be judged at once.
func (s *Store) Judge(ctx context.Context, c *City) { s.reader.judge(ctx, c) }

// judge goes through a city's own packs from the oldest, since each may be the base of the next, up to its target.
func (r *reader) judge(ctx context.Context, c *City) {
	c.Location, _ = convert.ReadLocation(c.Conversion.Dir, c.Conversion.Source.SHA256) // produce reports one that is damaged
	own := slices.DeleteFunc(slices.Clone(r.own.Of(c.Name)), func(p catalog.Pack) bool { return !safefile.IsFile(p.Path) })
	opts := r.options[c.settings.Recipe]
	target := cmp.Or(opts.Version, recipe.DefaultVersion)
	if len(own) > 0 && pack.CompareVersions(own[0].Version, target) > 0 {
		// The options were given for an older version than the folder has.
		target, opts = own[0].Version, recipe.BuildOptions{}
	}
	var bases, notes []string
	c.Newest = nil
	cookedFrom := ""
	for i, p := range slices.Backward(own) {
		if pack.CompareVersions(p.Version, target) >= 0 || i > 0 && own[i-1].Version == p.Version {
			continue
		}
		e := r.edition(ctx, c, recipe.BuildOptions{Version: p.Version, Bases: bases}, own)
		if e.Recipe != nil && e.Recipe.NeedsEngine() && (cookedFrom == "" || e.Recipe.EngineSteps() > 1) {
			cookedFrom = e.Recipe.Source().SHA256
		}
		switch c.Newest = e; {
		case len(e.PackChanges) > 0 || e.baseChanged:
			notes = append(notes, fmt.Sprintf("its %s pack is out of date, and is not used as a base", p.Version))
		case cookedFrom != "" && c.Conversion.Err == nil && cookedFrom != c.Conversion.Source.SHA256:
			notes = append(notes, fmt.Sprintf("its %s pack was cooked from another source, and is not used as a base", p.Version))
		default:
			bases = append(bases, e.Pack.Path)
		}
	}
	opts.Version, opts.Bases = target, bases
	if c.Target = r.edition(ctx, c, opts, own); c.Target.Pack.Path != "" {
		c.Newest = c.Target
	} else {
		c.Target.Notes = append(c.Target.Notes, notes...)
	}
}

// edition compares one version's recipe with its inputs, and its pack with that recipe.
func (r *reader) edition(ctx context.Context, c *City, opts recipe.BuildOptions, own []catalog.Pack) *Edition {
	e := &Edition{Version: opts.Version}
	var loadErr error
	e.Recipe, loadErr = c.loadRecipe(e.Version, pack.CompareVersions(e.Version, cmp.Or(c.settings.Recipe.Version, recipe.DefaultVersion)) < 0)
	opts.Previous, opts.Hash, opts.KeepCompressed = e.Recipe, r.Hashes.Hash, r.KeepCompressed
	e.Builder = r.builders[strings.Join(c.settings.Packs, "\x00")].With(opts)
	e.Choice, e.ChoiceErr = e.Builder.Choose(ctx, c.Name)
	e.Err = loadErr

	own = slices.DeleteFunc(slices.Clone(own), func(p catalog.Pack) bool { return pack.CompareVersions(p.Version, e.Version) != 0 })
	if len(own) > 0 {
		e.Choice.Skip = ""
	} else if e.Choice.Released != "" {
		e.Choice.Skip, e.ChoiceErr = "it has a pack of this version, "+e.Choice.Released, nil
	}
	if e.Recipe != nil && e.Choice.Skip == "" && r.Produced {
		r.compareRecipe(ctx, c, e)
		r.comparePack(ctx, c, e, opts.EngineVersion, own)
	}
	if e.Pack.Path == "" && len(own) > 0 {
		e.Pack.Path = own[0].Path
		e.Pack.SHA256, _ = r.Hashes.Hash(ctx, e.Pack.Path) // it isn't Done, with a hash or without
		if info, err := os.Stat(e.Pack.Path); err == nil {
			e.Pack.Bytes = info.Size()
		}
	}
	return e
}

// loadRecipe also looks under the city's other spellings for the recipe of an earlier version.
func (c *City) loadRecipe(version string, earlier bool) (*recipe.Recipe, error) {
	folders := []string{c.Conversion.Dir}
	if earlier {
		folders = append(folders, c.folders...)
	}
	for _, dir := range folders {
		if path := recipe.PathFor(dir, version); dir != "" && safefile.Exists(path) {
			saved, err := recipe.Load(path)
			if err != nil {
				return nil, err
			}
			return saved, nil
		}
	}
	return nil, nil
}

func (r *reader) compareRecipe(ctx context.Context, c *City, e *Edition) {
	if c.Conversion.GeoJSON.SHA256 == "" {
		return // it is compared once there is a conversion
	}
	ignored, err := e.Builder.Compare(ctx, e.Recipe, c.Conversion, e.Choice)
	if changed, ok := errors.AsType[*recipe.OutOfDateError](err); ok {
		e.RecipeChanges, e.baseChanged, err = changed.Reasons, changed.BaseChanged, nil
	}
	if e.Err = err; len(ignored) > 0 && e.RecipeChanges == nil {
		e.Notes = append(e.Notes, "its recipe was edited by hand and is run as it stands, although "+strings.Join(ignored, ", and "))
	}
}

func (r *reader) comparePack(ctx context.Context, c *City, e *Edition, engineVersion string, own []catalog.Pack) {
	if len(own) == 0 {
		return
	}
	packer, err := recipe.NewPacker(recipe.PackOptions{
		Dir: r.PacksDir(), Packs: c.settings.Packs, DryRun: true, EngineVersion: engineVersion, Hash: r.Hashes.Hash,
	})
	if err == nil {
		e.Pack, err = packer.Compare(ctx, e.Recipe)
	}
	if changed, ok := errors.AsType[*recipe.OutOfDateError](err); ok {
		e.PackChanges = changed.Reasons
	} else if !errors.Is(err, recipe.ErrNotPacked) {
		e.Err = cmp.Or(e.Err, err)
	}
	// The index takes the first of a version's packs, so none may come before the recipe's.
	for _, p := range own {
		if filepath.Base(p.Path) == filepath.Base(e.Pack.Path) || e.Err != nil {
			break
		}
		e.Superseded = append(e.Superseded, p.Path)
		e.PackChanges = append(e.PackChanges, "its recipe no longer makes "+filepath.Base(p.Path))
	}
	e.Done = err == nil && e.Err == nil && c.Conversion.Err == nil && len(e.RecipeChanges)+len(e.PackChanges) == 0
}

// changes returns all that makes a city's conversion, and an edition made from it, out of date.
func (c *City) changes(e *Edition) []string {
	var reasons []string
	if changed, ok := errors.AsType[*convert.OutOfDateError](c.Conversion.Err); ok {
		reasons = changed.Reasons
	}
	return slices.Concat(reasons, e.RecipeChanges, e.PackChanges)
}
