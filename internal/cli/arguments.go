package cli

import (
	"os"
	"path/filepath"
	"regexp"
	"slices"
	"strings"

	"github.com/lifeplay-revival/reprise/internal/safefile"
)

// ExpandWildcards replaces each path that holds * or ? by the files it matches, case
// ignored, because Windows' shells leave that to the program. Brackets stay literal,
// and so does a pattern that matches nothing, for the command to report.
func ExpandWildcards(paths []string) []string {
	var out []string
	for _, path := range paths {
		if matches := expand(path); len(matches) > 0 {
			out = append(out, matches...)
		} else {
			out = append(out, path)
		}
	}
	return out
}

func expand(path string) []string {
	if safefile.Exists(path) {
		return []string{path}
	}
	if !strings.ContainsAny(path[len(filepath.VolumeName(path)):], "*?") {
		return nil
	}
	path = filepath.Clean(path)
	wildcards := strings.NewReplacer(`\*`, ".*", `\?`, ".")
	pattern, err := regexp.Compile("(?i)^" + wildcards.Replace(regexp.QuoteMeta(filepath.Base(path))) + "$")
	if err != nil {
		return nil
	}
	var matches []string
	for _, dir := range expand(filepath.Dir(path)) {
		entries, _ := os.ReadDir(dir)
		for _, e := range entries {
			if pattern.MatchString(e.Name()) {
				matches = append(matches, filepath.Join(dir, e.Name()))
			}
		}
	}
	return matches
}

// A quoted path with a trailing backslash, as tab completion writes it: "D:\NEW Maps\".
var quotedFolder = regexp.MustCompile(`((?:^|[ \t=])"[^"]*[^"\\]\\)"([ \t]|$)`)

// keepTrailingBackslashes rewrites a Windows command line so that the backslash that
// ends a quoted folder doesn't escape the quote and swallow the arguments after it.
func keepTrailingBackslashes(line string) string {
	// This takes two passes, because neighbouring matches share the space between them.
	for range 2 {
		line = quotedFolder.ReplaceAllString(line, `$1\"$2`)
	}
	return line
}

// respellABlanc turns -ABlanc into a long flag. It is the dry run of the maintainers' PowerShell
// scripts, and pflag would take it for six short flags.
func respellABlanc(args []string) []string {
	args = slices.Clone(args)
	for i, arg := range args {
		if arg == "--" {
			break
		}
		// The engine's own arguments are passed on as they are.
		if strings.EqualFold(arg, "-ABlanc") && (i == 0 || args[i-1] != "--engine-arg") {
			args[i] = "--a-blanc"
		}
	}
	return args
}
