package recipe

import (
	"cmp"
	"context"
	"fmt"
	"path/filepath"
	"slices"

	"github.com/lifeplay-revival/reprise/convert"
	"github.com/lifeplay-revival/reprise/internal/pack"
	"github.com/lifeplay-revival/reprise/internal/safefile"
	"github.com/lifeplay-revival/reprise/odbl"
	"github.com/lifeplay-revival/reprise/recipe/internal/schema"
)

// Compare returns an *OutOfDateError if a saved recipe is not what its city, its base and
// the options give now. One that was edited by hand is out of date only if a file that it pins
// has changed; ignored then lists the other changes, which running it will not take in.
func (b *Builder) Compare(ctx context.Context, r *Recipe, city convert.City, choice Choice) (ignored []string, err error) {
	_, unedited := r.record.build(r.digest())
	unedited = unedited || len(r.record.Builds) == 0
	reasons, base := b.dataChanges(ctx, r, city), b.basePinChange(ctx, r, choice)
	if path := r.basePath(choice); r.shipsOtherMap(ctx, path, r.Source().SHA256) {
		base = append(base, r.otherSourceReason())
	} else if r.Source().SHA256 != city.Source.SHA256 && r.shipsOtherMap(ctx, path, city.Source.SHA256) {
		reasons = append(reasons, r.otherSourceReason())
	}
	options := b.optionChanges(ctx, r, city, choice)
	otherBase, newer := r.baseChange(choice)
	switch {
	case !unedited:
		ignored = slices.Concat(options, otherBase)
	case newer:
		reasons, base = append(reasons, options...), append(base, otherBase...)
	default:
		reasons = slices.Concat(reasons, options, otherBase)
	}
	reasons = append(reasons, base...)
	if ctx.Err() == nil && len(reasons) > 0 {
		return ignored, &OutOfDateError{r.path, reasons, len(base) > 0}
	}
	return ignored, ctx.Err()
}

func (b *Builder) dataChanges(ctx context.Context, r *Recipe, city convert.City) (reasons []string) {
	if len(r.problems) == 0 && r.Source().SHA256 != city.Source.SHA256 {
		return []string{"its recipe is for another source than the " + city.Source.File + " that is converted"}
	}
	// After a dry run, only the conversion knows what its files would hold.
	converted := map[string]string{filepath.Clean(city.GeoJSON.Path): city.GeoJSON.SHA256, filepath.Clean(city.Notice.Path): city.Notice.SHA256}
	for _, s := range r.stored.Steps {
		if s.Source == "" || s.SHA256 == "" {
			continue
		}
		path := safefile.Resolve(r.dir(), s.Source)
		sum, known := converted[path]
		if !known {
			sum, _ = hashFunc(b.opts.Hash).of(ctx, path) // one that can't be read is no longer the pinned file
		}
		if sum != s.SHA256 {
			reasons = append(reasons, filepath.Base(path)+" has changed since its recipe pinned it")
		}
	}
	return reasons
}

// basePinChange passes over a base that is gone: a finished pack doesn't need it, and an unfinished one says so.
func (b *Builder) basePinChange(ctx context.Context, r *Recipe, choice Choice) []string {
	monter, _ := r.stored.Step(schema.Monter)
	if sum, err := hashFunc(b.opts.Hash).of(ctx, r.basePath(choice)); err != nil || sum == monter.SHA256 {
		return nil
	}
	return []string{"its base " + monter.Base + " has changed since its recipe pinned it"}
}

// basePath returns where the recipe's base is, or was last seen.
func (r *Recipe) basePath(choice Choice) string {
	monter, _ := r.stored.Step(schema.Monter)
	if filepath.Base(choice.Base) == monter.Base {
		return choice.Base
	}
	return safefile.Resolve(r.dir(), monter.Hint)
}

// keptWording adds to the recipe's wording what it leaves as its base has it, if that is needed.
// The recipe's pack says the same, where the base is gone.
func (b *Builder) keptWording(ctx context.Context, r *Recipe, city convert.City, choice Choice) wording {
	w, o := r.wording(), b.opts
	if (w.licence != "" || o.LicenceText == "") && (w.inherited != "" || o.InheritedText == "") {
		return w
	}
	last, _ := r.record.lastPack(func(packRecord) bool { return true })
	for _, path := range []string{r.basePath(choice), b.finished(city.Name).Path, safefile.Resolve(r.dir(), last.Path), choice.Released} {
		kept, err := readTexts(ctx, path)
		if err != nil {
			continue
		}
		paragraph := cmp.Or(b.inheritedParagraph(ctx, kept, city), kept.Credits)
		if sameWords(paragraph, o.InheritedText) {
			paragraph = o.InheritedText // Build would leave it alone
		}
		return wording{cmp.Or(w.licence, kept.licence), cmp.Or(w.inherited, paragraph), w.classic}
	}
	return w
}

// optionChanges compares the options that are given with the recipe. What can't be known counts as no change.
func (b *Builder) optionChanges(ctx context.Context, r *Recipe, city convert.City, choice Choice) (reasons []string) {
	o, was := b.opts, b.keptWording(ctx, r, city, choice)
	differs := func(was, now string) bool {
		return was != "" && now != "" && crlfText(was) != crlfText(now) && (!sameWords(was, odbl.InheritedMap) || !sameWords(was, now))
	}
	game := o.ForGame
	if r.Base() == "" {
		game = cmp.Or(game, o.GameVersion)
	}
	// Controls may have been edited, so only a record tells of the range that was given.
	otherBytes := len(r.record.Builds) > 0 && o.Bytes != [2]int64{} && o.Bytes != cmp.Or(r.built().Bytes, defaultBytes)
	for _, option := range []struct {
		name    string
		changed bool
	}{
		{"range of bytes", otherBytes},
		{"classic line", r.addsClassicMap() && differs(cmp.Or(was.classic, odbl.ClassicLine), o.ClassicLine)},
		{"inherited-map text", differs(was.inherited, o.InheritedText)},
		{"licence text", differs(was.licence, o.LicenceText)},
		{"build of the game", game != "" && game != r.stored.GameVersion},
		{"engine version", o.EngineVersion != "" && !sameEngine(r.engineVersion(b.finished(city.Name).Path), o.EngineVersion)},
	} {
		if option.changed {
			reasons = append(reasons, "its recipe was built for another "+option.name)
		}
	}
	return reasons
}

// baseChange tells of a newer base, and of any other one while the recipe's own is gone and still needed.
func (r *Recipe) baseChange(choice Choice) (reasons []string, newer bool) {
	now := filepath.Base(choice.Base)
	if choice.Base == "" || now == r.Base() {
		return nil, false
	}
	was := r.stored.Base()
	name, _ := pack.ParseName(now)
	monter, _ := r.stored.Step(schema.Monter)
	_, finished := r.record.lastPack(func(e packRecord) bool { return safefile.IsFile(safefile.Resolve(r.dir(), e.Path)) })
	stranded := len(r.record.Builds) > 0 && !finished && !safefile.IsFile(safefile.Resolve(r.dir(), monter.Hint))
	if newer = pack.CompareVersions(name.Version, was.Version) >= 0; newer || stranded {
		reasons = []string{fmt.Sprintf("its base is now %s, not %s", now, cmp.Or(r.Base(), "none"))}
	}
	return reasons, newer
}
