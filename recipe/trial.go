package recipe

import (
	"context"
	"fmt"
	"io"
	"slices"

	"github.com/lifeplay-revival/reprise/internal/cli/hint"
	"github.com/lifeplay-revival/reprise/internal/pack/cooked"
	"github.com/lifeplay-revival/reprise/internal/pack/mount"
	"github.com/lifeplay-revival/reprise/internal/safefile"
	"github.com/lifeplay-revival/reprise/recipe/internal/schema"
)

// A trial is a recipe run in memory, without its engine steps.
type trial struct {
	*mount.Mount
	base     string
	packHash string       // of the pack that a cooked one will replace, if any
	facts    cooked.Facts // of the base, if the recipe keeps its cooked files
	problems []error
}

// try gathers every problem that can be known without the engine. Close the trial.
func (p *Packer) try(ctx context.Context, r *Recipe) *trial {
	t := &trial{problems: slices.Clone(r.problems)}
	t.add(r.checkPlaceholder(p.opts.AllowPlaceholder))
	if r.NeedsEngine() {
		t.packHash, _ = p.hash.of(ctx, p.pathOf(r))
		if _, _, kept := p.keptCook(r, t.packHash); !kept {
			t.add(p.checkEngine(ctx, r))
		}
	}
	stale := make(chan []error, 1) // hashed while the base is
	go func() { stale <- r.checkSources(ctx, p.hash) }()
	var err error
	t.base, err = r.findBase(ctx, p.opts.Packs, p.hash)
	if err == nil {
		t.Mount, err = r.open(t.base, p.engineVersion(r), r.NeedsEngine())
	}
	if err == nil {
		t.add(r.apply(ctx, t.Mount)...)
	} else {
		t.Mount = mount.New(r.stored.Pack)
		t.add(fmt.Errorf("%s: %w", schema.Monter, err))
		t.add(r.checkTargets(t.Mount)...)
	}
	t.add(<-stale...)
	if len(t.problems) == 0 {
		t.add(r.checkData(ctx, t.Mount))
	}
	if len(t.problems) == 0 && r.keepsCookedFiles() {
		monter, _ := r.stored.Step(schema.Monter)
		t.facts, err = r.checkBase(ctx, t.base, monter.SHA256, p.engineVersion(r))
		t.add(err)
	}
	return t
}

func (r *Recipe) checkSources(ctx context.Context, hash hashFunc) []error {
	return r.eachStep(func(s schema.Step) error {
		if s.Source == "" || s.SHA256 == "" {
			return nil
		}
		if sum, err := hash.of(ctx, safefile.Resolve(r.dir(), s.Source)); err == nil && sum == s.SHA256 {
			return nil
		}
		return r.content(s)(ctx, io.Discard) // to say what is wrong
	})
}

// checkData makes sure that the pack will pass Check. The data of a recipe that is as it was
// built has been counted by its conversion, so only an edited one's is read back.
func (r *Recipe) checkData(ctx context.Context, m *mount.Mount) error {
	provenance, err := shippedData(ctx, m, r.stored.Version, true)
	if err == nil && provenance != nil && !provenance.Uncounted && r.Edited() {
		_, err = readData(ctx, provenance)
	}
	return err
}

// checkTargets is what can still be checked of the steps when the pack doesn't open.
func (r *Recipe) checkTargets(m *mount.Mount) []error {
	return r.eachStep(func(s schema.Step) (err error) {
		if s.Target != "" {
			_, err = m.Resolve(s.Target)
		}
		return err
	})
}

func (t *trial) add(problems ...error) {
	for _, problem := range problems {
		if problem != nil {
			t.problems = append(t.problems, problem)
		}
	}
}

func (r *Recipe) checkPlaceholder(allowed bool) error {
	if r.stored.Placeholder == "" || r.stored.AllowPlaceholder || allowed {
		return nil
	}
	return hint.Wrap(fmt.Errorf("the map is a placeholder (%s)", r.stored.Placeholder),
		"find the real one, or pass --allow-placeholder")
}

// checkEngine checks the command, and the legacy map that it will be given.
func (p *Packer) checkEngine(ctx context.Context, r *Recipe) error {
	if err := p.CheckEngine(); err != nil {
		return err
	}
	_, err := r.findSource(ctx)
	return err
}

// preflight checks the controls as far as the engine leaves them to be known, and returns the trial's size.
func (t *trial) preflight(ctx context.Context, r *Recipe) int64 {
	if len(t.problems) > 0 {
		return 0
	}
	size, err := t.Measure(ctx)
	t.add(err)
	if err == nil && (!r.NeedsEngine() || r.stored.WithoutEngine) {
		t.add(hint.Wrap(r.checkBytes(size), editControls))
	}
	if !r.NeedsEngine() {
		t.add(hint.Wrap(r.checkFiles(t.Installed()), editControls))
	}
	return size
}

const editControls = `if that is right, edit "controles" in the recipe`

func (r *Recipe) checkFiles(files int) error {
	if want := r.stored.Controls.Files; files != want {
		return fmt.Errorf("the control fichiers installes wants %d, and the pack has %d", want, files)
	}
	return nil
}

func (r *Recipe) checkBytes(size int64) error {
	if limits := r.stored.Controls.Bytes; size < limits[0] || size > limits[1] {
		return fmt.Errorf("the control octets wants %d to %d, and the pack has %d", limits[0], limits[1], size)
	}
	return nil
}
