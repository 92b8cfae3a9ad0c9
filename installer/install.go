package installer

import (
	"context"
	"errors"
	"fmt"
	"strings"

	"github.com/lifeplay-revival/reprise/installer/internal/layout"
	"github.com/lifeplay-revival/reprise/installer/internal/pose"
	"github.com/lifeplay-revival/reprise/internal/pack"
)

// StageInstalling is the stage that [GetOptions].Progress hears of once the pose has begun.
const StageInstalling = "Installing"

// CheckPackaged refuses a working copy of the game, in which only [Installer.Download] is allowed.
func (in *Installer) CheckPackaged() error {
	if layout.IsWorkingCopy(in.GameDir) {
		return errors.New("Full install is only available in the packaged game") //nolint:staticcheck // the game's own words
	}
	return nil
}

// Install downloads the city as [Installer.Download] does, and poses it. A previous install
// moves to _ancien, and comes back on any failure. ctx can't stop the final renames.
func (in *Installer) Install(ctx context.Context, c City, opts GetOptions) (Result, error) {
	if err := in.CheckPackaged(); err != nil {
		return Result{}, err
	}
	unchanged := Result{Message: fmt.Sprintf("%s %s is already installed, and intact.", c.Name, c.Version), Warning: in.warning(c)}
	// The game may have changed since c was listed.
	if c.CheckAvailable() == nil && strings.EqualFold(in.game.Label(c.Pack).ZipSHA256, c.entry.SHA256) {
		if report, err := in.game.Verify(ctx, c.Pack); err == nil && len(report.Faults) == 0 {
			return unchanged, nil
		}
	}
	downloaded, err := in.Download(ctx, c, opts)
	if err != nil {
		return Result{}, err
	}
	outcome, manifest, err := in.pose(ctx, c.entry, downloaded.Zip, opts)
	if err != nil {
		return Result{}, failure{"Install", err}
	}
	if outcome.Unchanged {
		return unchanged, nil
	}
	return Result{
		Message: fmt.Sprintf("Installed. Restart the game to play %s.", c.Name),
		Zip:     downloaded.Zip, Backup: outcome.Backup, Changed: true,
		Warning: in.warning(c, manifest.Warning(), in.termsWarning(ctx, c)),
	}, nil
}

func (in *Installer) pose(ctx context.Context, e Entry, zipPath string, opts GetOptions) (_ pose.Outcome, _ pack.Manifest, err error) {
	defer func() {
		if err != nil {
			err = in.explain(err)
			in.log.InstallFailed(e.City, err, !errors.Is(err, pose.ErrNotUndone))
		}
	}()
	p, err := pack.Open(zipPath, e.Pack)
	if err != nil {
		return pose.Outcome{}, pack.Manifest{}, err
	}
	defer p.Close()
	label := pose.Label{City: e.City, Version: e.Version, ZipSHA256: e.SHA256}
	check := in.checkOptions()
	check.SHA256 = e.SHA256
	progress := func(done int64) { opts.progress(StageInstalling, done, p.Size) }
	outcome, err := in.game.Install(ctx, p, pose.InstallOptions{Label: label, Check: check, Progress: progress})
	if err == nil && !outcome.Unchanged {
		in.log.Installed(e.City, len(p.Files))
	}
	return outcome, p.Manifest, err
}
