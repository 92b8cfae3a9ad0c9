package recipe

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"io"
	"maps"
	"os"
	"path"
	"path/filepath"
	"slices"
	"strings"

	"github.com/lifeplay-revival/reprise/internal/pack"
	"github.com/lifeplay-revival/reprise/internal/pack/cook"
	"github.com/lifeplay-revival/reprise/internal/pack/mount"
	"github.com/lifeplay-revival/reprise/internal/safefile"
	"github.com/lifeplay-revival/reprise/internal/textfile"
	"github.com/lifeplay-revival/reprise/recipe/internal/edit"
	"github.com/lifeplay-revival/reprise/recipe/internal/schema"
)

// Compare returns the pack of a recipe as it lies in Dir. The error is ErrNotPacked if there is
// none, and an *OutOfDateError if it is not what the recipe makes; the pack's facts are then still
// those of the file. A pack without a record is read whole and, unless in a dry run, gets one.
// A pack whose cooked files the game can't use is an error too.
func (p *Packer) Compare(ctx context.Context, r *Recipe) (Pack, error) {
	made, entry, recorded, err := p.compare(ctx, r)
	switch {
	case errors.Is(err, ErrNotPacked) || errors.As(err, new(*OutOfDateError)):
		made.warn(r.record.damage) // it stays damaged until the pack is made
		last, _ := r.record.lastPack(func(packRecord) bool { return true })
		return made, &cook.Pending{Err: err, Steps: p.stepsLeft(ctx, r, made.SHA256), LastSHA256: last.SHA256}
	case err != nil:
		return made, err
	}
	r.tellDamage(&made)
	if err := p.completeRecord(ctx, r, entry, recorded); err != nil {
		return made, err
	}
	err = p.checkFinished(ctx, r, &made)
	return made, err
}

// completeRecord records what was learnt of a pack that is up to date, unless in a dry run.
func (p *Packer) completeRecord(ctx context.Context, r *Recipe, entry packRecord, recorded bool) error {
	if p.opts.DryRun {
		return nil
	}
	if r.NeedsEngine() && entry.Cook.Edited == nil {
		entry.Cook.Inputs, entry.Cook.Edited = r.cookInputs(), p.inferEditedFiles(ctx, r)
		recorded = recorded && entry.Cook.Edited == nil
	}
	if recorded {
		return nil
	}
	return safefile.Explain(r.recordPack(entry))
}

func (p *Packer) compare(ctx context.Context, r *Recipe) (made Pack, entry packRecord, recorded bool, err error) {
	made = Pack{Path: p.pathOf(r), Existed: true}
	info, err := os.Stat(made.Path)
	if err != nil {
		return Pack{}, entry, false, fmt.Errorf("%s: %w", made.Path, ErrNotPacked)
	}
	made.Bytes = info.Size()
	made.SHA256, err = p.hash.of(ctx, made.Path)
	if err != nil {
		return Pack{}, entry, false, safefile.ExplainRead(err)
	}
	if err := r.refuse(r.problems); err != nil {
		return made, entry, false, err
	}
	relative, digest := safefile.Relative(r.dir(), made.Path), r.digest()
	entry, known := r.record.lastPack(func(e packRecord) bool { return e.SHA256 == made.SHA256 })
	own, current := r.record.lastPack(func(e packRecord) bool { return e.SHA256 == made.SHA256 && e.Recipe == digest })
	if current {
		entry = own
	}
	if _, wasMade := r.record.lastPack(func(e packRecord) bool { return e.Path == relative }); wasMade && !known {
		return made, entry, false, outOfDate(made.Path, "its pack has changed since it was made, so it is not what its recipe makes")
	}
	if !known {
		if problem := p.readPack(ctx, r, &made, &entry); problem != nil {
			return made, entry, false, cmp.Or(ctx.Err(), outOfDate(made.Path, "its pack is not what its recipe makes: "+problem.Error()))
		}
		return made, r.describePack(made, entry), false, nil
	}
	made.Files, made.Posed = entry.Files, Size{entry.PlainBytes, entry.CompressedBytes}
	made.warn(append(entry.Warnings, p.engineChanges(ctx, r, entry.Cook)...)...)
	var reasons []string
	if !current {
		reasons = append(reasons, "its recipe has changed since its pack was made")
	}
	if want := cmp.Or(p.engineVersion(r), pack.EngineVersion); (pack.Manifest{EngineVersion: entry.EngineVersion}).Fits(want, "") != nil {
		reasons = append(reasons, fmt.Sprintf("its pack is for Unreal %s, not %s", entry.EngineVersion, want))
	}
	return made, entry, true, outOfDate(made.Path, reasons...)
}

