package safefile

import (
	"path/filepath"
	"strings"
)

// Relative returns path as seen from dir, with forward slashes, so that the two can move
// together. On another drive there is no such path, and the result is absolute.
func Relative(dir, path string) string {
	absDir, _ := filepath.Abs(dir)
	absPath, _ := filepath.Abs(path)
	if rel, err := filepath.Rel(absDir, absPath); err == nil {
		return filepath.ToSlash(rel)
	}
	return filepath.ToSlash(absPath)
}

// Resolve undoes Relative. It takes either slash, as people type them.
func Resolve(dir, path string) string {
	path = filepath.FromSlash(strings.ReplaceAll(path, `\`, "/"))
	if filepath.IsAbs(path) {
		return path
	}
	return filepath.Join(dir, path)
}

// Same reports whether two paths are two spellings of the same path.
func Same(a, b string) bool { return Relative(a, b) == "." }
