// Package layout finds the game's folder and its Saved folder.
package layout

import (
	"errors"
	"fmt"
	"os"
	"path/filepath"
	"slices"
	"strings"

	"github.com/lifeplay-revival/reprise/internal/safefile"
	"github.com/lifeplay-revival/reprise/internal/winname"
)

const gameFolder = "LifePlay"

// ErrNoGame tells that the game's folder must be named.
var ErrNoGame = errors.New("the game was not found")

// Folders are absolute paths.
type Folders struct {
	Game  string // LifePlay/
	Saved string
}

// Find completes the folders that the player named; either may be empty.
func Find(game, saved string) (f Folders, err error) {
	if f.Game, err = findGame(game); err != nil {
		return f, err
	}
	switch local := os.Getenv("LOCALAPPDATA"); {
	case saved != "":
	case local != "" && IsDir(filepath.Join(local, "LifePlay-Revival", "Saved")):
		saved = filepath.Join(local, "LifePlay-Revival", "Saved")
	default:
		saved = filepath.Join(f.Game, "Saved")
	}
	f.Saved, err = filepath.Abs(saved)
	return f, err
}

func findGame(named string) (string, error) {
	if named != "" {
		dir, err := filepath.Abs(named)
		if err != nil {
			return "", err
		}
		if root := descend(dir); root != "" {
			return root, nil
		}
		return "", fmt.Errorf("%w: %s neither is nor holds a %s folder", ErrNoGame, dir, gameFolder)
	}
	current, _ := os.Getwd()
	for _, dir := range []string{ProgramDir(), current} {
		for ; dir != ""; dir = parent(dir) {
			if root := descend(dir); root != "" && looksLikeGame(root) {
				return root, nil
			}
		}
	}
	return "", fmt.Errorf("%w near this program or the current folder", ErrNoGame)
}

func parent(dir string) string {
	if up := filepath.Dir(dir); up != dir {
		return up
	}
	return ""
}

// descend returns the innermost LifePlay folder, since the one that holds it often has that name too.
func descend(dir string) string {
	if IsWorkingCopy(dir) {
		return dir
	}
	if child, ok := Child(dir, gameFolder); ok && IsDir(child) {
		return descend(child)
	}
	if strings.EqualFold(filepath.Base(dir), gameFolder) && IsDir(dir) {
		return dir
	}
	return ""
}

// looksLikeGame keeps the search from settling on a pack that was unzipped in the wrong
// place, which has a README.txt beside it, or on another Unreal project.
func looksLikeGame(root string) bool {
	if IsWorkingCopy(root) {
		projects, _ := os.ReadDir(root)
		return slices.ContainsFunc(projects, func(e os.DirEntry) bool { return strings.HasPrefix(e.Name(), gameFolder) })
	}
	return IsDir(filepath.Join(root, "Binaries")) || IsDir(filepath.Join(root, "Content", "Paks")) ||
		IsDir(filepath.Join(root, "Content")) && !safefile.Exists(filepath.Join(filepath.Dir(root), "README.txt"))
}

// IsWorkingCopy reports whether dir holds the game's sources rather than a packaged game.
func IsWorkingCopy(dir string) bool {
	if !IsDir(filepath.Join(dir, "Source")) {
		return false
	}
	entries, _ := os.ReadDir(dir)
	return slices.ContainsFunc(entries, func(e os.DirEntry) bool { return strings.EqualFold(filepath.Ext(e.Name()), ".uproject") })
}

// ProgramDir returns the folder of the running program, or "".
func ProgramDir() string {
	program, err := os.Executable()
	if err != nil {
		return ""
	}
	return filepath.Dir(program)
}

// Child finds name in dir as Windows would, in any case. If it is absent, it returns the path as spelled.
func Child(dir, name string) (path string, found bool) {
	if path = filepath.Join(dir, name); safefile.Exists(path) {
		return path, true
	}
	entries, _ := os.ReadDir(dir)
	for _, e := range entries {
		if winname.Fold(e.Name()) == winname.Fold(name) {
			return filepath.Join(dir, e.Name()), true
		}
	}
	return path, false
}

// IsDir reports whether path is a folder, or a link to one.
func IsDir(path string) bool {
	info, err := os.Stat(path)
	return err == nil && info.IsDir()
}
