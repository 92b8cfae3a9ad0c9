package settings

import (
	"os"
	"path/filepath"
	"strings"

	"github.com/lifeplay-revival/reprise/cmd/reprise/internal/options"
	"github.com/lifeplay-revival/reprise/internal/safefile"
)

// isRelative is false for Windows' \maps and D:maps too, which no folder can be put before.
func isRelative(path string) bool {
	return path != "" && filepath.VolumeName(path) == "" && !os.IsPathSeparator(path[0])
}

func mayBePath(o *options.Option) bool { return o.Kind == options.Path || o.Kind == options.Argument }

// fromFile returns a value of the file in dir as the current folder sees it.
func fromFile(o *options.Option, dir, value string) string {
	if !mayBePath(o) || !isRelative(strings.TrimSpace(value)) {
		return value
	}
	path := safefile.Resolve(dir, value)
	if o.Kind == options.Path {
		return path
	}
	// A full path is the same from any current folder, and isn't looked up in PATH.
	if abs, err := filepath.Abs(path); err == nil && (safefile.IsFile(path) || o == options.Engine && strings.ContainsAny(value, `/\`)) {
		return abs
	}
	return value
}

// toFile undoes fromFile.
func toFile(o *options.Option, dir, value string) string {
	if isRelative(value) && (o.Kind == options.Path || o.Kind == options.Argument && safefile.IsFile(value)) {
		return safefile.Relative(dir, value)
	}
	return value
}
