package settings

import (
	"fmt"
	"os"
	"path/filepath"
	"regexp"
	"strings"
	"unicode"
	"unicode/utf8"

	"github.com/lifeplay-revival/reprise/cmd/reprise/internal/options"
	"github.com/lifeplay-revival/reprise/internal/cli/hint"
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

var shellWord = regexp.MustCompile(`^~(?:$|[/\\])|%[A-Za-z_][\w()]*%|(?i:\$env:\w+|^\$HOME\b)`)

// checkPath refuses what only a shell would have made a path of, unless a file really has that name.
func checkPath(o *options.Option, dir, value string) error {
	if o.Kind != options.Path && o != options.Engine || safefile.Exists(safefile.Resolve(dir, value)) {
		return nil
	}
	const quotes = `"“”„«»‘’'`
	hidden := strings.IndexFunc(value, func(r rune) bool { return unicode.IsControl(r) || unicode.Is(unicode.Cf, r) })
	switch word := shellWord.FindString(value); {
	case word != "":
		return hint.Wrap(fmt.Errorf("%s holds %s, which only a shell replaces", o.Name, strings.TrimRight(word, `/\`)), "write the path in full")
	case hidden >= 0:
		r, _ := utf8.DecodeRuneInString(value[hidden:])
		return hint.Wrap(fmt.Errorf("%s holds the invisible character %U, as a pasted path may", o.Name, r), "type the path again")
	case strings.Contains(value, `"`) || strings.TrimLeft(value, quotes) != value && strings.TrimRight(value, quotes) != value:
		return hint.Wrap(fmt.Errorf("%s has quotation marks inside its quotes, as \"Copy as path\" gives", o.Name), "remove the inner ones")
	}
	return nil
}
