package recipe

import (
	"context"
	"errors"
	"fmt"

	"github.com/lifeplay-revival/reprise/installer"
	"github.com/lifeplay-revival/reprise/internal/cli/hint"
	"github.com/lifeplay-revival/reprise/internal/pack"
	"github.com/lifeplay-revival/reprise/internal/safefile"
	"github.com/lifeplay-revival/reprise/recipe/internal/mount"
)

// demonter writes the zip, checks it, and gives it its name.
func (r *run) demonter(ctx context.Context, m *mount.Mount, sizeWithoutEngine int64, warnings ...string) (Pack, error) {
	draft, err := safefile.NewDraft(r.packPath())
	if err != nil {
		return Pack{}, err
	}
	defer draft.Discard()
	w := safefile.NewEagerWriter(draft.File)
	if err := m.Write(ctx, w); err != nil {
		return Pack{}, err
	}
	checked, err := installer.TryPack(ctx, draft.Name(), r.Dir,
		pack.CheckOptions{Name: r.Pack(), City: r.City(), Unreal: r.Unreal, RequireData: true, Counted: r.Counted})
	if err != nil {
		return Pack{}, preferZipDamage(ctx, m, r.explainFault(err), repairAdvice(m, r.base))
	}
	m.Close() // Its zip may be the file that Ready moves away.
	made := Pack{Checked: checked, Path: r.packPath(), Posed: r.posedSize(m)}
	made.Warnings = append(made.Warnings, warnings...)
	size := made.Bytes
	if r.needsEngine() && r.stored.WithoutEngine {
		size = sizeWithoutEngine
		made.EngineBytes = new(made.Bytes - sizeWithoutEngine)
	}
	if err := errors.Join(r.checkFiles(made.Files), r.checkBytes(size)); err != nil {
		return Pack{}, hint.Wrap(fmt.Errorf("%s: %w", r.path, err), editControls)
	}
	if _, err := r.findBase(ctx); err != nil {
		return Pack{}, fmt.Errorf("while the pack was made, %w", err)
	}
	if err := w.Sync(); err != nil {
		return Pack{}, err
	}
	if r.Ready == nil {
		return made, draft.Commit()
	}
	if err := r.Ready(made); err != nil {
		return Pack{}, err
	}
	return made, draft.Replace()
}
