package safefile

import (
	"os"
	"path/filepath"
)

// RemoveAll is os.RemoveAll for scratch work. It also removes folders that a program left
// read-only, and works where the system lacks the call that os.RemoveAll prefers, as Wine does.
func RemoveAll(path string) error {
	if os.RemoveAll(path) == nil {
		return nil
	}
	return removeEach(path)
}

func removeEach(path string) error {
	// Lstat calls neither a link nor a junction a folder, so what they point to is safe.
	if info, err := os.Lstat(path); err == nil && info.IsDir() {
		_ = os.Chmod(path, 0o700) // if this fails, so does the removal
		entries, _ := os.ReadDir(path)
		for _, e := range entries {
			_ = removeEach(filepath.Join(path, e.Name())) // what resists fails the folder's own removal
		}
	}
	return os.Remove(path)
}
