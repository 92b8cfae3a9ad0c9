package installer

import (
	"cmp"
	"context"
	"fmt"
	"slices"
	"strings"
	"time"

	"github.com/lifeplay-revival/reprise/installer/internal/pose"
	"github.com/lifeplay-revival/reprise/internal/cause"
	"github.com/lifeplay-revival/reprise/internal/cli/hint"
)

// A Backup is a copy of a city in _ancien.
type Backup struct {
	Path    string
	Version string    // empty if unknown
	Needs   string    // the oldest game version that it runs on, if it says
	Time    time.Time // when it was set aside
	// Checked is false for a copy that was placed by hand. Damaged is true if a file is missing or changed.
	Checked, Damaged bool
	Withdrawn        bool
	// Unfit says why this game won't load it. Such a copy can't come back.
	Unfit error
}

// Backups returns the versions of a city that a rollback may bring back, the last to be set aside first.
// It reads their files. Of several copies of one pack, it returns the newest that is intact.
func (in *Installer) Backups(ctx context.Context, c City) ([]Backup, error) {
	var (
		v        = in.view.Load()
		backups  []Backup
		position = map[string]int{} // in backups, by the hash of the zip
	)
	for _, kept := range in.game.Versions(c.Pack) {
		zip := strings.ToLower(cmp.Or(in.game.BackupLabel(kept).ZipSHA256, kept.Dir))
		i, seen := position[zip]
		if seen && !backups[i].Damaged {
			continue
		}
		b := in.checkBackup(ctx, v, kept)
		if !seen {
			position[zip] = len(backups)
			backups = append(backups, b)
		} else if !b.Damaged {
			backups[i] = b
		}
	}
	return backups, cmp.Or(ctx.Err(), in.CheckLinks())
}

func (in *Installer) checkBackup(ctx context.Context, v *view, b pose.Backup) Backup {
	report, err := in.game.VerifyBackup(ctx, b)
	return Backup{
		Path: b.Dir, Version: report.Version, Needs: report.Manifest.GameVersion, Time: b.Time,
		Checked: err == nil, Damaged: len(report.Faults) > 0,
		Withdrawn: v.isWithdrawn(entryOf(b.ID, report.Label)), Unfit: v.checkFit(report.ZipSHA256, report.Manifest),
	}
}

// Rollback swaps what is installed of the city, if anything, with the one of its [Installer.Backups] at path.
// With an empty path, it takes the first that fits the game, and an intact one if it can.
// With a path, a repeated call fails instead of undoing the first, because that backup is gone.
func (in *Installer) Rollback(ctx context.Context, c City, path string) (Result, error) {
	v, err := in.viewForPosing()
	if err != nil {
		return Result{}, failed("Rollback", err)
	}
	b, err := in.chooseBackup(ctx, c, path)
	if err != nil {
		return Result{}, failed("Rollback", fmt.Errorf("%s: %w", c.Title, err))
	}
	name := strings.TrimSpace(c.Title + " " + b.Version)
	if b.Unfit != nil {
		return Result{}, failed("Rollback", fmt.Errorf("%s: %w", name, b.Unfit))
	}
	setAside, err := in.game.Rollback(ctx, c.Pack, b.Path, v.checkOptions())
	if b.Damaged && cause.Of(err) == cause.BadPack {
		why, _ := hint.Split(err)
		err = cause.Tag(cause.DamagedBackup, hint.Wrap(fmt.Errorf("that copy is too damaged for the game to load (%s)", why), "install the city again"))
	}
	if err != nil {
		return Result{}, failed("Rollback", fmt.Errorf("%s: %w", name, in.explain(err)))
	}
	result := Result{Message: "Rolled back to " + cmp.Or(b.Version, "the previous version") + ".", Backup: setAside, Changed: true}
	if setAside == "" {
		result.Message = "Brought back " + name + "."
	}
	if b.Damaged {
		result.Warnings = append(result.Warnings, Warning{Text: "The copy that came back is damaged. Repair it before you play."})
	} else {
		result.Message += " " + restartToPlay(c)
	}
	if b.Withdrawn {
		result.Warnings = append(result.Warnings, Warning{Text: "This version was withdrawn by its maker."})
	}
	result.Warnings = append(result.Warnings, in.duplicateWarnings(c)...)
	return result, nil
}

func (in *Installer) chooseBackup(ctx context.Context, c City, path string) (Backup, error) {
	backups, err := in.Backups(ctx, c)
	switch {
	case err != nil:
		return Backup{}, err
	case path == "" && len(backups) == 0:
		return Backup{}, fmt.Errorf("no earlier version is kept in %s", in.game.BackupDirs()[0])
	case path == "":
		i := slices.IndexFunc(backups, func(b Backup) bool { return b.Unfit == nil && !b.Damaged })
		if i < 0 {
			i = max(0, slices.IndexFunc(backups, func(b Backup) bool { return b.Unfit == nil }))
		}
		return backups[i], nil
	}
	i := slices.IndexFunc(backups, func(b Backup) bool { return b.Path == path })
	if i < 0 {
		return Backup{}, pose.ErrNoSuchBackup
	}
	return backups[i], nil
}
