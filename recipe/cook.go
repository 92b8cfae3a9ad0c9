package recipe

import (
	"context"
	"errors"
	"fmt"
	"os"
	"path/filepath"
	"slices"
	"time"

	"github.com/lifeplay-revival/reprise/internal/hint"
	"github.com/lifeplay-revival/reprise/internal/pack"
	"github.com/lifeplay-revival/reprise/internal/pack/mount"
	"github.com/lifeplay-revival/reprise/internal/safefile"
	"github.com/lifeplay-revival/reprise/recipe/internal/engine"
	"github.com/lifeplay-revival/reprise/recipe/internal/schema"
)

// engineFolder, beside the recipe, holds the engine's logs and checkpoints. A checkpoint
// is the whole pack after a step: a zip, under a name that no search for cities or packs picks up.
const engineFolder = "engine"

// A cooking is one city's way through the engine.
type cooking struct {
	*Packer
	r    *Recipe
	base string
}

// cook returns the pack as the engine steps leave it, and runs only those without a checkpoint.
func (p *Packer) cook(ctx context.Context, r *Recipe, base string) (*mount.Mount, error) {
	unlock, err := safefile.Claim(filepath.Join(r.dir(), engineFolder))
	if err != nil {
		return nil, err
	}
	defer unlock()
	c := cooking{p, r, base}
	steps := r.stored.EngineSteps()
	done := len(steps)
	for done > 0 && !safefile.Exists(c.checkpoint(steps[:done])) {
		done--
	}
	for _, step := range steps[:done] {
		p.opts.Event(r.City(), step+" was done by an earlier run")
	}
	if done < len(steps) {
		if err := c.runSteps(ctx, steps, done); err != nil {
			return nil, err
		}
	}
	return c.open(ctx, steps)
}

// runSteps keeps the turn through both steps: the second may count on what the first left in the editor.
func (c cooking) runSteps(ctx context.Context, steps []string, done int) error {
	select {
	case c.engineTurn <- struct{}{}:
		defer func() { <-c.engineTurn }()
	case <-ctx.Done():
		return ctx.Err()
	}
	for ; done < len(steps); done++ {
		c.opts.Event(c.r.City(), steps[done]+" starts")
		start := time.Now()
		if err := c.runStep(ctx, steps[:done+1]); err != nil {
			return fmt.Errorf("%s: %w", steps[done], safefile.Explain(err))
		}
		if done > 0 {
			_ = os.Remove(c.checkpoint(steps[:done])) // superseded, and as big as a pack
		}
		c.opts.Event(c.r.City(), fmt.Sprintf("%s took %s", steps[done], time.Since(start).Round(time.Second)))
	}
	return nil
}

// checkpoint names the result of steps after all that goes into them.
func (c cooking) checkpoint(steps []string) string {
	f := c.r.stored
	monter, _ := f.Step(schema.Monter)
	inputs := fmt.Sprintf("%q %q %q", steps, c.engine.Args,
		[]string{c.engine.Program, f.City, f.Name().String(), f.Source.String(), monter.SHA256})
	return filepath.Join(c.r.dir(), engineFolder, steps[len(steps)-1]+"-"+safefile.HashBytes([]byte(inputs))[:16]+".checkpoint")
}

// open returns the pack as it is after steps.
func (c cooking) open(ctx context.Context, steps []string) (*mount.Mount, error) {
	if len(steps) == 0 {
		return c.r.open(ctx, c.base)
	}
	m, err := mount.Open(c.checkpoint(steps), pack.Name{ID: c.r.stored.Pack}, "")
	if err != nil {
		return nil, hint.Wrap(err, "delete this checkpoint to run the engine again")
	}
	return m, nil
}

// runStep runs the last of steps, and writes its checkpoint.
func (c cooking) runStep(ctx context.Context, steps []string) error {
	f, step := c.r.stored, steps[len(steps)-1]
	m, err := c.open(ctx, steps[:len(steps)-1])
	if err != nil {
		return err
	}
	defer m.Close()
	scratch := safefile.DraftName(c.opts.Dir)
	defer func() { _ = safefile.RemoveAll(scratch) }()
	folder := filepath.Join(scratch, f.Pack)
	if err := m.Unpack(ctx, folder); err != nil {
		return err
	}
	log := filepath.Join(c.r.dir(), engineFolder, step+".log")
	call := engine.Call{Step: step, City: f.City, Pack: f.Pack, Version: f.Version, Source: c.r.sourcePath(), Mount: folder, Work: c.r.dir()}
	if err := c.engine.Run(ctx, call, log); err != nil {
		return err
	}
	if err := m.Reload(ctx, folder); err != nil {
		return err
	}
	draft, err := safefile.NewDraft(c.checkpoint(steps))
	if err != nil {
		return err
	}
	defer draft.Discard()
	if err := m.Write(ctx, draft); err != nil {
		return err
	}
	if err := c.checkOutput(ctx, step, draft.Name()); err != nil {
		return hint.Wrapf(fmt.Errorf("after the engine, %w", err), "read %s", log)
	}
	return draft.Commit()
}

// checkOutput keeps a step that only seemed to work from being checkpointed.
func (c cooking) checkOutput(ctx context.Context, step, zipPath string) error {
	after, err := mount.Open(zipPath, pack.Name{ID: c.r.stored.Pack, GameVersion: c.r.stored.GameVersion}, "")
	if err != nil {
		return err
	}
	defer after.Close()
	if step != schema.Cuire {
		return nil
	}
	before, err := c.open(ctx, nil)
	if err != nil {
		return err
	}
	defer before.Close()
	changed := false
	for _, part := range pack.Parts(c.r.stored.Version) {
		if part.Origin != pack.FromEngine {
			continue
		}
		cooked := after.FindPart(part)
		if len(cooked) == 0 {
			return fmt.Errorf("%s is missing", part.Label)
		}
		if slices.ContainsFunc(cooked, func(f *mount.Member) bool { return f.Size == 0 }) {
			return fmt.Errorf("%s is empty", part.Label)
		}
		changed = changed || slices.ContainsFunc(cooked, func(f *mount.Member) bool { return !f.Same(before.Find(f.Name)) })
	}
	if !changed {
		return errors.New("the .pak, .utoc and .ucas are all unchanged")
	}
	return nil
}
