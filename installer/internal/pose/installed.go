package pose

import (
	"errors"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"time"

	"github.com/lifeplay-revival/reprise/installer/internal/layout"
	"github.com/lifeplay-revival/reprise/internal/pack"
	"github.com/lifeplay-revival/reprise/internal/safefile"
)

// An Installed is a pack that the game has. One without a receipt is labelled from its .uplugin, and has no hash.
type Installed struct {
	ID string
	Label
	Time     time.Time // of its install
	Manifest pack.Manifest
	Damaged  bool   // judged by sizes and earlier findings; only Verify reads every file
	Stamp    uint32 // changes when the size or the time of a file does
}

// Installed returns the packs that the game has, whole or not, by their ids in lower case.
func (g *Game) Installed() map[string]Installed {
	entries, _ := os.ReadDir(g.parentOf(partMods))
	// A pack that has lost its Mods folder is found by its module. An unplugged drive would look the same, so it is ruled out first.
	if g.CheckLinks() == nil {
		modules, _ := os.ReadDir(g.parentOf(partModules))
		entries = append(entries, slices.DeleteFunc(modules, func(e os.DirEntry) bool { return !g.hasReceipt(e.Name()) })...)
	}
	packs := map[string]Installed{}
	for _, e := range entries {
		key := strings.ToLower(e.Name())
		if _, seen := packs[key]; seen {
			continue
		}
		l := g.locate(e.Name())
		if r, err := l.open(); !errors.Is(err, ErrNotInstalled) {
			damaged, stamp := g.quickCheck(l, r)
			packs[key] = Installed{l.id, r.Label, r.Time, r.manifest, damaged, stamp}
		}
	}
	return packs
}

func (g *Game) hasReceipt(id string) bool { return safefile.Exists(g.inGame(partReceipt, id)) }

// Label returns the label of an installed pack, or the zero Label.
func (g *Game) Label(id string) Label {
	r, _ := g.locate(id).open()
	return r.Label
}

// BackupLabel returns the label of a backup.
func (g *Game) BackupLabel(b Backup) Label {
	r, _ := g.foldersOf(b).locate(b.ID).readReceipt()
	return r.Label
}

// File returns where a file of an installed pack lies, given its path below LifePlay/.
func (g *Game) File(id, path string) string { return g.locate(id).file(path) }

const maxPluginDepth = 4

// Duplicates returns, by id in lower case, the folders other than Mods/<pack> that hold a pack's
// .uplugin. Unreal names a plugin after that file and looks for it at any depth, so it finds them too.
func (g *Game) Duplicates() map[string][]string {
	duplicates, mods := map[string][]string{}, g.parentOf(partMods)
	var search func(dir string, depth int)
	search = func(dir string, depth int) {
		entries, _ := os.ReadDir(dir)
		isPlugin := false
		for _, e := range entries {
			if id, ok := strings.CutSuffix(strings.ToLower(e.Name()), ".uplugin"); ok {
				isPlugin = depth > 0
				if !layout.IsSame(dir, child(mods, id)) {
					duplicates[id] = append(duplicates[id], dir)
				}
			}
		}
		for _, e := range entries {
			if !isPlugin && depth < maxPluginDepth && !e.Type().IsRegular() {
				search(filepath.Join(dir, e.Name()), depth+1)
			}
		}
	}
	entries, _ := os.ReadDir(g.root)
	for _, e := range entries {
		if strings.EqualFold(e.Name(), "Mods") {
			search(filepath.Join(g.root, e.Name()), 0)
		}
	}
	return duplicates
}
