package recipe

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"os"
	"path/filepath"
	"time"

	"github.com/lifeplay-revival/reprise/internal/cli/hint"
	"github.com/lifeplay-revival/reprise/internal/pack"
	"github.com/lifeplay-revival/reprise/internal/pack/mount"
	"github.com/lifeplay-revival/reprise/internal/safefile"
	"github.com/lifeplay-revival/reprise/recipe/internal/engine"
)

// An EngineError is the failure of an engine step, or of its output.
type EngineError struct {
	Step string
	Err  error
}

func (e *EngineError) Error() string { return e.Step + ": " + e.Err.Error() }
func (e *EngineError) Unwrap() error { return e.Err }

// checkEngine checks the command, and the legacy map that it will be given.
func (r *run) checkEngine(ctx context.Context) error {
	if err := r.Engine.Check(); err != nil {
		return fmt.Errorf("the city must be cooked, and %w", err)
	}
	_, err := r.findSource(ctx)
	return err
}

// cook returns the pack as the engine steps leave it. It runs only the steps that have no checkpoint.
func (r *run) cook(ctx context.Context) (*mount.Mount, error) {
	unlock, err := safefile.Claim(r.enginePath(""))
	if err != nil {
		return nil, err
	}
	defer unlock()
	rejected := r.checkpoint() + rejectedExt
	if !r.hasCheckpoint() && safefile.IsFile(rejected) && r.checkControls(ctx, rejected) == nil {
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
	half := ""
	if r.EngineSteps()[0] == Classique {
		digest, err := r.Engine.Digest(ctx, r.Hash)
		if err != nil {
			return err
		}
		half = r.enginePath(r.Cook(r.Unreal).HalfCheckpoint(digest))
	}
	if half != "" && !safefile.IsFile(half) {
		if err := r.runStep(ctx, Classique, call, "", half); err != nil {
			return err
		}
	}
	rejected := r.checkpoint() + rejectedExt
	err = r.runStep(ctx, Cuire, call, half, rejected)
	if err == nil {
		err = r.outputError(ctx, Cuire, r.checkControls(ctx, rejected))
	}
	// Output that is wrong may come from what classique left in the Unreal project, so both steps run again.
	if half != "" && (err == nil || errors.Is(err, errOutput)) {
		_ = os.Remove(half)
	}
	if err != nil {
		return err
	}
	return safefile.Place(rejected, r.checkpoint())
}

// openCheckpoint opens the engine's output, or the base if path is empty.
func (r *run) openCheckpoint(ctx context.Context, path string) (*mount.Mount, error) {
	if path == "" {
		return r.open(r.base, r.Unreal)
	}
	m, err := mount.Open(path, pack.Name{ID: r.stored.Pack}, mount.AnyEngine)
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
		return blameZip(ctx, m, err, repairAdvice(m, r.base))
	}
	started := time.Now()
	r.tell(step, 0)
	command := engine.Command{Program: r.Engine.Program, Args: r.Engine.Args, Timeout: cmp.Or(r.Engine.Timeout, defaultEngineTimeout)}
	if err := command.Run(ctx, call, r.logPath(step)); err != nil {
		return cmp.Or(ctx.Err(), error(&EngineError{step, err}))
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
	r.tell(step, max(time.Since(started), time.Nanosecond))
	return draft.Replace()
}

func (r *run) tell(step string, took time.Duration) {
	if r.OnStep != nil {
		r.OnStep(step, took)
	}
}

func (r *run) logPath(step string) string { return r.enginePath(step + ".log") }

var errOutput = errors.New("the engine's output can't be used")

// outputError says that err is about the engine's output. It returns nil if err is nil.
func (r *run) outputError(ctx context.Context, step string, err error) error {
	if err == nil || ctx.Err() != nil {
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
