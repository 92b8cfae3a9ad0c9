package pose

import (
	"context"
	"errors"
	"fmt"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"time"

	"github.com/lifeplay-revival/reprise/internal/pack"
	"github.com/lifeplay-revival/reprise/internal/safefile"
)

const (
	backupFolder = "_ancien"
	backupTime   = "20060102-150405" // UTC
)

// An origin names the game that a folder of _ancien was taken from, since several share one.
type origin struct {
	Format int    `json:"format"`
	Game   string `json:"game"`
}

func originPath(backup string) string { return filepath.Join(backup, "origin.json") }

type backup struct {
	dir  string
	time time.Time
}

// BackupDirs returns the _ancien folders that this game may have used.
func (g *Game) BackupDirs() []string { return g.backupDirs(g.downloads) }

func (g *Game) backupDirs(workDir string) []string {
	return slices.Compact([]string{filepath.Join(workDir, backupFolder), filepath.Join(ownDownloads(g.root), backupFolder)})
}

// backups returns the folders named after the pack, newest first.
func (g *Game) backups(workDir, id string) []backup {
	var found []backup
	for _, dir := range g.backupDirs(workDir) {
		entries, _ := os.ReadDir(dir)
		for _, e := range entries {
			stamp, ok := strings.CutPrefix(e.Name(), id+"-")
			if !ok {
				continue
			}
			at, err := time.Parse(backupTime, stamp)
			if err != nil {
				// The game's own installer, or the player, named it.
				info, err := e.Info()
				if err != nil {
					continue
				}
				at = info.ModTime()
			}
			found = append(found, backup{filepath.Join(dir, e.Name()), at})
		}
	}
	slices.SortStableFunc(found, func(a, b backup) int { return b.time.Compare(a.time) })
	return found
}

// newBackupName returns an unused name that is the newest, even if the clock was set back.
func (g *Game) newBackupName(workDir, id string) string {
	at := g.now().Truncate(time.Second)
	if earlier := g.backups(workDir, id); len(earlier) > 0 && !at.After(earlier[0].time) {
		at = earlier[0].time.Add(time.Second)
	}
	return filepath.Join(workDir, backupFolder, id+"-"+at.UTC().Format(backupTime))
}

func (g *Game) newestBackup(workDir, id string) string {
	for _, b := range g.backups(workDir, id) {
		if hasFiles(inFolder(b.dir, partMods, id)) && !g.belongsToAnother(b.dir) {
			return b.dir
		}
	}
	return ""
}

// belongsToAnother is false for a backup whose game is gone: that may be this one, moved.
func (g *Game) belongsToAnother(backup string) bool {
	var o origin
	if readRecord(originPath(backup), &o) != nil {
		return false
	}
	theirs, errTheirs := os.Stat(o.Game)
	ours, errOurs := os.Stat(g.root)
	return errTheirs == nil && errOurs == nil && !os.SameFile(theirs, ours)
}

// HasBackup reports whether Rollback has a pack to bring back.
func (g *Game) HasBackup(id string) bool {
	return pack.CheckID(id) == nil && g.newestBackup(g.downloads, id) != ""
}

// removeIfEmptied removes a folder of _ancien that holds no part any more.
func removeIfEmptied(dir, id string) {
	holds := func(p part) bool { return safefile.Exists(inFolder(dir, p, id)) }
	if filepath.Base(filepath.Dir(dir)) != backupFolder || slices.ContainsFunc(leavingOrder, holds) {
		return
	}
	// os.Remove spares a folder into which the player has put anything.
	for _, path := range []string{originPath(dir), filepath.Join(dir, "Mods"), filepath.Join(dir, "Content", "Modules"), filepath.Join(dir, "Content"), dir} {
		_ = os.Remove(path)
	}
}

// ErrNotInstalled is the answer for a pack that the game doesn't have.
var ErrNotInstalled = errors.New("it is not installed")

// Uninstall moves the pack to a new folder of _ancien, which it returns.
func (g *Game) Uninstall(ctx context.Context, id string) (backup string, err error) {
	if err := pack.CheckID(id); err != nil {
		return "", err
	}
	err = g.locked(ctx, func() error {
		if !safefile.Exists(g.inGame(partMods, id)) && !safefile.Exists(g.inGame(partModules, id)) {
			return ErrNotInstalled
		}
		backup, err = g.swap(id, "", g.workDir())
		return err
	})
	return backup, err
}

// Rollback swaps the pack with its newest backup, unless guard refuses that one. It returns
// the folder that holds what was installed, if anything was.
func (g *Game) Rollback(ctx context.Context, id string, guard func(pack.Manifest) error) (backup string, err error) {
	if err := pack.CheckID(id); err != nil {
		return "", err
	}
	err = g.locked(ctx, func() error {
		workDir := g.workDir()
		source := g.newestBackup(workDir, id)
		if source == "" {
			return fmt.Errorf("no earlier version in %s", filepath.Join(workDir, backupFolder))
		}
		// A damaged pack may come back too: it is what the player had.
		if manifest, err := pack.ReadManifest(source, id); err == nil {
			if err := guard(manifest); err != nil {
				return fmt.Errorf("%s: %w", source, err)
			}
		}
		backup, err = g.swap(id, source, workDir)
		return err
	})
	return backup, err
}
