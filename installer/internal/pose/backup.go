package pose

import (
	"cmp"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"time"

	"github.com/lifeplay-revival/reprise/installer/internal/layout"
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

// A Backup is a copy of a pack in _ancien. Where the game is spread over several volumes,
// so is the copy, in folders of the same name.
type Backup struct {
	ID   string
	Dir  string // the folder that holds its Mods part
	Time time.Time

	searched []string // the BackupDirs, which may hold its other parts
}

// BackupDirs returns the _ancien folders that this game may have used.
func (g *Game) BackupDirs() []string {
	dirs := g.workDirs()
	for i, dir := range dirs {
		dirs[i] = filepath.Join(dir, backupFolder)
	}
	return dirs
}

// allBackups returns each pack's copies, newest first, by its id in lower case.
func (g *Game) allBackups() map[string][]Backup {
	all, dirs := map[string][]Backup{}, g.BackupDirs()
	for _, ancien := range dirs {
		entries, _ := os.ReadDir(ancien)
		for _, e := range entries {
			dir := filepath.Join(ancien, e.Name())
			packs, _ := os.ReadDir(filepath.Join(dir, "Mods"))
			for _, p := range packs {
				at, named := backupTimeOf(e, p.Name())
				key := strings.ToLower(p.Name())
				if named && hasFiles(inFolder(dir, partMods, p.Name())) && !g.belongsToAnother(dir) {
					all[key] = append(all[key], Backup{p.Name(), dir, at, dirs})
				}
			}
		}
	}
	for _, backups := range all {
		slices.SortStableFunc(backups, func(a, b Backup) int { return b.Time.Compare(a.Time) })
	}
	return all
}

// backupTimeOf returns when a folder of _ancien was made, if it is named after the pack.
func backupTimeOf(e os.DirEntry, id string) (at time.Time, named bool) {
	stamp, named := strings.CutPrefix(strings.ToLower(e.Name()), strings.ToLower(id)+"-")
	if !named {
		return at, false
	}
	if at, err := time.Parse(backupTime, stamp); err == nil {
		return at, true
	}
	// The name has no time in our format, because the game's own installer or the player chose it.
	info, err := e.Info()
	if err != nil {
		return at, false
	}
	return info.ModTime(), true
}

// newBackup names the folders of a new backup. Their time is later than any other's, even if the clock was set back.
func (g *Game) newBackup(workDirs folders, id string) folders {
	at := g.now().Truncate(time.Second)
	for _, ancien := range g.BackupDirs() {
		entries, _ := os.ReadDir(ancien)
		for _, e := range entries {
			if earlier, named := backupTimeOf(e, id); named && !at.After(earlier) {
				at = earlier.Truncate(time.Second).Add(time.Second)
			}
		}
	}
	backup := folders{}
	for p, dir := range workDirs {
		backup[p] = filepath.Join(dir, backupFolder, id+"-"+at.UTC().Format(backupTime))
	}
	return backup
}

// foldersOf finds the parts of a backup.
func (g *Game) foldersOf(b Backup) folders {
	found := folders{}
	for _, ancien := range append([]string{filepath.Dir(b.Dir)}, b.searched...) {
		dir := filepath.Join(ancien, filepath.Base(b.Dir))
		for _, p := range leavingOrder {
			if found[p] == "" && safefile.Exists(inFolder(dir, p, b.ID)) && (dir == b.Dir || !g.belongsToAnother(dir)) {
				found[p] = dir
			}
		}
	}
	for _, p := range leavingOrder {
		found[p] = cmp.Or(found[p], b.Dir)
	}
	return found
}

// belongsToAnother reports whether another game made the backup. It is false if that game is gone, since
// it may be this one, moved. It is also false inside this game's folder, which may have been copied with its backups.
func (g *Game) belongsToAnother(backup string) bool {
	o, err := readRecord[origin](originPath(backup), recordFormat)
	if err != nil || layout.IsInside(backup, g.root) {
		return false
	}
	return layout.IsDir(o.Game) && !layout.IsSame(o.Game, g.root)
}

// removeIfEmptied removes a folder of _ancien that holds no part any more.
func removeIfEmptied(dir, id string) {
	holds := func(p part) bool { return safefile.Exists(inFolder(dir, p, id)) }
	if filepath.Base(filepath.Dir(dir)) != backupFolder || slices.ContainsFunc(leavingOrder, holds) {
		return
	}
	// os.Remove fails on a folder that isn't empty, so anything that the player has put there stays.
	for _, path := range []string{originPath(dir), filepath.Join(dir, "Mods"), filepath.Join(dir, "Content", "Modules"), filepath.Join(dir, "Content"), dir} {
		_ = os.Remove(path)
	}
}
