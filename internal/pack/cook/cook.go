// Package cook holds what the packer and the commands tell each other about the engine and its output.
package cook

import (
	"errors"
	"regexp"
	"strings"
	"unicode"

	"github.com/lifeplay-revival/reprise/internal/cli/hint"
)

// ErrNoBase is the error for a city that has no earlier pack, and may not start from scratch.
var ErrNoBase = errors.New("no earlier pack was found")

// Pending is the error for a pack that is yet to be made, or made again.
type Pending struct {
	Err   error
	Steps int // the engine steps that making it would really run
	// LastSHA256 is the hash of the pack that the recipe's version last had, if that is on record.
	LastSHA256 string
}

func (p *Pending) Error() string { return p.Err.Error() }

func (p *Pending) Unwrap() error { return p.Err }

// A Failure is the error of an engine step, or of output that is rejected.
type Failure struct {
	Step  string
	Cause string // equal for two cities that fail alike
	Err   error
}

func (f *Failure) Error() string { return f.Err.Error() }

func (f *Failure) Unwrap() error { return f.Err }

var pathOrNumber = regexp.MustCompile(`[^\s"']*[/\\][^\s"']*|\b[0-9a-f]*\d[0-9a-f]*\b|\d+`)

// Fail returns the Failure of a step. Its Cause has no next step, path or number, and none of
// names, which are those of the city and its files, longest first.
func Fail(step string, err error, names ...string) *Failure {
	cause, _ := hint.Split(err)
	for _, name := range names {
		// An engine's words are quoted, which doubles their backslashes.
		spellings := strings.ReplaceAll(regexp.QuoteMeta(name), `\\`, `[\\/]+`)
		if word, err := regexp.Compile(`(^|\PL)` + spellings + `(\PL|$)`); err == nil && name != "" {
			cause = word.ReplaceAllString(word.ReplaceAllString(cause, "$1$2"), "$1$2") // twice, as two matches may share a separator
		}
	}
	return &Failure{step, strings.Join(strings.Fields(pathOrNumber.ReplaceAllString(cause, "")), " "), err}
}

// Again is the next step for cooked files that the game can't use. It names the city,
// since --recook alone would cook them all.
func Again(city string) string {
	if strings.ContainsFunc(city, func(r rune) bool { return !unicode.IsLetter(r) && !unicode.IsDigit(r) }) {
		city = `"` + city + `"`
	}
	return "cook the city again with produce --only " + city + " --recook"
}
