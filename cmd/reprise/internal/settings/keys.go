package settings

import (
	"os"
	"path/filepath"
	"regexp"
	"slices"
	"strings"

	"github.com/spf13/pflag"

	"github.com/lifeplay-revival/reprise/internal/safefile"
)

// The keys that need more than their flag tells.
const (
	formatKey    = "format"
	inputsKey    = "inputs"
	engineKey    = "engine"
	engineArgKey = "engine-arg"
)

// oneOff are the flags that would do harm, or nothing, if every run had them.
var oneOff = []string{"redo", "recook", "same-links", "dry-run", "a-blanc", "config", "help"}

// otherChoice names, for each way of choosing cities, the other way.
var otherChoice = map[string]string{"only": "lot", "lot": "only"}

// IsOneOff reports whether a flag belongs on the command line alone.
func IsOneOff(name string) bool { return slices.Contains(oneOff, name) }

// withInputs returns flags and, as if it were one of them, the key that stands for the arguments.
func withInputs(flags *pflag.FlagSet) *pflag.FlagSet {
	keys := pflag.NewFlagSet("", pflag.ContinueOnError)
	keys.SortFlags = false
	keys.StringArray(inputsKey, nil, "each a city zip, a .uasset or a `DIR` of them")
	keys.AddFlagSet(flags)
	return keys
}

var pathValue = regexp.MustCompile(`\b(FILE|DIR)\b`)

func takesPath(f *pflag.Flag) bool {
	name, _ := pflag.UnquoteUsage(f)
	return pathValue.MatchString(name)
}

func mayTakePath(f *pflag.Flag) bool {
	return takesPath(f) || f.Name == engineKey || f.Name == engineArgKey
}

func takesList(f *pflag.Flag) bool {
	name, usage := pflag.UnquoteUsage(f)
	_, isSlice := f.Value.(pflag.SliceValue)
	return isSlice || strings.Contains(name, ",") || strings.Contains(usage, "be repeated")
}

func isSwitch(f *pflag.Flag) bool { return f.NoOptDefVal == "true" }

// isRelative is false for Windows' \maps and D:maps too, which no folder can be put before.
func isRelative(path string) bool {
	return path != "" && filepath.VolumeName(path) == "" && !os.IsPathSeparator(path[0])
}

// fromFile returns a value of the file in dir as the current folder sees it.
func fromFile(f *pflag.Flag, dir, value string) string {
	if !mayTakePath(f) || !isRelative(value) {
		return value
	}
	path := safefile.Resolve(dir, value)
	if takesPath(f) {
		return path
	}
	// A full path is the same from any current folder, and isn't looked up in PATH.
	if abs, err := filepath.Abs(path); err == nil && (safefile.IsFile(path) || f.Name == engineKey && strings.ContainsAny(value, `/\`)) {
		return abs
	}
	return value
}

// toFile undoes fromFile.
func toFile(f *pflag.Flag, dir, value string) string {
	if isRelative(value) && (takesPath(f) || mayTakePath(f) && safefile.IsFile(value)) {
		return safefile.Relative(dir, value)
	}
	return value
}
