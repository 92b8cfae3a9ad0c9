package safefile

import (
	"os"
	"path/filepath"
)

// RemoveAll is os.RemoveAll for scratch work. Where the system lacks the call that the
// standard library prefers, as Wine does, it removes the files one by one.
func RemoveAll(path string) error {
	if os.RemoveAll(path) == nil {
		return nil
	}
	return removeEach(path)
}

func removeEach(path string) error {
	// Lstat calls neither a link nor a junction a folder, so what they point to is safe.
	if info, err := os.Lstat(path); err == nil && info.IsDir() {
		entries, _ := os.ReadDir(path)
		for _, e := range entries {
			_ = removeEach(filepath.Join(path, e.Name())) // what resists fails the folder's own removal
		}
	}
	return os.Remove(path)
}
