package installer

import (
	"context"
	"errors"
	"fmt"
	"io/fs"
	"path/filepath"
	"strings"

	"github.com/lifeplay-revival/reprise/installer/internal/pose"
	"github.com/lifeplay-revival/reprise/internal/cause"
	"github.com/lifeplay-revival/reprise/internal/cli/hint"
	"github.com/lifeplay-revival/reprise/internal/names"
)

// Verify reads the city's installed files, and compares them with the receipt that was written at install.
// Files that are missing or changed are an error. Having no receipt is not.
func (in *Installer) Verify(ctx context.Context, c City) (Result, error) {
	if err := in.CheckLinks(); err != nil {
		return Result{}, err
	}
	report, err := in.game.Verify(ctx, c.Pack)
	name := strings.TrimSpace(c.Title + " " + report.Version)
	result := Result{Warnings: in.duplicateWarnings(c)}
	switch {
	case c.State == StateBase:
		return Result{Message: c.Title + " comes with the game, so there is no pack to verify."}, nil
	case errors.Is(err, pose.ErrNoReceipt):
		result.Message = name + " was not checked: it was placed by hand or by the game."
	case err != nil:
		return Result{}, fmt.Errorf("%s: %w", c.Title, err)
	case len(report.Faults) > 0:
		return Result{}, cause.Tag(cause.Damaged, fmt.Errorf("%s is damaged, and needs a repair:\n  %s", name, strings.Join(report.Faults, "\n  ")))
	default:
		result.Message = fmt.Sprintf("%s is intact: %d files checked.", name, report.Files)
	}
	if len(report.Extra) > 0 {
		result.Message += " These were added since:\n  " + strings.Join(report.Extra, "\n  ")
	}
	if err := in.view.Load().checkFit(report.ZipSHA256, report.Manifest); err != nil {
		why, _ := hint.Split(err)
		result.Warnings = append(result.Warnings, Warning{name + " is not made for this version of the game.", why})
	}
	return result, nil
}

// Uninstall moves the city's pack to _ancien, from where [Installer.Rollback] brings it back.
func (in *Installer) Uninstall(ctx context.Context, c City) (Result, error) {
	if c.State == StateBase {
		return Result{}, failed("Uninstall", fmt.Errorf("%s comes with the game", c.Title))
	}
	if err := in.CheckPackaged(); err != nil {
		return Result{}, failed("Uninstall", err)
	}
	backup, err := "", pose.ErrNotInstalled
	if c.Pack != "" {
		backup, err = in.game.Uninstall(ctx, c.Pack)
	}
	if err != nil {
		return Result{}, failed("Uninstall", fmt.Errorf("%s: %w", c.Title, in.explain(err)))
	}
	return Result{Message: "Uninstalled " + c.Title + ".", Backup: backup, Changed: true, Warnings: in.duplicateWarnings(c)}, nil
}

func (in *Installer) duplicateWarnings(c City) []Warning {
	if text := duplicateWarning(in.game.Duplicates()[strings.ToLower(c.Pack)]); text != "" {
		return []Warning{{Text: text}}
	}
	return nil
}

// A Folder holds files that were set aside rather than deleted. Only the player empties it.
type Folder struct {
	Path string `json:"path"`
	Size int64  `json:"bytes"`
	// Rejected is true for _rejet, which holds wrong downloads, and false for an _ancien.
	Rejected bool `json:"-"`
}

// SetAside returns the _ancien and _rejet folders that hold anything.
func (in *Installer) SetAside() []Folder {
	folders := []Folder{}
	for _, dir := range append(in.game.BackupDirs(), in.store.RejectDir()) {
		if size := folderSize(dir); size > 0 {
			folders = append(folders, Folder{Path: dir, Size: size, Rejected: dir == in.store.RejectDir()})
		}
	}
	return folders
}

// folderSize doesn't count what can't be read, or what Explorer has added.
func folderSize(dir string) (size int64) {
	_ = filepath.WalkDir(dir, func(_ string, d fs.DirEntry, _ error) error {
		if d != nil && d.Type().IsRegular() && !names.IsSystemFile(d.Name()) {
			if info, err := d.Info(); err == nil {
				size += info.Size()
			}
		}
		return nil
	})
	return size
}
