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

	"github.com/lifeplay-revival/reprise/cmd/reprise/internal/options"
	"github.com/lifeplay-revival/reprise/cmd/reprise/internal/provenance"
	"github.com/lifeplay-revival/reprise/internal/pack"
	"github.com/lifeplay-revival/reprise/internal/pack/catalog"
	"github.com/lifeplay-revival/reprise/internal/pack/cook"
	"github.com/lifeplay-revival/reprise/internal/pack/cooked"
	"github.com/lifeplay-revival/reprise/internal/pack/mount"
	"github.com/lifeplay-revival/reprise/internal/safefile"
	"github.com/lifeplay-revival/reprise/recipe"
)

// readEditions goes through a city's versions from the oldest, since each may be the base of the next, up to its target.
func (r *reader) readEditions(ctx context.Context, c *City) {
	own := slices.DeleteFunc(slices.Clone(r.own.Of(c.Name)), func(p catalog.Pack) bool { return !safefile.IsFile(p.Path) })
	versions := r.versions(c, own)
	c.source, c.Newest, c.Editions = r.sourceHash(ctx, c), nil, nil
	var chain recipe.BuildOptions
	for i, version := range versions {
		chain.Version = version
		packs := slices.DeleteFunc(slices.Clone(own), func(p catalog.Pack) bool { return pack.CompareVersions(p.Version, version) != 0 })
		e := r.readEdition(ctx, c, chain, packs, i == len(versions)-1)
		c.Target, c.Editions = e, append(c.Editions, e)
		if e.Pack.Path != "" && pack.CompareVersions(version, c.publishedVersion()) >= 0 {
			c.Newest = e
		}
		if e.unfitAsBase() == "" {
			chain.Bases, chain.Skipped = append(chain.Bases, e.Pack.Path), nil
		} else if e.Recipe != nil {
			chain.Skipped = append(chain.Skipped, e.Recipe)
		}
	}
}

// versions returns, oldest first, those that the folder has made or published, and the one that is asked for unless that is older.
func (r *reader) versions(c *City, own []catalog.Pack) (versions []string) {
	for _, p := range own {
		versions = append(versions, p.Version)
	}
	if recipe.CheckVersion(c.publishedVersion()) == nil {
		versions = append(versions, c.publishedVersion())
	}
	for _, dir := range c.folders {
		files, _ := os.ReadDir(dir)
		for _, file := range files {
			_, version, _ := strings.Cut(strings.TrimSuffix(file.Name(), ".json"), "-")
			path := recipe.PathFor(dir, version)
			if !r.Produced || filepath.Base(path) != file.Name() || recipe.CheckVersion(version) != nil || slices.Contains(versions, version) {
				continue
			}
			if saved, err := recipe.Load(path); err == nil && saved.WasPacked() && saved.Pack().Version == version {
				versions = append(versions, version)
			}
		}
	}
	asked := c.Options.Version()
	if !slices.ContainsFunc(versions, func(v string) bool { return pack.CompareVersions(v, asked) >= 0 }) {
		versions = append(versions, asked)
	}
	slices.SortFunc(versions, pack.CompareVersions)
	return slices.CompactFunc(versions, func(a, b string) bool { return pack.CompareVersions(a, b) == 0 })
}

// sourceHash reads a source only if it has changed since its conversion.
func (r *reader) sourceHash(ctx context.Context, c *City) string {
	if !IsOutOfDate(c.Conversion.Err) || c.Planned.Input == "" {
		return c.Conversion.Source.SHA256
	}
	if c.Planned.InnerZip == "" && !provenance.IsLoose(c.Zip) {
		sum, _ := r.Hashes.Hash(ctx, c.Planned.Input) // one that can't be read is unknown
		return sum
	}
	digest := safefile.NewDigest()
	if c.Planned.CopySource(ctx, digest) != nil {
		return ""
	}
	return digest.Sum()
}

