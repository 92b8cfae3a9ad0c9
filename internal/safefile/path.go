package safefile

import (
	"os"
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

// Exists reports whether anything, even a broken link, has that name.
func Exists(path string) bool {
	_, err := os.Lstat(path)
	return err == nil
}

// IsFile reports whether path leads to an ordinary file, which a read can't hang on.
func IsFile(path string) bool {
	info, err := os.Stat(path)
	return err == nil && info.Mode().IsRegular()
}

// NearestExisting returns path, or else its closest ancestor that exists, as an absolute path.
func NearestExisting(path string) string {
	if abs, err := filepath.Abs(path); err == nil {
		path = abs
	}
	for !Exists(path) && filepath.Dir(path) != path {
		path = filepath.Dir(path)
	}
	return path
}
