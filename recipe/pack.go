package recipe

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"io"
	"path/filepath"
	"time"

	"github.com/lifeplay-revival/reprise/internal/hint"
	"github.com/lifeplay-revival/reprise/internal/pack/mount"
	"github.com/lifeplay-revival/reprise/internal/safefile"
	"github.com/lifeplay-revival/reprise/recipe/internal/engine"
)

// DefaultEngineTimeout is how long an engine step may run unless told.
const DefaultEngineTimeout = 2 * time.Hour

// PackOptions configure a Packer.
type PackOptions struct {
	Dir              string   // receives the packs, and holds the scratch folders meanwhile
	Packs            []string // folders to search for a base, before the recipe's own hint
	DryRun           bool     // list a recipe's problems, and write nothing
	Resume           bool     // take a pack that exists, if it is sound and its recipe's
	AllowPlaceholder bool

	Engine        string // the program that runs classique and cuire; see docs/producing.md
	EngineArgs    []string
	EngineTimeout time.Duration
	// Event is told, by several goroutines at once, as an engine step starts, ends or is found done.
	Event func(city, text string)
}

// A Packer runs recipes. It is safe for concurrent use, and lets one city at a time use the engine.
type Packer struct {
	opts       PackOptions
	engine     engine.Command
	engineTurn chan struct{}
	unlock     func()
}

// NewPacker claims the folder of packs until Close.
func NewPacker(opts PackOptions) (*Packer, error) {
	p := &Packer{
		opts: opts, engineTurn: make(chan struct{}, 1), unlock: func() {},
		engine: engine.Command{Program: opts.Engine, Args: opts.EngineArgs, Timeout: cmp.Or(opts.EngineTimeout, DefaultEngineTimeout)},
	}
	if opts.Event == nil {
		p.opts.Event = func(string, string) {}
	}
	if opts.DryRun {
		return p, nil
	}
	var err error
	if p.unlock, err = safefile.Claim(opts.Dir); err != nil {
		return nil, err
	}
	return p, nil
}

// Close releases the folder of packs.
func (p *Packer) Close() { p.unlock() }

// CheckEngine says why a recipe with engine steps would fail at once, or returns nil.
func (p *Packer) CheckEngine() error {
	if err := p.engine.Check(); err != nil {
		return fmt.Errorf("classique and cuire need Unreal, and %w", err)
	}
	return nil
}

// A Pack is a zip that has passed its checks. After a dry run only Path and Posed are known.
type Pack struct {
	Path    string
	Bytes   int64
	SHA256  string
	Files   int  // installed
	Posed   Size // of the files that its recipe poses
	Existed bool // an earlier run made it
	// EngineBytes is the engine's change in size, when the controls left that unchecked.
	EngineBytes *int64
}

// Pack runs a recipe. The zip gets its name only once its controls hold and the installer
// has posed it into a scratch game. The error lists all the problems found together.
func (p *Packer) Pack(ctx context.Context, r *Recipe) (Pack, error) {
	made := Pack{Path: filepath.Join(p.opts.Dir, r.stored.Name().String())}
	exists := safefile.Exists(made.Path)
	if exists && p.opts.Resume && len(r.problems) == 0 {
		return p.takeExisting(ctx, r, made.Path)
	}
	t := p.try(ctx, r)
	defer t.Close()
	var sizeWithoutEngine int64
	if p.opts.DryRun || r.NeedsEngine() {
		sizeWithoutEngine = t.preflight(ctx, r)
	}
	if exists {
		t.add(hint.Wrap(fmt.Errorf("%s exists, and is left as it is", made.Path), "move it away to make it again"))
	}
	if err := cmp.Or(ctx.Err(), r.refuse(t.problems)); err != nil {
		return Pack{}, err
	}
	if p.opts.DryRun {
		made.Posed = r.posedSize(t.Mount)
		return made, nil
	}
	m := t.Mount
	if r.NeedsEngine() {
		cooked, err := p.cook(ctx, r, t.base)
		if err != nil {
			return Pack{}, err
		}
		defer cooked.Close()
		if err := r.refuse(r.apply(ctx, cooked)); err != nil {
			return Pack{}, err
		}
		m = cooked
	}
	if err := p.demonter(ctx, r, m, &made, sizeWithoutEngine); err != nil {
		return Pack{}, safefile.Explain(err)
	}
	return made, nil
}

func (p *Packer) demonter(ctx context.Context, r *Recipe, m *mount.Mount, made *Pack, sizeWithoutEngine int64) error {
	draft, err := safefile.NewDraft(made.Path)
	if err != nil {
		return err
	}
	defer draft.Discard()
	var size safefile.Counter
	w := safefile.NewEagerWriter(draft.File)
	if err := m.Write(ctx, io.MultiWriter(w, &size)); err != nil {
		return err
	}
	made.Bytes, made.Files, made.Posed = int64(size), m.Installed(), r.posedSize(m)
	checked := made.Bytes
	if r.NeedsEngine() && r.stored.WithoutEngine {
		checked, made.EngineBytes = sizeWithoutEngine, new(made.Bytes-sizeWithoutEngine)
	}
	if err := errors.Join(r.checkFiles(made.Files), r.checkBytes(checked)); err != nil {
		return fmt.Errorf("%s: %w", r.path, err)
	}
	if _, made.SHA256, err = tryAndHash(ctx, draft.Name(), r.stored.Name(), p.opts.Dir); err != nil {
		return fmt.Errorf("the new pack fails its trial: %w", err)
	}
	if err := w.Sync(); err != nil {
		return err
	}
	return draft.Commit()
}
