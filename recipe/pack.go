package recipe

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"path/filepath"
	"slices"
	"strings"
	"time"

	"github.com/lifeplay-revival/reprise/internal/cli/hint"
	"github.com/lifeplay-revival/reprise/internal/pack/cook"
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
	// EngineVersion is the Unreal that a pack must be for; by default the one that its recipe was built for.
	EngineVersion string
	// SetAside, if set, makes Resume replace a pack that is out of date. Once the new pack has
	// passed its checks it is given the old one, to move it away. A dry run calls it too.
	SetAside func(path string) error
	// Hash, if set, gives the SHA-256 of files laid end to end, as a cache could.
	Hash func(ctx context.Context, paths ...string) (string, error)

	Engine        string // the program that runs classique and cuire; see docs/producing.md
	EngineArgs    []string
	EngineTimeout time.Duration
	// Event is told, by several goroutines at once, as an engine step starts, ends or is found done.
	Event func(city, text string)
	// StepDone is told likewise of each engine step that has passed, and of its time: 0 if an earlier run did it.
	StepDone func(city, step string, took time.Duration)
}

// A Packer runs recipes. It is safe for concurrent use, and lets one city at a time use the engine.
type Packer struct {
	opts       PackOptions
	hash       hashFunc
	engine     engine.Command
	engineTurn chan struct{}
	unlock     func()
}

