package installer

import (
	"cmp"
	"context"
	"fmt"
	"time"

	"github.com/lifeplay-revival/reprise/installer/internal/pose"
	"github.com/lifeplay-revival/reprise/internal/privateapi"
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
// It passes over copies of the very pack that is installed, such as a repair leaves.
func (in *Installer) NewestBackup(ctx context.Context, c City) (Backup, error) {
	v, err := in.checkedVersion(ctx, c, "")
	return Backup{v.Path, v.Version, v.Time, v.Checked, v.Damaged}, err
}

// checkedVersion checks the kept version at path or, if that is empty, the newest.
func (in *Installer) checkedVersion(ctx context.Context, c City, path string) (privateapi.Version, error) {
	b, err := in.game.FindVersion(c.Pack, path)
	if err = cmp.Or(in.CheckLinks(), err); err != nil {
		return privateapi.Version{}, fmt.Errorf("%s: %w", c.Name, err)
	}
	return in.checkVersion(ctx, b), ctx.Err()
}

func (in *Installer) checkVersion(ctx context.Context, b pose.Backup) privateapi.Version {
	report, err := in.game.VerifyBackup(ctx, b)
	return privateapi.Version{
		Path: b.Dir, Version: report.Version, Needs: report.Manifest.GameVersion, Time: b.Time, Checked: err == nil, Damaged: len(report.Faults) > 0,
	}
}

func (in private) Versions(ctx context.Context, packID string) ([]privateapi.Version, error) {
	var versions []privateapi.Version
	for _, b := range in.game.Versions(packID) {
		versions = append(versions, in.checkVersion(ctx, b))
	}
	return versions, cmp.Or(ctx.Err(), in.CheckLinks())
}

// Rollback swaps what is installed of the city, if anything, with its [Installer.NewestBackup].
func (in *Installer) Rollback(ctx context.Context, c City) (Result, error) {
	return in.RollbackTo(ctx, c, "")
}

// RollbackTo is [Installer.Rollback] for a player who has been shown the [Backup] at path. It does
// nothing if that has come back already, so a request that comes twice is not undone by itself.
func (in *Installer) RollbackTo(ctx context.Context, c City, path string) (Result, error) {
	if err := in.checkChangeable(c); err != nil {
		return Result{}, failure{"Rollback", err}
	}
	b, err := in.checkedVersion(ctx, c, path)
	if err != nil {
		return Result{}, failure{"Rollback", err}
	}
	setAside, err := in.game.Rollback(ctx, c.Pack, b.Path, in.checkOptions())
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