// engineChanges notes that a finished pack was cooked by another script than today's.
func (p *Packer) engineChanges(ctx context.Context, r *Recipe, cooked cookRecord) []string {
	var changed []string
	for _, file := range slices.Sorted(maps.Keys(cooked.Files)) {
		if sum, err := p.hash.of(ctx, safefile.Resolve(r.dir(), file)); err == nil && sum != cooked.Files[file] {
			changed = append(changed, path.Base(file))
		}
	}
	if changed == nil && cooked.Engine != "" && p.engine.Program != "" {
		if now, err := p.describeEngine(ctx, r); err == nil && now.Engine != cooked.Engine {
			changed = []string{"its command"}
		}
	}
	if changed == nil {
		return nil
	}
	return []string{"the engine's script has changed since this pack was cooked (" + strings.Join(changed, ", ") + ")"}
}

// readPack fills in the facts of a pack that has no record, and says how it differs from what its recipe makes.
func (p *Packer) readPack(ctx context.Context, r *Recipe, made *Pack, entry *packRecord) error {
	m, err := mount.Open(made.Path, r.stored.Name(), p.engineVersion(r))
	if err != nil {
		return cmp.Or(errors.Unwrap(err), err) // less the path
	}
	defer m.Close()
	made.Files, made.Posed, entry.EngineVersion = m.Installed(), r.posedSize(m), m.EngineVersion
	made.warn(append(r.warnings(), packWarnings(ctx, m, r.stored.Name())...)...)
	if err := m.Verify(ctx); err != nil {
		return err
	}
	if _, err := shippedData(ctx, m, r.stored.Version, true); err != nil {
		return err
	}
	for _, s := range r.stored.Steps {
		if s.Target != "" && !r.isDone(ctx, m, s) {
			return fmt.Errorf("%s differs", s.Target)
		}
	}
	if err := r.checkFiles(made.Files); err != nil {
		return err
	}
	if err := r.checkBytes(made.Bytes); err != nil && !r.stored.WithoutEngine {
		return err
	}
	return p.compareWithBase(ctx, r, m)
}

func (r *Recipe) isDone(ctx context.Context, m *mount.Mount, s schema.Step) bool {
	name, err := m.Resolve(s.Target)
	if err != nil || m.Find(name) == nil {
		return false
	}
	if s.Name == schema.Remplacer {
		text, err := m.Text(ctx, name)
		return err == nil && len(edit.Missing(textfile.Decode(text), s.Lines)) == 0
	}
	if slices.ContainsFunc(r.stored.Steps, func(later schema.Step) bool { return later.Name == schema.Remplacer && later.Target == s.Target }) {
		return true // its bytes are not those that were posed
	}
	sum, err := hashWhile(ctx, m.Find(name).Content, io.Discard)
	return err == nil && sum == cmp.Or(s.SHA256, safefile.HashBytes([]byte(crlfText(s.Text))))
}

// compareWithBase runs the recipe in memory, if its base is still at hand, to find what the
// pack has too much of, such as a line that the recipe no longer adds.
func (p *Packer) compareWithBase(ctx context.Context, r *Recipe, made *mount.Mount) error {
	want, _ := p.replay(ctx, r)
	if want == nil {
		return nil
	}
	defer want.Close()
	if r.NeedsEngine() {
		if r.addsClassicMap() && !slices.ContainsFunc(cookedFiles(made), func(f *mount.Member) bool { return !f.Same(want.Find(f.Name)) }) {
			return errors.New("its cooked files are those of its base")
		}
		return cmp.Or(containsText(ctx, want, made, want.Module(pack.CreditsFile)), containsText(ctx, want, made, want.Module(pack.LicenceFile)))
	}
	for _, f := range want.Members {
		if have := made.Find(f.Name); have == nil || !have.Same(f) && !have.Holds(ctx, f.Content) {
			return fmt.Errorf("%s differs", filepath.Base(f.Name))
		}
	}
	return nil
}

// replay returns the recipe's base with every step but the engine's applied, and its path; or nil if they can't be.
func (p *Packer) replay(ctx context.Context, r *Recipe) (*mount.Mount, string) {
	base, err := r.findBase(ctx, p.opts.Packs, p.hash)
	if err != nil {
		return nil, ""
	}
	m, err := r.open(base, p.engineVersion(r), r.NeedsEngine())
	if err != nil {
		return nil, ""
	}
	if len(r.apply(ctx, m)) > 0 {
		m.Close()
		return nil, ""
	}
	return m, base
}

// containsText allows for an engine that put lines of its own before or after a text, and for no line within it.
func containsText(ctx context.Context, want, made *mount.Mount, name string) error {
	wanted, wantErr := want.Text(ctx, name)
	have, err := made.Text(ctx, name)
	if err == nil && wantErr == nil && !edit.Has(textfile.Decode(have), textfile.Decode(wanted)) {
		err = fmt.Errorf("%s differs", path.Base(name))
	}
	return err
}
