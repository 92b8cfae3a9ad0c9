package options

import (
	"regexp"
	"slices"
	"strings"

	"github.com/lifeplay-revival/reprise/internal/safefile"
)

// Command spells a command of reprise with values, less those that the settings give it anyway.
func Command(name string, values, settings Values) string {
	words := []string{"reprise", name}
	fromHere := func(v Values) Values {
		return v.MapPaths(func(path string) string { return safefile.Relative(".", path) })
	}
	wanted, known := fromHere(values), fromHere(settings)
	for _, o := range All {
		if slices.Equal(wanted[o.Name], known[o.Name]) {
			continue
		}
		for _, value := range values[o.Name] {
			switch {
			case o == Inputs && strings.HasPrefix(value, "-"):
				value = "./" + value
			case o.Short != "":
				words = append(words, "-"+o.Short)
			case o != Inputs:
				words = append(words, "--"+o.Name)
			}
			words = append(words, Quote(value))
		}
	}
	return strings.Join(words, " ")
}

// PublishCommand spells the command that publishes a folder.
func PublishCommand(dir string) string { return "reprise publish " + Quote(dir) }

var (
	plainWord   = regexp.MustCompile(`^[\pL\pN_./\\:=+-]+$`)
	plainPhrase = regexp.MustCompile(`^[\pL\pN\pM_./\\:=+,;()#&' -]*$`)
	singleQuote = regexp.MustCompile("['\u2018-\u201b]")
)

// Quote spells an argument so that a shell takes it for text: any shell, if it can be, and else PowerShell.
func Quote(word string) string {
	switch {
	case plainWord.MatchString(word):
		return word
	case plainPhrase.MatchString(word):
		return `"` + word + `"`
	}
	return "'" + singleQuote.ReplaceAllString(word, "$0$0") + "'"
}

var quotedWord = regexp.MustCompile(`"([^"]*)"|'((?:[^']|'')*)'|(\S+)`)

// Split returns the arguments of a command that Quote has spelled.
func Split(command string) (words []string) {
	for _, m := range quotedWord.FindAllStringSubmatch(command, -1) {
		words = append(words, m[1]+strings.ReplaceAll(m[2], "''", "'")+m[3])
	}
	return words
}
