package recipe

import (
	"cmp"
	"context"
	"fmt"
	"path"
	"slices"
	"strings"

	"github.com/lifeplay-revival/reprise/internal/cli/hint"
	"github.com/lifeplay-revival/reprise/internal/pack"
	"github.com/lifeplay-revival/reprise/internal/pack/cook"
	"github.com/lifeplay-revival/reprise/internal/pack/cooked"
	"github.com/lifeplay-revival/reprise/internal/pack/mount"
	"github.com/lifeplay-revival/reprise/recipe/internal/schema"
)

// judge says whether the game, on that version of Unreal, can use cooked files as those of the recipe's pack.
func (r *Recipe) judge(facts cooked.Facts, engineVersion string) cooked.Verdict {
	return facts.Judge(cooked.Want{Pack: r.stored.Pack, City: r.City(), Engine: engineVersion})
}

// checkBase returns the facts of a base whose cooked files the recipe ships, unless the game can't use them.
func (r *Recipe) checkBase(ctx context.Context, base, sha256, engineVersion string) (cooked.Facts, error) {
	facts, err := cook.Facts(ctx, base, sha256)
	if err != nil {
		return facts, cmp.Or(ctx.Err(), error(damageError{hint.Wrap(err, getBaseAgain)}))
	}
	if err := r.judge(facts, engineVersion).Err(); err != nil {
		return facts, hint.Wrap(fmt.Errorf("the base %s: %w", base, err), "get a sound copy of it, or "+cook.Again(r.City()))
	}
	return facts, nil
}

// keepsCookedFiles reports whether the recipe's pack has the cooked files of its base.
func (r *Recipe) keepsCookedFiles() bool {
	editsOne := func(s schema.Step) bool {
		return slices.ContainsFunc(cookedParts(r.stored.Version), func(p pack.Part) bool { return strings.EqualFold(path.Ext(s.Target), p.Ext) })
	}
	return !r.NeedsEngine() && !slices.ContainsFunc(r.stored.Steps, editsOne)
}

// checkMount returns the facts of the cooked files in m, unless the game can't use them.
func (p *Packer) checkMount(ctx context.Context, r *Recipe, m *mount.Mount) (cooked.Facts, error) {
	facts, err := cooked.Read(ctx, m.ID, cooked.InMount(m))
	if err != nil {
		return facts, err
	}
	return facts, r.judge(facts, p.engineVersion(r)).Err()
}

// checkFinished gives the verdict on a pack that exists, which an earlier release may have made without one.
func (p *Packer) checkFinished(ctx context.Context, r *Recipe, made *Pack) error {
	facts, err := cook.Facts(ctx, made.Path, made.SHA256)
	if err != nil {
		return err
	}
	verdict := r.judge(facts, p.engineVersion(r))
	made.warn(verdict.Warnings...)
	if err := verdict.Err(); err != nil {
		return hint.Wrap(fmt.Errorf("%s: %w", made.Path, err), cook.Again(r.City()))
	}
	return nil
}
