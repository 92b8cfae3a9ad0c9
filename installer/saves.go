package installer

import (
	"errors"
	"io/fs"
	"maps"
	"os"
	"path/filepath"
	"slices"
	"strings"

	"github.com/lifeplay-revival/reprise/installer/internal/layout"
	"github.com/lifeplay-revival/reprise/internal/cli/hint"
	"github.com/lifeplay-revival/reprise/internal/names"
	"github.com/lifeplay-revival/reprise/internal/safefile"
)

const (
	savesFolder = "Saves"
	sessionSlot = "_session"
)

// SavesOptions tells [FindSaves] where the game is, and how it is started.
type SavesOptions struct {
	Game, Saved string // as in Options
	NoRedirect  bool   // like the game's -LPNoSavesRedirect: everything stays in Content
}

// Saves applies the game's rule on where save files lie. It never copies, moves or deletes.
type Saves struct {
	ContentDir string
	SavedDir   string
	// Warning is set if the folder that was taken for the game has none of its marks.
	Warning string

	noRedirect bool
}

// FindSaves finds the game's Content and Saved folders.
func FindSaves(opts SavesOptions) (*Saves, error) {
	folders, err := layout.Find(opts.Game, opts.Saved)
	if err != nil {
		return nil, err
	}
	content, _ := layout.Child(folders.Game, "Content")
	saves := &Saves{ContentDir: content, SavedDir: folders.Saved, noRedirect: opts.NoRedirect}
	if folders.Unmarked {
		saves.Warning = UnmarkedError(folders.Game).Error()
	}
	return saves, nil
}

// Resolve returns where the game reads, or writes, a path that is relative to Content.
func (s *Saves) Resolve(path string, write bool) (string, error) {
	elements := strings.FieldsFunc(path, func(r rune) bool { return r == '/' || r == '\\' })
	// The game redirects "Saves/" and all below it, but not "Saves" without a slash.
	hasSlash := len(elements) > 1 || strings.TrimRight(path, `/\`) != path
	inSaves := len(elements) > 0 && strings.EqualFold(elements[0], savesFolder) && hasSlash
	if s.noRedirect || !inSaves {
		return filepath.Join(s.ContentDir, filepath.Join(elements...)), nil
	}
	if slices.Contains(elements, "..") {
		return "", hint.New(path+" leaves its folder with ..", "give the path from Content, such as Saves/Slot1/Player.sav")
	}
	dir, _ := layout.Child(s.SavedDir, savesFolder)
	if len(elements) == 1 {
		return dir, nil
	}
	// A slot that only Content has is read from there, but is never written there.
	slot, inSaved := layout.Child(dir, elements[1])
	oldSlot, inContent := findSlot(s.ContentDir, elements[1])
	if inContent && !inSaved && !write && !strings.EqualFold(elements[1], sessionSlot) {
		slot = oldSlot
	}
	return filepath.Join(slot, filepath.Join(elements[2:]...)), nil
}

func findSlot(root, name string) (path string, exists bool) {
	dir, _ := layout.Child(root, savesFolder)
	path, _ = layout.Child(dir, name)
	return path, layout.IsDir(path)
}

// A Slot is one saved game.
type Slot struct {
	Name string
	// ReadFrom is the folder that the game reads. It is empty if the game doesn't see the slot.
	ReadFrom string
	// AtRisk is true if ReadFrom would be lost with the game's folder.
	AtRisk bool
	// Unread is a copy of the slot that the game ignores.
	Unread string
}

// Slots lists the slots of Saved/Saves and of Content/Saves, by name.
func (s *Saves) Slots() ([]Slot, error) {
	byName := map[string]Slot{}
	for _, root := range []string{s.SavedDir, s.ContentDir} {
		dir, _ := layout.Child(root, savesFolder)
		entries, err := os.ReadDir(dir)
		if err != nil && !errors.Is(err, fs.ErrNotExist) {
			return nil, err
		}
		for _, e := range entries {
			path, key := filepath.Join(dir, e.Name()), names.Fold(e.Name())
			if !layout.IsDir(path) || key == sessionSlot {
				continue
			}
			slot := byName[key]
			slot.Name = e.Name()
			// Saved is listed first, so a slot in Content is read only if none in Saved is.
			if root == s.SavedDir && !s.noRedirect || root == s.ContentDir && slot.ReadFrom == "" {
				slot.ReadFrom, slot.AtRisk = path, s.liesInGame(path)
			} else {
				slot.Unread = path
			}
			byName[key] = slot
		}
	}
	slots := []Slot{}
	for _, key := range slices.Sorted(maps.Keys(byName)) {
		slots = append(slots, byName[key])
	}
	return slots, nil
}

// liesInGame reports whether deleting the game would delete path. That includes the game's own LifePlay/Saved.
func (s *Saves) liesInGame(path string) bool {
	game := filepath.Dir(s.ContentDir)
	if outer := filepath.Dir(game); safefile.Exists(filepath.Join(outer, "LifePlay.exe")) {
		game = outer
	}
	return layout.IsInside(path, game)
}
