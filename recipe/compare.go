package recipe

import (
	"cmp"
	"context"
	"fmt"
	"path/filepath"
	"slices"
	"strings"

	"github.com/lifeplay-revival/reprise/convert"
	"github.com/lifeplay-revival/reprise/internal/pack"
	"github.com/lifeplay-revival/reprise/internal/safefile"
	"github.com/lifeplay-revival/reprise/odbl"
	"github.com/lifeplay-revival/reprise/recipe/internal/edit"
	"github.com/lifeplay-revival/reprise/recipe/internal/schema"
)

// Compare returns an *OutOfDateError if a saved recipe is not what its city, its base and
// the options give now. One that was edited by hand is out of date only if a file that it pins
// has changed; ignored then lists the other changes, which running it will not take in.
func (b *Builder) Compare(ctx context.Context, r *Recipe, city convert.City, choice Choice) (ignored []string, err error) {
	opts := b.given
	opts.Previous, opts.Skipped = r, nil
	b = b.With(opts)
	built, unedited := r.record.build(r.digest())
	if len(r.record.Builds) == 0 {
		built, unedited = b.inferBuild(r), true
	}
	reasons, base := b.dataChanges(ctx, r, city), b.basePinChange(ctx, r, choice)
	options := b.optionChanges(r, built)
	otherBase, newer := r.baseChange(built, choice)
	switch {
	case !unedited:
		ignored = slices.Concat(options, otherBase)
	case newer:
		reasons, base = append(reasons, options...), append(base, otherBase...)
	default:
		reasons = slices.Concat(reasons, options, otherBase)
	}
	if reasons = append(reasons, base...); ctx.Err() == nil && len(reasons) > 0 {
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
	path := safefile.Resolve(r.dir(), monter.Hint)
	if filepath.Base(choice.Base) == monter.Base {
		path = choice.Base
	}
	if sum, err := hashFunc(b.opts.Hash).of(ctx, path); err != nil || sum == monter.SHA256 {
		return nil
	}
	return []string{"its base " + monter.Base + " has changed since its recipe pinned it"}
}

// inferBuild stands in for the record of a recipe from before there were any. Its controls may
// have been edited, so they tell nothing of the range that was given.
func (b *Builder) inferBuild(r *Recipe) buildRecord {
	built := buildRecord{Base: r.Base(), Bytes: b.opts.Bytes}
	if slices.ContainsFunc(r.stored.Steps, func(s schema.Step) bool { return edit.Has(strings.Join(s.Lines, "\n"), b.opts.ClassicLine) }) {
		built.ClassicLine = b.opts.ClassicLine
	}
	return built
}

func (b *Builder) optionChanges(r *Recipe, built buildRecord) (reasons []string) {
	o := b.opts
	differs := func(was, now, byDefault string) bool { return cmp.Or(was, byDefault) != cmp.Or(now, byDefault) }
	_, classic := r.stored.Step(schema.Classique)
	game := o.ForGame
	if built.Base == "" {
		game = cmp.Or(game, o.GameVersion)
	}
	for _, option := range []struct {
		name    string
		changed bool
	}{
		{"range of bytes", built.Bytes != o.Bytes},
		{"classic line", classic && differs(built.ClassicLine, o.ClassicLine, odbl.ClassicLine)},
		{"inherited-map text", differs(built.InheritedText, o.InheritedText, odbl.InheritedMap)},
		{"licence text", differs(built.LicenceText, o.LicenceText, odbl.PackLicence)},
		{"build of the game", game != "" && game != r.stored.GameVersion},
		{"engine version", differs(built.EngineVersion, o.EngineVersion, pack.EngineVersion)},
	} {
		if option.changed {
			reasons = append(reasons, "its recipe was built for another "+option.name)
		}
	}
	return reasons
}

// baseChange tells of a newer base, and of any other one while the recipe's own is gone and still needed.
func (r *Recipe) baseChange(built buildRecord, choice Choice) (reasons []string, newer bool) {
	now := filepath.Base(choice.Base)
	if choice.Base == "" || now == built.Base || now == r.Base() {
		return nil, false
	}
	was, _ := pack.ParseName(built.Base)
	name, _ := pack.ParseName(now)
	monter, _ := r.stored.Step(schema.Monter)
	_, finished := r.record.lastPack(func(e packRecord) bool { return safefile.IsFile(safefile.Resolve(r.dir(), e.Path)) })
	stranded := len(r.record.Builds) > 0 && !finished && !safefile.IsFile(safefile.Resolve(r.dir(), monter.Hint))
	if newer = pack.CompareVersions(name.Version, was.Version) >= 0; newer || stranded {
		reasons = []string{fmt.Sprintf("its base is now %s, not %s", now, cmp.Or(built.Base, "none"))}
	}
	return reasons, newer
}
