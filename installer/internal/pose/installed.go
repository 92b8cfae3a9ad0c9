package pose

import (
	"context"
	"errors"
	"os"
	"path/filepath"
	"slices"
	"strings"

	"github.com/lifeplay-revival/reprise/installer/internal/layout"
	"github.com/lifeplay-revival/reprise/internal/winname"
)

// An Installed is a pack that the game has. One without a receipt is labelled from its .uplugin, and has no hash.
type Installed struct {
	ID string
	Label
	Damaged bool // as far as a quick look tells; Verify has the last word
}

// Installed returns the packs that the game has, by their ids in lower case.
func (g *Game) Installed() map[string]Installed {
	packs := map[string]Installed{}
	entries, _ := os.ReadDir(g.parentOf(partMods))
	for _, e := range entries {
		l := g.locate(e.Name())
		if r, err := l.open(); !errors.Is(err, ErrNotInstalled) {
			packs[strings.ToLower(l.id)] = Installed{l.id, r.Label, g.looksDamaged(l, r)}
		}
	}
	return packs
}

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

// A fileState is a file of a receipt at one time of its life.
type fileState struct {
	receiptFile
	modified int64
}

// Files up to this size are read by a quick look, if they were written after their receipt.
const maxQuickRead = 1 << 20

// looksDamaged is quick enough for a list of every city: it compares sizes, and recalls what Verify has found.
func (g *Game) looksDamaged(l location, r *receipt) bool {
	written, err := os.Stat(l.parts[partReceipt])
	return err == nil && slices.ContainsFunc(r.Files, func(f receiptFile) bool {
		info, err := os.Stat(l.file(f.Path))
		if err != nil || info.Size() != f.Size {
			return !winname.IsSystemFile(f.Path)
		}
		if same, known := g.verdicts.Load(fileState{f, info.ModTime().UnixNano()}); known {
			return !same.(bool)
		}
		return f.Size <= maxQuickRead && info.ModTime().After(written.ModTime()) && g.checkFile(context.Background(), l, f) != nil
	})
}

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
				if isPlugin = depth > 0; !layout.IsSame(dir, child(mods, id)) {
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
