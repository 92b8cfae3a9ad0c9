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

// judge goes through a city's versions from the oldest, since each may be the base of the next, up to its target.
func (r *reader) judge(ctx context.Context, c *City) {
	own := slices.DeleteFunc(slices.Clone(r.own.Of(c.Name)), func(p catalog.Pack) bool { return !safefile.IsFile(p.Path) })
	opts, versions := r.options[c.settings.Recipe], r.madeVersions(c, own)
	target := cmp.Or(opts.Version, recipe.DefaultVersion)
	if n := len(versions); n > 0 && pack.CompareVersions(versions[n-1], target) > 0 {
		// The options were given for an older version than the folder has.
		target, opts = versions[n-1], wording{}
	}
	var chain recipe.BuildOptions
	var notes []string
	c.Newest, c.Editions = nil, nil
	for _, version := range versions {
		if pack.CompareVersions(version, target) >= 0 {
			break
		}
		e := r.edition(ctx, c, recipe.BuildOptions{Version: version, Bases: chain.Bases}, own, true)
		if c.Editions = append(c.Editions, e); e.Pack.Path != "" {
			c.Newest = e
		}
		if problem := c.noBase(e); problem == "" {
			chain.Bases, chain.Skipped, notes = append(chain.Bases, e.Pack.Path), nil, nil
		} else if notes = append(notes, fmt.Sprintf("its %s pack is not used as a base: %s", version, problem)); e.Recipe != nil {
			chain.Skipped = append(chain.Skipped, e.Recipe)
		}
	}
	opts.Version, opts.Bases, opts.Skipped = target, chain.Bases, chain.Skipped
	c.Target = r.edition(ctx, c, opts.BuildOptions, own, false)
	c.Target.ChoiceErr = cmp.Or(c.Target.ChoiceErr, opts.err)
	if c.Editions = append(c.Editions, c.Target); c.Target.Pack.Path != "" {
		c.Newest = c.Target
	} else {
		c.Target.Notes = append(c.Target.Notes, notes...)
	}
}

// madeVersions returns, oldest first, the versions that have a pack here, or had one and still have their recipe.
func (r *reader) madeVersions(c *City, own []catalog.Pack) (versions []string) {
	for _, p := range own {
		versions = append(versions, p.Version)
	}
	for _, dir := range c.folders {
		files, _ := os.ReadDir(dir)
		for _, file := range files {
			_, version, _ := strings.Cut(strings.TrimSuffix(file.Name(), ".json"), "-")
			path := recipe.PathFor(dir, version)
			if !r.Produced || filepath.Base(path) != file.Name() || slices.Contains(versions, version) {
				continue
			}
			if saved, err := recipe.Load(path); err == nil && saved.WasPacked() {
				versions = append(versions, version)
			}
		}
	}
	slices.SortFunc(versions, pack.CompareVersions)
	return slices.Compact(versions)
}

// noBase says why an earlier edition's pack can be no base, or returns "".
func (c *City) noBase(e *Edition) string {
	switch {
	case e.staleContent != "":
		return e.staleContent
	case e.Pack.Path == "":
		return "it is missing"
	}
	return strings.Join(e.PackChanges, ", and ")
}

// inheritStaleness marks an edition whose cooked files or base no longer follow the inputs, as all that is built on it then is.
func (c *City) inheritStaleness(e *Edition, baseChanged bool) {
	switch base := c.baseOf(e); {
	case base != nil && base.staleContent != "":
		e.staleContent = fmt.Sprintf("its base, the %s pack, is out of date (%s)", base.Version, base.staleContent)
		e.RecipeChanges = append(e.RecipeChanges, e.staleContent)
	case baseChanged:
		e.staleContent = "the pack that it was made from is replaced"
	case e.Recipe.NeedsEngine() && e.Recipe.Source().SHA256 != c.Conversion.Source.SHA256:
		e.staleContent = "it was cooked from another source"
	}
}

// baseOf returns the edition of this folder that e's recipe starts from, or nil.
func (c *City) baseOf(e *Edition) *Edition {
	for _, earlier := range c.Editions {
		if e.Recipe != nil && earlier.Recipe != nil && earlier.Recipe.Pack().String() == e.Recipe.Base() {
			return earlier
		}
	}
	return nil
}

// Cooked returns the editions that hold the target's cooked files, from the target back to the
// one that cooked them. It returns none if they were cooked elsewhere.
func (c *City) Cooked() (editions []*Edition) {
	for e := c.Target; e != nil && e.Recipe != nil && len(editions) <= len(c.Editions); e = c.baseOf(e) {
		if editions = append(editions, e); e.Recipe.NeedsEngine() {
			return editions
		}
	}
	return nil
}

// edition compares one version's recipe with its inputs, and its pack with that recipe.
func (r *reader) edition(ctx context.Context, c *City, opts recipe.BuildOptions, own []catalog.Pack, earlier bool) *Edition {
	e := &Edition{Version: opts.Version}
	var loadErr error
	e.Recipe, loadErr = c.loadRecipe(e.Version, earlier)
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
	changed, ok := errors.AsType[*recipe.OutOfDateError](err)
	if ok {
		e.RecipeChanges, err = changed.Reasons, nil
	}
	c.inheritStaleness(e, ok && changed.BaseChanged)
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