// readEdition compares one version's recipe with its inputs, and its packs with that recipe.
func (r *reader) readEdition(ctx context.Context, c *City, opts recipe.BuildOptions, own []catalog.Pack, isTarget bool) *Edition {
	e := &Edition{Version: opts.Version}
	e.Recipe, e.Err = c.loadRecipe(e.Version, isTarget)
	var wordingErr error
	if isTarget && !c.outrunsOptions(e.Version) {
		opts, wordingErr = r.buildOptions(ctx, c, opts)
	}
	if e.Recipe == nil && len(own) > 0 {
		opts.Bases = append(slices.Clip(opts.Bases), own[0].Path) // the pack itself tells its wording
	}
	e.wording = fmt.Sprint(opts.Version, opts.New, opts.GameVersion, opts.ForGame, opts.EngineVersion, opts.Bytes,
		opts.ClassicLine, opts.InheritedText, opts.LicenceText, opts.AllowPlaceholder)
	opts.Previous, opts.Hash, opts.KeepCompressed = e.Recipe, r.Hashes.Hash, r.KeepCompressed
	earlier := r.builders[packsKey(c.Options)]
	e.Builder = earlier.With(opts)
	e.Choice, e.ChoiceErr = e.Builder.Choose(ctx, c.Name)
	e.ChoiceErr = cmp.Or(earlier.lost, e.ChoiceErr, wordingErr)
	if len(own) > 0 {
		e.Choice.Skip = ""
	} else if e.Choice.Released != "" && r.Produced {
		e.Choice.Skip, e.ChoiceErr = "it has a pack of this version, "+e.Choice.Released, nil
	}
	if e.Choice.Skip != "" {
		return e
	}
	packOpts := PackOptions(c.Options)
	packOpts.Dir, packOpts.DryRun, packOpts.EngineVersion, packOpts.Hash = r.PacksDir(), true, opts.EngineVersion, r.Hashes.Hash
	packer, _ := recipe.NewPacker(packOpts) // a dry run's claims nothing
	if e.Recipe != nil {
		r.compareRecipe(ctx, c, e, len(own) == 0 && c.isPublished(e))
		r.comparePack(ctx, c, e, packer, own)
	}
	if e.Pack.Path == "" && len(own) > 0 {
		e.Pack.Path = own[0].Path
		e.Pack.SHA256, _ = r.Hashes.Hash(ctx, e.Pack.Path) // it isn't Done, with a hash or without
		if info, err := os.Stat(e.Pack.Path); err == nil {
			e.Pack.Bytes = info.Size()
		}
	}
	if isTarget && c.recook != recookAsked {
		c.recook = noRecook
		if c.recookVersion == e.Version && e.Pack.Path == "" {
			c.recook = recookBegun
		}
	}
	if isTarget && (!e.Done || c.recook != noRecook) {
		c.engineErr = packer.CheckEngine()
		c.chooseSteps(ctx, e)
	}
	return e
}

// outrunsOptions reports whether the city's options were given for an older version than that one.
func (c *City) outrunsOptions(version string) bool {
	return c.Options.Text(options.Version) != "" && pack.CompareVersions(version, c.Options.Version()) > 0
}

// chooseSteps has a new recipe cook the map itself if its base holds another, or if that is asked for.
func (c *City) chooseSteps(ctx context.Context, e *Edition) {
	if e.Choice.Base != "" && c.source != "" {
		stated, _ := mount.ReadStatement(ctx, e.Choice.Base) // a damaged base is reported when it is used
		e.otherSource = stated.OtherSource(c.source)
	}
	e.Choice.NeedsEngine = e.Choice.NeedsEngine || e.otherSource || c.recook != noRecook
	base, _ := pack.ParseName(filepath.Base(e.Choice.Base))
	onlyTheGame := pack.CompareVersions(base.Version, pack.ClassicVersion) >= 0 && base.GameVersion != e.Choice.Pack.GameVersion && !e.otherSource
	switch {
	case e.Choice.NeedsEngine && onlyTheGame:
		e.newSteps = 1
	case e.Choice.NeedsEngine:
		e.newSteps = 2
	}
}

