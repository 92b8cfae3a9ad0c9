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
	// For Lstat a link or a junction is not a folder, so what it points to is never removed.
	if info, err := os.Lstat(path); err == nil && info.IsDir() {
		_ = os.Chmod(path, 0o700) // If this fails, the removal fails too.
		entries, _ := os.ReadDir(path)
		for _, e := range entries {
			_ = removeEach(filepath.Join(path, e.Name())) // If a file stays, removing its folder fails.
		}
	}
	return os.Remove(path)
}
