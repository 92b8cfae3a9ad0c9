package campaign

import (
	"regexp"
	"strings"

	"github.com/lifeplay-revival/reprise/internal/safefile"
	"github.com/lifeplay-revival/reprise/internal/settings"
)

// maxNamed is the most cities that a command names. For more, the advice is a command that needs no names.
const maxNamed = 6

func (f *Folder) redoCommand(cities ...*City) string {
	return f.command("produce") + f.only(cities) + " --redo"
}

// only returns the flag that chooses some cities, or "" if they are too many to name.
// Without the flag a run keeps to the settings' lot, so then it names the first few.
func (f *Folder) only(cities []*City) string {
	if len(cities) > maxNamed && !f.hasLot() {
		return ""
	}
	return " --only " + quoteWord(strings.Join(namesOf(cities[:min(len(cities), maxNamed)]), ","))
}

func (f *Folder) hasLot() bool { return f.file.Has("", settings.Lot) || f.file.Has("", settings.Only) }

// command returns the shortest call of a command that finds this folder from the current one.
func (f *Folder) command(name string) string {
	command := "reprise " + name
	switch {
	case f.opts.Config != "" && !f.borrowed:
		return command + " --config " + quoteWord(f.file.Path)
	case safefile.Same(f.file.Path, settings.FileName) && !f.borrowed && f.file.Has("", settings.Output):
		return command
	case name == "produce":
		return command + " -o " + quoteWord(f.Dir)
	}
	return command + " " + quoteWord(f.Dir)
}

var plainWord = regexp.MustCompile(`^[\pL\pN_./\\:@=+-]+$`)

// quoteWord quotes an argument for PowerShell, where a bare comma makes a list and $ is expanded in double quotes.
func quoteWord(word string) string {
	switch {
	case plainWord.MatchString(word):
		return word
	case strings.ContainsAny(word, "$`\"!"):
		return "'" + strings.ReplaceAll(word, "'", "''") + "'"
	}
	return `"` + word + `"`
}