// NewPacker claims the folder of packs until Close.
func NewPacker(opts PackOptions) (*Packer, error) {
	p := &Packer{
		opts: opts, hash: opts.Hash, engineTurn: make(chan struct{}, 1), unlock: func() {},
		engine: engine.Command{Program: opts.Engine, Args: opts.EngineArgs, Timeout: cmp.Or(opts.EngineTimeout, DefaultEngineTimeout)},
	}
	if opts.Event == nil {
		p.opts.Event = func(string, string) {}
	}
	if opts.StepDone == nil {
		p.opts.StepDone = func(string, string, time.Duration) {}
	}
	if opts.DryRun {
		return p, nil
	}
	var err error
	p.unlock, err = safefile.Claim(opts.Dir)
	if err != nil {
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

	warnings string // one a line, so that a Pack stays comparable
}

// Warnings returns what is doubtful in the pack, without making it unsound.
// One starts with "its cooked files were not read" if that is so.
func (p Pack) Warnings() []string {
	return strings.FieldsFunc(p.warnings, func(r rune) bool { return r == '\n' })
}

func (p *Pack) warn(warnings ...string) {
	p.warnings = strings.Trim(strings.Join(append(p.Warnings(), warnings...), "\n"), "\n")
}

// Pack runs a recipe. The zip gets its name only once its controls hold, its cooked files have
// passed, and the installer has posed it into a scratch game. The error lists all the problems found together.
func (p *Packer) Pack(ctx context.Context, r *Recipe) (Pack, error) {
	if r.compressed == nil {
		r.compressed = map[string]*mount.Cache{}
	}
	defer func() { r.compressed = nil }()
	if err := p.checkBaseSource(ctx, r); err != nil {
		return Pack{}, err
	}
	var obstacle error
	if path := p.pathOf(r); safefile.Exists(path) && !p.opts.Resume {
		obstacle = hint.Wrap(fmt.Errorf("%s %w", path, ErrExists), "choose another folder")
	} else if safefile.Exists(path) && len(r.problems) == 0 {
		if made, err := p.Compare(ctx, r); err == nil {
			return made, nil
		} else if p.opts.SetAside == nil || !errors.As(err, new(*OutOfDateError)) {
			return Pack{}, err
		}
	}
	made, err := p.make(ctx, r, obstacle)
	if err == nil {
		r.tellDamage(&made)
	}
	return made, withoutDrafts(safefile.Explain(err))
}

func (p *Packer) pathOf(r *Recipe) string { return filepath.Join(p.opts.Dir, r.Pack().String()) }

func (p *Packer) engineVersion(r *Recipe) string {
	if p.opts.EngineVersion != "" {
		return p.opts.EngineVersion
	}
	return r.engineVersion(p.pathOf(r))
}

func (p *Packer) make(ctx context.Context, r *Recipe, obstacle error) (Pack, error) {
	t := p.try(ctx, r)
	defer t.Close()
	var sizeWithoutEngine int64
	if p.opts.DryRun || r.NeedsEngine() {
		sizeWithoutEngine = t.preflight(ctx, r)
	}
	t.add(obstacle)
	if err := cmp.Or(ctx.Err(), r.refuse(t.problems)); err != nil {
		return Pack{}, err
	}
	if p.opts.DryRun {
		return Pack{Path: p.pathOf(r), Posed: r.posedSize(t.Mount)}, p.setAside(p.pathOf(r))
	}
	m, entry := t.Mount, packRecord{}
	if r.NeedsEngine() {
		c := cooking{Packer: p, r: r, base: t.base}
		cooked, err := c.cook(ctx, t.packHash)
		if err != nil {
			return Pack{}, err
		}
		defer cooked.Close()
		c.key.Edited = c.editedFiles(ctx, cooked)
		if err := r.refuse(r.apply(ctx, cooked)); err != nil {
			return Pack{}, err
		}
		m, entry.Cook, entry.Warnings = cooked, c.key, shrunkParts(t.Mount, cooked, r.stored.Version)
	}
	facts := t.facts
	if !r.keepsCookedFiles() {
		// A checkpoint may be older than these checks, so even one that passed its own is read.
		var err error
		if facts, err = p.checkMount(ctx, r, m); err != nil {
			return Pack{}, blameZip(ctx, m, hint.Wrap(fmt.Errorf("%s: %w", r.path, err), cook.Again(r.City())), repairAdvice(m, t.base))
		}
	}
	made, err := p.demonter(ctx, r, m, t.base, entry, sizeWithoutEngine)
	if err != nil {
		return Pack{}, err
	}
	made.warn(r.judge(facts, p.engineVersion(r)).Warnings...)
	return made, nil
}

// demonter writes the zip and checks it. Its record is written before it gets its name.
func (p *Packer) demonter(ctx context.Context, r *Recipe, m *mount.Mount, base string, entry packRecord, sizeWithoutEngine int64) (Pack, error) {
	path := p.pathOf(r)
	draft, err := safefile.NewDraft(path)
	if err != nil {
		return Pack{}, err
	}
	defer draft.Discard()
	w := safefile.NewEagerWriter(draft.File)
	if err := m.Write(ctx, w); err != nil {
		return Pack{}, err
	}
	made, written, err := tryAndOpen(ctx, draft.Name(), r.stored.Name(), CheckOptions{p.opts.Dir, p.engineVersion(r)})
	if err != nil {
		err = &rewordedError{"the new pack fails its trial: " + strings.ReplaceAll(err.Error(), draft.Name(), path), err}
		return Pack{}, blameZip(ctx, m, err, repairAdvice(m, base))
	}
	m.Close() // it may be the pack that is to be set aside
	made.Path, made.Posed = path, r.posedSize(written)
	made.warn(slices.Concat(entry.Warnings, r.warnings(), packWarnings(ctx, written, r.stored.Name()))...)
	entry.EngineVersion = written.EngineVersion
	written.Close()

	checked := made.Bytes
	if r.NeedsEngine() && r.stored.WithoutEngine {
		checked, made.EngineBytes = sizeWithoutEngine, new(made.Bytes-sizeWithoutEngine)
	}
	if err := errors.Join(r.checkFiles(made.Files), r.checkBytes(checked)); err != nil {
		return Pack{}, hint.Wrap(fmt.Errorf("%s: %w", r.path, err), editControls)
	}
	if _, err := r.findBase(ctx, p.opts.Packs, p.hash); err != nil {
		return Pack{}, fmt.Errorf("while the pack was made, %w", err)
	}
	if err := w.Sync(); err != nil {
		return Pack{}, err
	}
	if err := r.recordPack(r.describePack(made, entry)); err != nil {
		return Pack{}, err
	}
	if err := p.setAside(path); err != nil {
		return Pack{}, err
	}
	return made, draft.Commit()
}

func (p *Packer) setAside(path string) error {
	if p.opts.SetAside == nil || !safefile.Exists(path) {
		return nil
	}
	return p.opts.SetAside(path)
}
