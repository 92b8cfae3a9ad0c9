package recipe

import (
	"context"
	"fmt"
	"io"
	"slices"

	"github.com/lifeplay-revival/reprise/internal/cli/hint"
	"github.com/lifeplay-revival/reprise/internal/pack"
	"github.com/lifeplay-revival/reprise/internal/safefile"
	"github.com/lifeplay-revival/reprise/recipe/internal/mount"
	"github.com/lifeplay-revival/reprise/recipe/internal/schema"
)

// preflight runs the recipe in memory without its engine steps, and gathers every problem that this shows.
func (r *run) preflight(ctx context.Context) (*mount.Mount, []error) {
	problems := append(slices.Clone(r.problems), r.checkPlaceholder(), r.checkTarget())
	var m *mount.Mount
	var err error
	r.base, err = r.findBase(ctx)
	if err == nil {
		m, err = r.open(r.base, r.Unreal)
	}
	if err == nil {
		problems = append(problems, r.checkBaseSource(ctx))
		problems = append(problems, r.apply(ctx, m)...)
	} else {
		m = mount.New(r.stored.Pack)
		problems = append(problems, fmt.Errorf("%s: %w", schema.Monter, err))
	}
	problems = append(problems, r.checkPins(ctx)...)
	if r.needsEngine() && !r.hasCheckpoint() {
		problems = append(problems, r.checkEngine(ctx))
	}
	return m, slices.DeleteFunc(problems, func(err error) bool { return err == nil })
}

func (r *run) checkPlaceholder() error {
	if r.stored.Placeholder == "" || r.stored.AllowPlaceholder || r.AllowPlaceholder {
		return nil
	}
	return hint.Wrap(fmt.Errorf("the map is a placeholder (%s)", r.stored.Placeholder), "find the real one, or pass --allow-placeholder")
}

func (r *run) checkTarget() error {
	if r.Ready != nil || !safefile.Exists(r.packPath()) {
		return nil
	}
	return hint.Wrap(fmt.Errorf("%s exists, and is left as it is", r.packPath()), "choose another folder")
}

func (r *run) checkPins(ctx context.Context) []error {
	return r.problemsOfSteps(func(s schema.Step) error {
		file := safefile.Resolve(r.dir(), s.Source)
		if s.Source == "" || s.SHA256 == "" || r.unwritten[file] != nil {
			return nil
		}
		if sum, err := r.Hash(ctx, file); err == nil && sum == s.SHA256 {
			return nil
		}
		// Reading the file gives the error that says what is wrong with it.
		return r.content(s)(ctx, io.Discard)
	})
}

// checkBaseSource refuses to put the data of one source beside the cooked map of another.
func (r *run) checkBaseSource(ctx context.Context) error {
	if r.base == "" || slices.Contains(r.EngineSteps(), Classique) {
		return nil
	}
	base, err := pack.ReadTexts(ctx, r.base)
	if err != nil || !base.StatesOtherSource(r.Source().SHA256) {
		return err
	}
	return hint.Wrap(fmt.Errorf("%s was made from another zip than %s", r.base, r.Source().File), "add the steps classique and cuire, or delete the recipe and run produce")
}

// checkBaseCook lets a dry run find the faults of the cooked files that the pack would keep.
// A real run finds them in its one check of the new pack.
func (r *run) checkBaseCook(ctx context.Context) error {
	if r.needsEngine() {
		return nil
	}
	_, err := pack.Check(ctx, r.base, pack.CheckOptions{City: r.City(), Unreal: r.Unreal, SkipGeoJSON: true})
	return r.explainFault(err)
}

// checkEngine checks the command, and the legacy map that it will be given.
func (r *run) checkEngine(ctx context.Context) error {
	if err := r.Engine.Check(); err != nil {
		return fmt.Errorf("the city must be cooked, and %w", err)
	}
	_, err := r.findSource(ctx)
	return err
}
