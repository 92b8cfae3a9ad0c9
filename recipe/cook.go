package recipe

import (
	"context"
	"errors"
	"fmt"
	"path/filepath"
	"time"

	"github.com/lifeplay-revival/reprise/internal/cli/hint"
	"github.com/lifeplay-revival/reprise/internal/safefile"
	"github.com/lifeplay-revival/reprise/recipe/internal/engine"
	"github.com/lifeplay-revival/reprise/recipe/internal/mount"
)

// cook returns the pack as the engine steps leave it. It runs only the steps that have no checkpoint.
func (r *run) cook(ctx context.Context) (*mount.Mount, error) {
	unlock, err := safefile.Claim(r.enginePath(""))
	if err != nil {
		return nil, err
	}
	defer unlock()
	// Output that the controls refused earlier is good if they have been corrected since.
	rejected := r.checkpoint() + rejectedExt
	if !r.hasCheckpoint() && safefile.IsFile(rejected) && r.checkOutputControls(ctx, rejected) == nil {
		if err := safefile.Place(rejected, r.checkpoint()); err != nil {
			return nil, err
		}
	}
	if !r.hasCheckpoint() {
		if err := r.runSteps(ctx); err != nil {
			return nil, err
		}
	}
	return r.openCheckpoint(ctx, r.checkpoint())
}

func (r *run) runSteps(ctx context.Context) error {
	scratch := safefile.DraftName(r.Dir)
	defer func() { _ = safefile.RemoveAll(scratch) }()
	call, err := r.engineCall(ctx, scratch)
	if err != nil {
		return err
	}
	half, err := r.runClassique(ctx, call)
	if err != nil {
		return err
	}
	err = r.runCuire(ctx, call, half)
	// Output that is wrong may come from what classique left in the Unreal project, so both steps run again.
	if err == nil || errors.Is(err, errOutput) {
		r.removeHalfCheckpoints()
	}
	return err
}

// runClassique runs that step unless it has a checkpoint, whose path it returns. The path is empty if the recipe has no such step.
func (r *run) runClassique(ctx context.Context, call engine.Call) (string, error) {
	if r.EngineSteps()[0] != Classique {
		return "", nil
	}
	digest, err := r.Engine.Digest(ctx, r.Hash)
	if err != nil {
		return "", err
	}
	half := r.enginePath(r.Cook(r.Unreal).HalfCheckpoint(digest))
	if safefile.IsFile(half) {
		return half, nil
	}
	return half, r.runStep(ctx, Classique, call, "", half)
}

// runCuire cooks the pack at from, or the base if from is empty, and leaves the finished checkpoint.
func (r *run) runCuire(ctx context.Context, call engine.Call, from string) error {
	// The output counts as rejected until its controls hold.
	output := r.checkpoint() + rejectedExt
	if err := r.runStep(ctx, Cuire, call, from, output); err != nil {
		return err
	}
	if err := r.checkOutputControls(ctx, output); err != nil {
		return r.outputError(ctx, Cuire, err)
	}
	return safefile.Place(output, r.checkpoint())
}

// openCheckpoint opens the engine's output, or the base if path is empty.
func (r *run) openCheckpoint(ctx context.Context, path string) (*mount.Mount, error) {
	if path == "" {
		return r.open(r.base, r.Unreal)
	}
	m, err := mount.Open(path, r.stored.Pack)
	if err != nil {
		cause, _ := hint.Split(err)
		return nil, hint.New(cause, "delete this checkpoint to run the engine again")
	}
	if err := r.citeSource(ctx, m); err != nil {
		m.Close()
		return nil, err
	}
	return m, nil
}

// runStep gives the engine the pack at from, unpacked, and writes what the engine makes of it to a zip at to.
func (r *run) runStep(ctx context.Context, step string, call engine.Call, from, to string) error {
	m, err := r.openCheckpoint(ctx, from)
	if err != nil {
		return err
	}
	defer m.Close()
	scratch := safefile.DraftName(r.Dir)
	defer func() { _ = safefile.RemoveAll(scratch) }()
	call.Step, call.Mount = step, filepath.Join(scratch, call.Pack)
	if err := m.Unpack(ctx, call.Mount); err != nil {
		return preferZipDamage(ctx, m, err, repairAdvice(m, r.base))
	}
	started := time.Now()
	r.reportStep(step, 0)
	err = engine.Command(r.Engine).Run(ctx, call, r.logPath(step))
	if ctx.Err() != nil {
		return ctx.Err()
	}
	if err != nil {
		return &EngineError{step, err}
	}
	if err := r.checkInputs(ctx); err != nil {
		return fmt.Errorf("while the engine worked, %w", err)
	}
	written, err := m.Reload(ctx, call.Mount)
	if err == nil {
		err = r.checkOutput(ctx, call, m, written)
	}
	if err != nil {
		return r.outputError(ctx, step, err)
	}
	draft, err := safefile.NewDraft(to)
	if err != nil {
		return err
	}
	defer draft.Discard()
	if err := m.Write(ctx, draft); err != nil {
		return err
	}
	r.reportStep(step, max(time.Since(started), time.Nanosecond))
	return draft.Replace()
}

func (r *run) reportStep(step string, took time.Duration) {
	if r.OnStep != nil {
		r.OnStep(step, took)
	}
}

func (r *run) logPath(step string) string { return r.enginePath(step + ".log") }

var errOutput = errors.New("the engine's output can't be used")

// outputError says that err is about the engine's output.
func (r *run) outputError(ctx context.Context, step string, err error) error {
	if ctx.Err() != nil {
		return ctx.Err()
	}
	cause, _ := hint.Split(err)
	return &EngineError{step, hint.Wrapf(fmt.Errorf("%w: %s", errOutput, cause), "read %s, fix the engine's script and run again", r.logPath(step))}
}

// checkInputs makes sure that the source and the base are still those that the recipe pins.
func (r *run) checkInputs(ctx context.Context) error {
	if _, err := r.findSource(ctx); err != nil {
		return err
	}
	_, err := r.findBase(ctx)
	return err
}
