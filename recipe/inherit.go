package recipe

import (
	"cmp"
	"context"
	"path/filepath"
	"slices"

	"github.com/lifeplay-revival/reprise/internal/pack"
	"github.com/lifeplay-revival/reprise/internal/pack/catalog"
	"github.com/lifeplay-revival/reprise/internal/pack/mount"
	"github.com/lifeplay-revival/reprise/recipe/internal/edit"
	"github.com/lifeplay-revival/reprise/recipe/internal/schema"
)

// defaultBytes asks for the default range, whatever the previous recipe was given.
var defaultBytes = [2]int64{-1, -1}

// earlier returns the recipes that a new one continues, newest first. One that a later recipe
// passed over for an older base is left out: the later one has already taken what it wanted of it.
func (b *Builder) earlier() (recipes []*Recipe) {
	for _, r := range slices.Backward(append(slices.Clone(b.opts.Skipped), b.opts.Previous)) {
		if n := len(recipes); r != nil && (n == 0 || pack.CompareVersions(r.stored.Version, recipes[n-1].stored.Base().Version) <= 0) {
			recipes = append(recipes, r)
		}
	}
	return recipes
}

// inherit returns a Builder for one city, in which the options that are not set are as they were
// for its earlier recipes, or for its finished pack if that has lost its recipe.
func (b *Builder) inherit(ctx context.Context, city string) *Builder {
	own := *b
	o := &own.opts
	switch {
	case o.Bytes == defaultBytes:
		o.Bytes = [2]int64{}
	case o.Previous != nil:
		o.Bytes = cmp.Or(o.Bytes, o.Previous.built().Bytes)
	}
	if o.Previous == nil {
		own.inheritFromPack(ctx, city)
	} else if o.EngineVersion == "" {
		o.EngineVersion = o.Previous.engineVersion(b.finished(city).Path)
	}
	for _, r := range b.earlier() {
		o.AllowPlaceholder = o.AllowPlaceholder || r.stored.AllowPlaceholder
		if r.Base() == "" && len(r.problems) == 0 {
			o.New, o.GameVersion = true, cmp.Or(o.GameVersion, r.stored.GameVersion)
		}
		if r.stored.ChangesGame() {
			o.ForGame = cmp.Or(o.ForGame, r.stored.GameVersion)
		}
		o.EngineVersion = cmp.Or(o.EngineVersion, r.engineVersion(""))
		o.inheritWording(r.wording())
	}
	return &own
}

func (o *BuildOptions) inheritWording(was wording) {
	o.LicenceText = cmp.Or(o.LicenceText, was.licence)
	o.InheritedText = cmp.Or(o.InheritedText, was.inherited)
	o.ClassicLine = cmp.Or(o.ClassicLine, was.classic)
}

// finished returns the city's pack of this very version in Bases, or the zero Pack.
func (b *Builder) finished(city string) catalog.Pack {
	for _, p := range b.ownPacks(city) {
		if pack.CompareVersions(p.Version, b.opts.Version) == 0 {
			return p
		}
	}
	return catalog.Pack{}
}

func (b *Builder) inheritFromPack(ctx context.Context, city string) {
	o, finished := &b.opts, b.finished(city)
	made, err := readTexts(ctx, finished.Path)
	if err != nil {
		return // Packer.Compare says what is wrong with it
	}
	o.EngineVersion = cmp.Or(o.EngineVersion, unusualEngine(made.engineVersion))
	b.finishedSource = made.Statement().Source.SHA256
	was := b.readWording(ctx, made)
	if bases := b.olderPacks(city, o.Version); len(bases) == 0 {
		o.New, o.GameVersion = o.New || ownStart.MatchString(made.Credits), cmp.Or(o.GameVersion, finished.GameVersion)
	} else {
		o.ForGame = cmp.Or(o.ForGame, finished.GameVersion)
		if base, err := readTexts(ctx, bases[0].Path); err == nil && base.licence == made.licence {
			made.licence = ""
		}
	}
	was.licence = edit.WithLineEnds(made.licence, "\n")
	o.inheritWording(was)
}

// cookedOn reports whether what a new recipe continues ran both engine steps on that base.
func (b *Builder) cookedOn(city, base string) bool {
	both := func(r *Recipe) bool { return r.Base() == filepath.Base(base) && r.cooksSource() }
	return slices.ContainsFunc(b.earlier(), both) || b.opts.Previous == nil && hasOwnCook(b.finished(city).Path, base)
}

// hasOwnCook reports whether a pack has cooked files that a packer wrote and that its base lacks.
func hasOwnCook(path, basePath string) bool {
	made, err := mount.Open(path, pack.Name{}, mount.AnyEngine)
	if err != nil {
		return false
	}
	defer made.Close()
	base, err := mount.Open(basePath, pack.Name{}, mount.AnyEngine)
	if err != nil {
		return false
	}
	defer base.Close()
	// For another game they would differ after cuire alone.
	return made.GameVersion == base.GameVersion &&
		slices.ContainsFunc(cookedFiles(made), func(f *mount.Member) bool { return f.Rewritten() && !f.Same(base.Find(f.Name)) })
}

// cooksSource reports whether the cooked map of the recipe's pack comes from its own source, and not from its base.
func (r *Recipe) cooksSource() bool {
	return slices.Equal(r.stored.EngineSteps(), []string{schema.Classique, schema.Cuire})
}

// engineVersion returns the Unreal that the recipe was built for, or "" for the default. Without a
// record, it is that of its finished pack, if there is one at that path.
func (r *Recipe) engineVersion(finished string) string {
	if len(r.record.Builds) > 0 {
		return r.built().EngineVersion
	}
	if n := len(r.record.Packs); n > 0 {
		return unusualEngine(r.record.Packs[n-1].EngineVersion)
	}
	made, err := pack.Open(finished, "")
	if err != nil {
		return ""
	}
	defer made.Close()
	return unusualEngine(made.EngineVersion)
}

// unusualEngine returns version, or "" if that is the default.
func unusualEngine(version string) string {
	if sameEngine(version, "") {
		return ""
	}
	return version
}

func sameEngine(a, b string) bool {
	return pack.Manifest{EngineVersion: cmp.Or(a, pack.EngineVersion)}.Fits(cmp.Or(b, pack.EngineVersion), "") == nil
}