// loadRecipe also looks under the city's other spellings for the recipe of an earlier version.
func (c *City) loadRecipe(version string, isTarget bool) (*recipe.Recipe, error) {
	folders := []string{c.Conversion.Dir}
	if !isTarget {
		folders = append(folders, c.folders...)
	}
	for _, dir := range folders {
		if path := recipe.PathFor(dir, version); dir != "" && safefile.Exists(path) {
			return recipe.Load(path)
		}
	}
	return nil, nil
}

func (r *reader) compareRecipe(ctx context.Context, c *City, e *Edition, finished bool) {
	if c.Conversion.GeoJSON.SHA256 == "" {
		return // it is compared once there is a conversion
	}
	choice := e.Choice
	if finished && pack.CompareVersions(versionOf(choice.Base), versionOf(e.Recipe.Base())) < 0 {
		choice.Base = "" // a published pack doesn't need its base any more
	}
	ignored, err := e.Builder.Compare(ctx, e.Recipe, c.Conversion, choice)
	changed, ok := errors.AsType[*recipe.OutOfDateError](err)
	if ok {
		e.RecipeChanges, err = changed.Reasons, nil
	}
	e.Err = err
	// A copy of a stale base in --packs is judged by what it states.
	switch base := c.baseOf(e); {
	case base != nil && base.stale != "" && !e.hasItsBase():
		e.stale = fmt.Sprintf("its base, the %s pack, is out of date (%s)", base.Version, base.stale)
		e.RecipeChanges = append(e.RecipeChanges, e.stale)
	case ok && changed.BaseChanged:
		e.stale = "the pack that it was made from is replaced"
	case e.Recipe.NeedsEngine() && e.Recipe.Source().SHA256 != cmp.Or(c.source, c.Conversion.Source.SHA256):
		e.stale = "it was cooked from another source"
	}
	if len(ignored) > 0 && e.RecipeChanges == nil {
		e.Notes = append(e.Notes, "its recipe was edited by hand and is run as it stands, although "+strings.Join(ignored, ", and "))
	}
}

func (r *reader) comparePack(ctx context.Context, c *City, e *Edition, packer *recipe.Packer, own []catalog.Pack) {
	var err error
	e.Pack, err = packer.Compare(ctx, e.Recipe)
	if errors.As(err, new(*cooked.Error)) {
		e.unusable, err = err, nil
	}
	if err == nil {
		facts, _ := cook.Facts(ctx, e.Pack.Path, e.Pack.SHA256) // Compare has just had them
		e.Cooked = facts.Judge(cooked.Want{Pack: e.Recipe.Pack().ID, City: e.Recipe.City()})
	}
	if pending, ok := errors.AsType[*cook.Pending](err); ok {
		e.stepsLeft, e.lastSHA256 = pending.Steps, pending.LastSHA256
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
	e.Done = cmp.Or(err, e.Err, e.unusable) == nil && c.Conversion.Err == nil && len(e.RecipeChanges)+len(e.PackChanges) == 0
}

// unfitAsBase says why an edition's pack can be no base, or returns "".
func (e *Edition) unfitAsBase() string {
	if e.stale == "" && e.Pack.Path == "" {
		return "it is missing"
	}
	return cmp.Or(e.stale, strings.Join(e.PackChanges, ", and "))
}

// hasItsBase reports whether a new recipe would start from the same base as the saved one.
func (e *Edition) hasItsBase() bool {
	return e.Recipe.Base() == "" && e.Choice.Base == "" || e.Recipe.Base() == filepath.Base(e.Choice.Base)
}

// baseOf returns the edition of this folder that e's recipe starts from, or nil.
func (c *City) baseOf(e *Edition) *Edition {
	for _, earlier := range c.Editions {
		if earlier != e && e.Recipe != nil && earlier.Recipe != nil && earlier.Recipe.Pack().String() == e.Recipe.Base() {
			return earlier
		}
	}
	return nil
}

func versionOf(packPath string) string {
	name, _ := pack.ParseName(filepath.Base(packPath))
	return name.Version
}
