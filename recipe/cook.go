package recipe

import (
	"context"
	"errors"
	"fmt"
	"os"
	"path/filepath"
	"time"

	"github.com/lifeplay-revival/reprise/internal/cli/hint"
	"github.com/lifeplay-revival/reprise/internal/pack"
	"github.com/lifeplay-revival/reprise/internal/pack/cook"
	"github.com/lifeplay-revival/reprise/internal/pack/mount"
	"github.com/lifeplay-revival/reprise/internal/safefile"
	"github.com/lifeplay-revival/reprise/recipe/internal/engine"
)

// A cooking is one city's way through the engine.
type cooking struct {
	*Packer
	r    *Recipe
	base string
	key  cookRecord
}

// cook returns the pack as the engine steps leave it, and runs only those whose output is not at hand.
func (c *cooking) cook(ctx context.Context, packHash string) (*mount.Mount, error) {
	steps := c.r.stored.EngineSteps()
	var inPack, kept bool
	c.key, inPack, kept = c.keptCook(c.r, packHash)
	if inPack {
		c.tellDone(steps)
		return c.openFinished(ctx)
	}
	unlock, err := safefile.Claim(filepath.Join(c.r.dir(), engineFolder))
	if err != nil {
		return nil, err
	}
	defer unlock()
	done := len(steps)
	if !kept {
		c.key, err = c.describeEngine(ctx, c.r)
		if err != nil {
			return nil, err
		}
		c.key.Checkpoint = filepath.Base(c.checkpoint(steps))
		for done > 0 && !c.restore(ctx, steps[:done]) {
			done--
		}
	}
	c.tellDone(steps[:done])
	if done < len(steps) {
		if err := c.runSteps(ctx, steps, done); err != nil {
			return nil, err
		}
	}
	return c.open(ctx, steps)
}

func (c cooking) tellDone(steps []string) {
	for _, step := range steps {
		c.opts.Event(c.r.City(), step+" was done by an earlier run")
		c.opts.StepDone(c.r.City(), step, 0)
	}
}

// runSteps keeps the turn through both steps: the second may count on what the first left in the editor.
func (c cooking) runSteps(ctx context.Context, steps []string, done int) error {
	select {
	case c.engineTurn <- struct{}{}:
		defer func() { <-c.engineTurn }()
	case <-ctx.Done():
		return ctx.Err()
	}
	scratch := safefile.DraftName(c.opts.Dir)
	defer func() { _ = safefile.RemoveAll(scratch) }()
	call, err := c.r.engineCall(ctx, scratch)
	if err != nil {
		return err
	}
	for ; done < len(steps); done++ {
		start := time.Now()
		if err := c.runStep(ctx, steps[:done+1], call); errors.As(err, new(damageError)) {
			return err
		} else if err != nil {
			return fmt.Errorf("%s: %w", steps[done], err)
		}
		if done > 0 {
			_ = os.Remove(c.checkpoint(steps[:done])) // superseded, and as big as a pack
		}
		took := time.Since(start)
		c.opts.Event(c.r.City(), fmt.Sprintf("%s took %s", steps[done], took.Round(time.Second)))
		c.opts.StepDone(c.r.City(), steps[done], took)
	}
	return nil
}

// open returns the pack as it is after steps.
func (c cooking) open(ctx context.Context, steps []string) (*mount.Mount, error) {
	if len(steps) == 0 {
		return c.r.open(c.base, c.engineVersion(c.r), true)
	}
	m, err := c.openOutput(ctx, c.checkpoint(steps))
	return m, hint.Wrap(err, "delete this checkpoint to run the engine again")
}

func (c cooking) openOutput(ctx context.Context, zipPath string) (*mount.Mount, error) {
	m, err := mount.Open(zipPath, pack.Name{ID: c.r.stored.Pack}, mount.AnyEngine)
	if err != nil {
		return nil, err
	}
	return c.citeSource(ctx, m)
}

// runStep runs the last of steps, and writes its checkpoint if its output passes.
func (c cooking) runStep(ctx context.Context, steps []string, call engine.Call) error {
	m, err := c.open(ctx, steps[:len(steps)-1])
	if err != nil {
		return err
	}
	defer m.Close()
	scratch := safefile.DraftName(c.opts.Dir)
	defer func() { _ = safefile.RemoveAll(scratch) }()
	call.Step, call.Mount = steps[len(steps)-1], filepath.Join(scratch, call.Pack)
	if err := m.Unpack(ctx, call.Mount); err != nil {
		return blameZip(ctx, m, err, repairAdvice(m, c.base))
	}
	c.opts.Event(c.r.City(), call.Step+" starts")
	log := c.r.enginePath(call.Step + ".log")
	if err := c.engine.Run(ctx, call, log); err != nil {
		return c.failure(ctx, call, err)
	}
	if err := c.checkInputs(ctx); err != nil {
		return fmt.Errorf("while the engine worked, %w", err)
	}
	written, err := m.Reload(ctx, call.Mount)
	if err != nil {
		return c.failure(ctx, call, err)
	}
	path := c.checkpoint(steps)
	draft, err := safefile.NewDraft(path + rejectedExt)
	if err != nil {
		return err
	}
	defer draft.Discard()
	if err := m.Write(ctx, draft); err != nil {
		return err
	}
	if err := draft.Replace(); err != nil {
		return err
	}
	if err := c.checkOutput(ctx, steps, path+rejectedExt, written); err != nil {
		m.Close()
		c.dropTainted(ctx, steps[:len(steps)-1], err)
		return c.failure(ctx, call, hint.Wrapf(fmt.Errorf("after the engine, %w", err), "read %s, fix the engine's script and run again", log))
	}
	return safefile.Place(path+rejectedExt, path)
}

// failure marks err as the engine's, unless the run was interrupted.
func (c cooking) failure(ctx context.Context, call engine.Call, err error) error {
	if ctx.Err() != nil {
		return ctx.Err()
	}
	return cook.Fail(call.Step, err, call.Pack, filepath.Base(call.Source), c.r.stored.Source.File, call.City)
}

// checkInputs makes sure that the source and the base are still those that the recipe pins.
func (c cooking) checkInputs(ctx context.Context) error {
	if _, err := c.r.findSource(ctx); err != nil {
		return err
	}
	_, err := c.r.findBase(ctx, c.opts.Packs, c.hash)
	return err
}
