package recipe

import (
	"cmp"
	"context"
	"fmt"
	"slices"

	"github.com/lifeplay-revival/reprise/internal/cli/hint"
	"github.com/lifeplay-revival/reprise/internal/pack/mount"
	"github.com/lifeplay-revival/reprise/recipe/internal/schema"
)

const oldMapWarning = "its source has changed and nothing was cooked, so its cooked map may be the old one; --recook cooks it"

// shipsOtherMap reports whether the recipe would keep the cooked map of a base that states another source than that one.
func (r *Recipe) shipsOtherMap(ctx context.Context, base, sha256 string) bool {
	if r.Base() == "" || r.cooksSource() {
		return false
	}
	stated, err := mount.ReadStatement(ctx, base) // one that can't be read fails when it is needed
	return err == nil && stated.OtherSource(sha256)
}

func (r *Recipe) otherSourceReason() string {
	return "its base " + r.Base() + " was made from another source"
}

// checkBaseSource refuses a recipe that would put its data beside the cooked map of another source.
func (p *Packer) checkBaseSource(ctx context.Context, r *Recipe) error {
	monter, _ := r.stored.Step(schema.Monter)
	for _, path := range r.basePlaces(p.opts.Packs) {
		if len(r.problems) > 0 || !r.shipsOtherMap(ctx, path, r.Source().SHA256) {
			continue
		}
		if sum, _ := p.hash.of(ctx, path); sum == monter.SHA256 {
			return hint.Wrap(outOfDate(r.path, r.otherSourceReason()), "run produce with --redo, which cooks the city from its new source")
		}
	}
	return nil
}

// addEngineSteps adds both steps to a choice that needs the engine, unless only the game's build has changed.
func (b *Builder) addEngineSteps(r *Recipe, choice Choice, stated mount.Statement) error {
	source := r.Source()
	switch other := stated.OtherSource(source.SHA256); {
	case other && !choice.NeedsEngine:
		return hint.Wrap(fmt.Errorf("%s: it credits a source with SHA-256 %s, but %s was converted, with SHA-256 %s", choice.Base, stated.Hashes[0], source.File, source.SHA256),
			"convert the zip that this pack was made from, or cook the city again with produce --recook")
	case !choice.NeedsEngine:
		return nil
	case other, !r.stored.ChangesGame(), schema.NeedsEngine(r.stored.Base().Version), b.cookedOn(r.City(), choice.Base),
		len(stated.Hashes) == 0 && b.formerSource(r, func(e *Recipe) bool { return e.Base() == r.Base() }) != "":
		r.addStep(schema.Step{Name: schema.Classique})
	}
	r.addStep(schema.Step{Name: schema.Cuire})
	return nil
}

// formerSource returns the source that the newest earlier recipe with the same base took its cooked map
// to be from, or "" if that is r's own.
func (b *Builder) formerSource(r *Recipe, sameBase func(*Recipe) bool) string {
	earlier := b.earlier()
	at := slices.IndexFunc(earlier, sameBase)
	if at < 0 {
		return ""
	}
	if was := cmp.Or(earlier[at].built().MapSource, earlier[at].Source().SHA256); was != r.Source().SHA256 {
		return was
	}
	return ""
}

// mapSource returns the other source that the cooked map of a new recipe's pack may be from, or "".
func (b *Builder) mapSource(r *Recipe, stated mount.Statement) string {
	pin := r.stored.Steps[0].SHA256
	switch {
	case r.cooksSource():
		return ""
	case len(stated.Hashes) == 0 && b.finishedSource != "" && b.finishedSource != r.Source().SHA256:
		return b.finishedSource
	case len(stated.Hashes) == 0:
		return b.formerSource(r, func(e *Recipe) bool {
			monter, _ := e.stored.Step(schema.Monter)
			return monter.SHA256 == pin
		})
	}
	// A base that was made here with the warning states a source that it may not have been cooked from.
	record, _ := readRecord(r.dir(), r.stored.Base().Version)
	if entry, ok := record.lastPack(func(e packRecord) bool { return e.SHA256 == pin }); ok {
		built, _ := record.build(entry.Recipe)
		return built.MapSource
	}
	return ""
}

// warnings returns what the recipe's record has to say of its pack.
func (r *Recipe) warnings() []string {
	if r.built().MapSource == "" || r.cooksSource() {
		return nil
	}
	return []string{oldMapWarning}
}
