package installer

import (
	"context"
	"errors"
	"fmt"
	"slices"
	"strings"

	"github.com/lifeplay-revival/reprise/installer/internal/pose"
	"github.com/lifeplay-revival/reprise/internal/catalog"
	"github.com/lifeplay-revival/reprise/internal/pack"
)

// StageInstalling is the stage that [GetOptions].Progress is told once the pose has begun.
const StageInstalling = "Installing"

// Install downloads the city as [Installer.Download] does, and poses it. A pack that was installed
// moves to _ancien, and comes back on any failure. ctx can't stop the final renames.
func (in *Installer) Install(ctx context.Context, c City, opts GetOptions) (Result, error) {
	v, err := in.viewForPosing()
	if err != nil {
		return Result{}, err
	}
	e, err := v.offeredEntry(c)
	if err != nil {
		return Result{}, err
	}
	unchanged := Result{Message: fmt.Sprintf("%s %s is already installed, and intact.", c.Title, c.Version), Warnings: in.duplicateWarnings(c)}
	// The game is read again, since it may have changed after c was listed.
	if strings.EqualFold(in.game.Label(c.Pack).ZipSHA256, e.SHA256) {
		report, err := in.game.Verify(ctx, c.Pack)
		if err == nil && len(report.Faults) == 0 && v.checkFit(e.SHA256, report.Manifest) == nil {
			return unchanged, nil
		}
	}
	downloaded, err := in.Download(ctx, c, opts)
	if err != nil {
		return Result{}, err
	}
	// The pack may have been withdrawn since the lists were read.
	in.askHostsAgain(ctx)
	in.Refresh()
	if _, err := in.view.Load().offeredEntry(c); err != nil {
		return Result{}, err
	}
	result, err := in.pose(ctx, e.Entry, downloaded.Zip, opts)
	if err != nil {
		return Result{}, failed("Install", err)
	}
	if !result.Changed {
		return unchanged, nil
	}
	result.Message = "Installed. " + restartToPlay(c)
	result.Warnings = slices.Concat(result.Warnings, in.termsWarnings(e), in.duplicateWarnings(c))
	return result, nil
}

func restartToPlay(c City) string { return "Restart the game to play " + c.Title + "." }

// pose checks the zip against the game as it is now, and puts the pack in place. The caller gives the Result its Message.
func (in *Installer) pose(ctx context.Context, e catalog.Entry, zipPath string, opts GetOptions) (_ Result, err error) {
	defer func() {
		if err != nil {
			err = in.explain(err)
			in.log.InstallFailed(e.City, err, !errors.Is(err, pose.ErrNotUndone))
		}
	}()
	v, err := in.viewForPosing()
	if err != nil {
		return Result{}, err
	}
	p, err := pack.Open(zipPath, e.Pack)
	if err != nil {
		return Result{}, err
	}
	defer p.Close()
	if err := v.checkFit(e.SHA256, p.Manifest); err != nil {
		return Result{}, err
	}
	check := v.checkOptions()
	check.SHA256 = e.SHA256
	outcome, err := in.game.Install(ctx, p, pose.InstallOptions{
		Label: pose.Label{City: e.City, Version: e.Version, ZipSHA256: e.SHA256}, Check: check,
		Progress: func(done int64) { opts.progress(StageInstalling, done, p.Size) },
	})
	if err != nil || outcome.Unchanged {
		return Result{}, err
	}
	in.log.Installed(e.City, len(p.Files))
	result := Result{Zip: zipPath, Backup: outcome.Backup, Changed: true}
	if doubt := p.Warning(); doubt != "" {
		result.Warnings = []Warning{{"Not everything in this map could be checked against your game.", doubt}}
	}
	return result, nil
}
