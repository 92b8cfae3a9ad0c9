package installer

import (
	"cmp"
	"context"
	"fmt"
	"time"

	"github.com/lifeplay-revival/reprise/internal/pack"
	"github.com/lifeplay-revival/reprise/internal/pack/cooked"
)

// A Backup is the copy of a city that a rollback would bring back from _ancien.
type Backup struct {
	Path    string    `json:"path"`
	Version string    `json:"version"` // empty if unknown
	Time    time.Time `json:"time"`    // when it was set aside
	// Checked is false for a copy without a receipt. Damaged is true if a file is missing or changed.
	Checked bool `json:"checked"`
	Damaged bool `json:"damaged"`
}

// NewestBackup finds the city's newest copy in _ancien, and reads its files to check them.
func (in *Installer) NewestBackup(ctx context.Context, c City) (Backup, error) {
	b, err := in.game.NewestBackup(c.Pack)
	if err = cmp.Or(in.CheckLinks(), err); err != nil {
		return Backup{}, fmt.Errorf("%s: %w", c.Name, err)
	}
	report, err := in.game.VerifyBackup(ctx, b)
	return Backup{b.Dir, report.Version, b.Time, err == nil, len(report.Faults) > 0}, ctx.Err()
}

// Rollback swaps what is installed of the city, if anything, with its newest folder of _ancien.
func (in *Installer) Rollback(ctx context.Context, c City) (Result, error) {
	return in.RollbackTo(ctx, c, "")
}

// RollbackTo is [Installer.Rollback] for a player who has been shown the [Backup] at path. It does
// nothing if that is no longer the newest, so a request that comes twice is not undone by itself.
func (in *Installer) RollbackTo(ctx context.Context, c City, path string) (Result, error) {
	if err := in.checkChangeable(c); err != nil {
		return Result{}, failure{"Rollback", err}
	}
	b, err := in.NewestBackup(ctx, c)
	if err != nil {
		return Result{}, failure{"Rollback", err}
	}
	// The game may have moved to another engine since that pack was set aside.
	guard := func(m pack.Manifest, modsDir string) error {
		if err := m.Fits(in.engineVersion, in.gameVersion); err != nil {
			return err
		}
		files, _ := cooked.InFolder(modsDir) // what can't be read refuses nothing
		return checkEngine(ctx, files, in.engineVersion)
	}
	setAside, err := in.game.Rollback(ctx, c.Pack, cmp.Or(path, b.Path), guard)
	if err != nil {
		return Result{}, failure{"Rollback", fmt.Errorf("%s: %w", c.Name, in.explain(err))}
	}
	var damage string
	if b.Damaged {
		damage = "the copy that came back is damaged: install the city again, or roll back once more to undo this"
	}
	return Result{
		Message: fmt.Sprintf("Rolled back to %s. Restart the game to play %s.", cmp.Or(b.Version, "the previous version"), c.Name),
		Backup:  setAside, Changed: true, Warning: in.warning(c, damage),
	}, nil
}
