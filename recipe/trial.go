package recipe

import (
	"context"
	"fmt"
	"io"
	"path/filepath"
	"slices"
	"strings"

	"github.com/lifeplay-revival/reprise/internal/hint"
	"github.com/lifeplay-revival/reprise/internal/pack/mount"
	"github.com/lifeplay-revival/reprise/internal/safefile"
	"github.com/lifeplay-revival/reprise/recipe/internal/schema"
)

// A trial is a recipe run in memory, without its engine steps.
type trial struct {
	*mount.Mount
	base     string
	problems []error
}

// try gathers every problem that can be known without the engine. Close the trial.
func (p *Packer) try(ctx context.Context, r *Recipe) *trial {
	t := &trial{problems: slices.Clone(r.problems)}
	t.add(r.checkPlaceholder(p.opts.AllowPlaceholder))
	if r.NeedsEngine() {
		t.add(p.checkEngine(ctx, r))
	}
	stale := make(chan []error, 1) // hashed while the base is
	go func() { stale <- r.checkSources(ctx) }()
	var err error
	if t.base, err = r.findBase(ctx, p.opts.Packs); err == nil {
		t.Mount, err = r.open(ctx, t.base)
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
		_, err := shippedData(ctx, t.Mount, r.stored.Version, true)
		t.add(err)
	}
	return t
}

func (r *Recipe) checkSources(ctx context.Context) []error {
	return r.eachStep(func(s schema.Step) error {
		if s.Source == "" || s.SHA256 == "" {
			return nil
		}
		return r.content(s)(ctx, io.Discard)
	})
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
	source := r.sourcePath()
	if !safefile.IsFile(source) {
		return hint.Wrap(fmt.Errorf(`the engine needs the legacy map, and %s is missing`, source),
			`put it back, or mend "path" under "source"`)
	}
	// A loose pair's hash covers two files, and its pinned GeoJSON vouches for it well enough.
	if !strings.EqualFold(filepath.Ext(source), ".zip") {
		return nil
	}
	sum, _, err := safefile.Hash(ctx, source)
	if err == nil && sum != r.stored.Source.SHA256 {
		err = hint.Wrap(fmt.Errorf("stale hash: %s has SHA-256 %s, not the %s that was converted", source, sum, r.stored.Source.SHA256),
			"restore it, or convert it again")
	}
	return err
}

func (r *Recipe) sourcePath() string { return safefile.Resolve(r.dir(), r.stored.Source.Path) }

// preflight checks the controls as far as the engine leaves them to be known, and returns the trial's size.
func (t *trial) preflight(ctx context.Context, r *Recipe) int64 {
	if len(t.problems) > 0 {
		return 0
	}
	size, err := t.Measure(ctx)
	t.add(err)
	if err == nil && (!r.NeedsEngine() || r.stored.WithoutEngine) {
		t.add(r.checkBytes(size))
	}
	if !r.NeedsEngine() {
		t.add(r.checkFiles(t.Installed()))
	}
	return size
}

const editControls = `; if that is right, mend "controles" in the recipe`

func (r *Recipe) checkFiles(files int) error {
	if files != r.stored.Controls.Files {
		return fmt.Errorf("the control fichiers installes wants %d, and the pack has %d%s", r.stored.Controls.Files, files, editControls)
	}
	return nil
}

func (r *Recipe) checkBytes(size int64) error {
	if limits := r.stored.Controls.Bytes; size < limits[0] || size > limits[1] {
		return fmt.Errorf("the control octets wants %d to %d, and the pack has %d%s", limits[0], limits[1], size, editControls)
	}
	return nil
}
