package installer

import (
	"context"
	"errors"
	"fmt"
	"io/fs"
	"path/filepath"
	"slices"
	"strings"

	"github.com/lifeplay-revival/reprise/installer/internal/pose"
	"github.com/lifeplay-revival/reprise/internal/cause"
	"github.com/lifeplay-revival/reprise/internal/names"
)

// CheckLinks refuses a game whose Mods, Content or Saved is a link to a drive that isn't connected,
// or that has been moved since [Open]. What it has installed can't be known then.
func (in *Installer) CheckLinks() error { return in.game.CheckLinks() }

// Verify reads the city's installed files and compares them with the receipt written at
// install. Files that are missing or changed are an error; having no receipt is not.
func (in *Installer) Verify(ctx context.Context, c City) (Result, error) {
	if err := in.CheckLinks(); err != nil {
		return Result{}, err
	}
	report, err := in.game.Verify(ctx, c.Pack)
	name := strings.TrimSpace(c.Name + " " + report.Version)
	switch {
	case c.State == StateBase:
		return Result{Message: c.Name + " comes with the game, so there is no pack to verify."}, nil
	case errors.Is(err, pose.ErrNoReceipt):
		return Result{Message: fmt.Sprintf("%s was not checked: %v.", name, err), Warning: in.warning(c)}, nil
	case err != nil:
		return Result{}, fmt.Errorf("%s: %w", c.Name, err)
	case len(report.Faults) > 0:
		return Result{}, cause.Tag(cause.Damaged, fmt.Errorf("%s is damaged; install it again to mend it:\n  %s", name, strings.Join(report.Faults, "\n  ")))
	}
	message := fmt.Sprintf("%s is intact: %d files checked.", name, report.Files)
	if len(report.Extra) > 0 {
		message += " These were added since:\n  " + strings.Join(report.Extra, "\n  ")
	}
	return Result{Message: message, Warning: in.warning(c)}, nil
}

// Uninstall moves the city's pack to _ancien, from where [Installer.Rollback] brings it back.
func (in *Installer) Uninstall(ctx context.Context, c City) (Result, error) {
	if err := in.checkChangeable(c); err != nil {
		return Result{}, failure{"Uninstall", err}
	}
	backup, err := in.game.Uninstall(ctx, c.Pack)
	if err != nil {
		return Result{}, failure{"Uninstall", fmt.Errorf("%s: %w", c.Name, in.explain(err))}
	}
	return Result{Message: fmt.Sprintf("Uninstalled %s.", c.Name), Backup: backup, Changed: true, Warning: in.warning(c)}, nil
}

func (in *Installer) checkChangeable(c City) error {
	if c.State == StateBase {
		return fmt.Errorf("%s comes with the game", c.Name)
	}
	return in.CheckPackaged()
}

// warning returns a Result's Warning: the lines that aren't empty, and any second copy of the pack.
func (in *Installer) warning(c City, lines ...string) string {
	lines = append(lines, duplicateWarning(in.game.Duplicates()[strings.ToLower(c.Pack)]))
	return strings.Join(slices.DeleteFunc(lines, func(text string) bool { return text == "" }), "\n")
}

// A Folder holds files that were set aside rather than deleted. Only the player empties it.
type Folder struct {
	Path string `json:"path"`
	Size int64  `json:"bytes"`
}

// SetAside returns the _ancien and _rejet folders that hold anything.
func (in *Installer) SetAside() []Folder {
	folders := []Folder{}
	for _, dir := range append(in.game.BackupDirs(), in.store.RejectDir()) {
		f := Folder{Path: dir}
		// What can't be read isn't counted.
		_ = filepath.WalkDir(dir, func(_ string, d fs.DirEntry, _ error) error {
			if d != nil && d.Type().IsRegular() && !names.IsSystemFile(d.Name()) {
				if info, err := d.Info(); err == nil {
					f.Size += info.Size()
				}
			}
			return nil
		})
		if f.Size > 0 {
			folders = append(folders, f)
		}
	}
	return folders
}
