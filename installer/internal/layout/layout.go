// Package layout finds the game's folder and its Saved folder.
package layout

import (
	"cmp"
	"errors"
	"fmt"
	"os"
	"path/filepath"
	"slices"
	"strings"

	"github.com/lifeplay-revival/reprise/internal/names"
	"github.com/lifeplay-revival/reprise/internal/safefile"
)

const (
	gameFolder = "LifePlay"
	program    = "LifePlay.exe" // beside gameFolder
)

// ErrNoGame says that the player must name the game's folder.
var ErrNoGame = errors.New("the game was not found")

// Folders are absolute paths.
type Folders struct {
	Game  string // LifePlay/
	Saved string
	// Unmarked is true if Game is called LifePlay, but has none of the marks that isGame looks for.
	Unmarked bool
}

// Find completes the folders that the player named; either may be empty.
func Find(game, saved string) (f Folders, err error) {
	if game == "" {
		f.Game, err = findNearby()
	} else {
		f.Game, err = findNamed(game)
	}
	if err != nil {
		return f, err
	}
	f.Unmarked = !isMarked(f.Game)
	f.Saved, err = filepath.Abs(cmp.Or(saved, defaultSaved(f.Game)))
	return f, err
}

// defaultSaved returns the Saved folder that the game uses when it is started without -UserDir.
func defaultSaved(game string) string {
	local := os.Getenv("LOCALAPPDATA")
	if shared := filepath.Join(local, "LifePlay-Revival", "Saved"); local != "" && IsDir(shared) {
		return shared
	}
	return filepath.Join(game, "Saved")
}

// findNamed finds the game from what the player has named: its folder, the folder that holds it,
// a folder inside either of those, or a program in any of them.
func findNamed(named string) (string, error) {
	dir, err := filepath.Abs(named)
	if err != nil {
		return "", err
	}
	if safefile.IsFile(dir) && strings.EqualFold(filepath.Ext(dir), ".exe") {
		dir = filepath.Dir(dir)
	}
	if IsWorkingCopy(dir) {
		return dir, nil
	}
	nested := nestedFolders(dir)
	if i := slices.IndexFunc(nested, isGame); i >= 0 {
		return nested[i], nil
	}
	// The named folder may lie inside the game. A game that only lies beside it is not the one that was meant.
	for up := parent(dir); up != "" && IsDir(dir); up = parent(up) {
		if isGame(up) {
			return up, nil
		}
		if root, _ := Child(up, gameFolder); has(up, program) && isGame(root) {
			return root, nil
		}
	}
	if len(nested) > 0 {
		return nested[len(nested)-1], nil
	}
	return "", fmt.Errorf("%w: %s neither is nor holds a %s folder", ErrNoGame, dir, gameFolder)
}

// findNearby looks in the program's folder and the current one, and in all the folders above them.
func findNearby() (string, error) {
	current, _ := os.Getwd()
	var nearby []string
	for _, dir := range []string{ProgramDir(), current} {
		for ; dir != ""; dir = parent(dir) {
			nearby = append(nearby, nestedFolders(dir)...)
		}
	}
	// A pack that was unzipped in the wrong place has Content too. Its README.txt tells it from a game.
	mayBeGame := func(root string) bool {
		return !IsWorkingCopy(root) && has(root, "Content") && !has(filepath.Dir(root), "README.txt")
	}
	for _, fits := range []func(string) bool{isGame, mayBeGame} {
		if i := slices.IndexFunc(nearby, fits); i >= 0 {
			return nearby[i], nil
		}
	}
	return "", fmt.Errorf("%w near this program or the current folder", ErrNoGame)
}

// parent returns "" at the top of a drive.
func parent(dir string) string {
	if up := filepath.Dir(dir); up != dir {
		return up
	}
	return ""
}

// nestedFolders returns those of dir, dir/LifePlay, dir/LifePlay/LifePlay... that could be the game.
// The folder that holds the game often has its name, and so has a pack that was unzipped inside it.
func nestedFolders(dir string) (nested []string) {
	for ; IsDir(dir); dir, _ = Child(dir, gameFolder) {
		if strings.EqualFold(filepath.Base(dir), gameFolder) || IsWorkingCopy(dir) {
			nested = append(nested, dir)
		}
	}
	return nested
}

// isGame looks for a game's marks: the files and folders that neither a pack nor another Unreal project has.
func isGame(root string) bool {
	if IsWorkingCopy(root) {
		projects, _ := os.ReadDir(root)
		return slices.ContainsFunc(projects, func(e os.DirEntry) bool { return strings.HasPrefix(e.Name(), gameFolder) })
	}
	content, hasContent := Child(root, "Content")
	return strings.EqualFold(filepath.Base(root), gameFolder) &&
		(has(root, "Binaries") || has(content, "Paks") || hasContent && has(filepath.Dir(root), program))
}

func has(dir, name string) bool {
	_, found := Child(dir, name)
	return found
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
	path = filepath.Join(dir, name)
	if safefile.Exists(path) {
		return path, true
	}
	entries, _ := os.ReadDir(dir)
	folded := names.Fold(name)
	for _, e := range entries {
		if names.Fold(e.Name()) == folded {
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

// IsSame reports whether two paths lead to one file or folder.
func IsSame(a, b string) bool {
	infoA, errA := os.Stat(a)
	infoB, errB := os.Stat(b)
	return errA == nil && errB == nil && os.SameFile(infoA, infoB)
}

// IsInside reports whether path is dir or lies below it, going by their names.
func IsInside(path, dir string) bool {
	rel, err := filepath.Rel(dir, path)
	return err == nil && filepath.IsLocal(rel)
}
