package pose

import (
	"slices"
	"strings"

	"github.com/lifeplay-revival/reprise/internal/cause"
	"github.com/lifeplay-revival/reprise/internal/cli/hint"
)

// Versions returns the backups that a rollback may bring back, from the newest.
// Copies of the very pack that is installed, such as a repair leaves, are not among them.
func (g *Game) Versions(id string) []Backup {
	return g.otherThanInstalled(g.allBackups()[strings.ToLower(id)])
}

func (g *Game) otherThanInstalled(ofPack []Backup) []Backup {
	if len(ofPack) == 0 {
		return nil
	}
	installed := g.Label(ofPack[0].ID).ZipSHA256
	return slices.DeleteFunc(ofPack, func(b Backup) bool {
		return installed != "" && strings.EqualFold(g.BackupLabel(b).ZipSHA256, installed)
	})
}

// NewestBackups returns, for each pack, the newest backup that a rollback may bring back. The key is the pack's id in lower case.
func (g *Game) NewestBackups() map[string]Backup {
	newest := map[string]Backup{}
	for id, backups := range g.allBackups() {
		if versions := g.otherThanInstalled(backups); len(versions) > 0 {
			newest[id] = versions[0]
		}
	}
	return newest
}

// ErrNoSuchBackup is the answer for a backup that has come back, or was moved, since it was listed.
var ErrNoSuchBackup = cause.Tag(cause.CityChanged, hint.New("it has changed since that earlier version was shown, so nothing was done", "look at it again"))

// findVersion returns the one of Versions whose folder is dir.
func (g *Game) findVersion(id, dir string) (Backup, error) {
	for _, b := range g.Versions(id) {
		if b.Dir == dir {
			return b, nil
		}
	}
	return Backup{}, ErrNoSuchBackup
}

// CameBefore reports whether this game had the zip with that hash before it had the installed one.
func (g *Game) CameBefore(p Installed, zipSHA256 string) bool {
	return slices.ContainsFunc(g.allBackups()[strings.ToLower(p.ID)], func(b Backup) bool {
		r, _ := g.foldersOf(b).locate(b.ID).readReceipt()
		return strings.EqualFold(r.ZipSHA256, zipSHA256) && r.Time.Before(p.Time)
	})
}
