package layout

import "os"

// An Identity lets a running program notice that the game was moved, even if another folder has taken its name.
type Identity struct {
	unmarked os.FileInfo // set only for a folder without a game's marks, which nothing else could recognise
}

// Identify looks at the game in root as it is now.
func Identify(root string) Identity {
	info, err := os.Stat(root)
	if err != nil || isMarked(root) {
		return Identity{}
	}
	os.SameFile(info, info) // Windows only reads a folder's number when it is first compared
	return Identity{info}
}

// IsAt reports whether root still holds a game. A new build in the same place counts.
func (id Identity) IsAt(root string) bool {
	info, err := os.Stat(root)
	return isMarked(root) || err == nil && id.unmarked != nil && os.SameFile(info, id.unmarked)
}

func isMarked(root string) bool { return isGame(root) || IsWorkingCopy(root) }
