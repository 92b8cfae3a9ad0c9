package settings

import (
	"fmt"
	"os"
	"path/filepath"
	"regexp"
	"strings"
	"unicode"
	"unicode/utf8"

	"github.com/lifeplay-revival/reprise/internal/cli/hint"
	"github.com/lifeplay-revival/reprise/internal/safefile"
)

// isRelative is false for Windows' \maps and D:maps too, since no folder can be put before them.
func isRelative(path string) bool {
	return strings.TrimSpace(path) != "" && filepath.VolumeName(path) == "" && !os.IsPathSeparator(path[0])
}

// fromFile returns a value of the settings in dir as the current folder sees it.
func (k *Key) fromFile(dir, value string) string {
	if k.kind != path && k.kind != engineWord || !isRelative(value) {
		return value
	}
	resolved := safefile.Resolve(dir, value)
	if k.kind == path {
		return resolved
	}
	// A full path is the same from any current folder, and isn't looked up in PATH.
	abs, err := filepath.Abs(resolved)
	if err == nil && (safefile.IsFile(resolved) || k == Engine && strings.ContainsAny(value, `/\`)) {
		return abs
	}
	return value
}

// toFile undoes fromFile. A full path stays as it was typed, unless it is inside dir and so moves with it.
func (k *Key) toFile(dir, value string) string {
	if value == "" || k.kind != path && (k.kind != engineWord || !safefile.IsFile(value)) {
		return value
	}
	if relative := safefile.Relative(dir, value); isRelative(value) || filepath.IsLocal(relative) {
		return relative
	}
	return value
}

var shellWord = regexp.MustCompile(`^~(?:$|[/\\])|%[A-Za-z_][\w()]*%|(?i:\$env:\w+|^\$HOME\b)`)

// checkPath refuses a value that only a shell would turn into a path, unless a file really has that name.
func (k *Key) checkPath(dir, value string) error {
	if k.kind != path && k != Engine {
		return nil
	}
	const quotes = `"“”„«»‘’'`
	var err error
	hidden := strings.IndexFunc(value, func(r rune) bool { return unicode.IsControl(r) || unicode.Is(unicode.Cf, r) })
	switch word := shellWord.FindString(value); {
	case word != "":
		err = hint.Wrap(fmt.Errorf("%s holds %s, which only a shell replaces", k.Name, strings.TrimRight(word, `/\`)), "write the path in full")
	case hidden >= 0:
		r, _ := utf8.DecodeRuneInString(value[hidden:])
		err = hint.Wrap(fmt.Errorf("%s holds the invisible character %U, as a pasted path may", k.Name, r), "type the path again")
	case strings.Contains(value, `"`) || strings.TrimLeft(value, quotes) != value && strings.TrimRight(value, quotes) != value:
		err = hint.Wrap(fmt.Errorf("%s has quotation marks inside its quotes, as \"Copy as path\" gives", k.Name), "remove the inner ones")
	}
	if err != nil && safefile.Exists(safefile.Resolve(dir, value)) {
		return nil
	}
	return err
}
