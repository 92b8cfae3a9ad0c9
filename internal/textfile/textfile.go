// Package textfile turns the bytes of a text file into a string.
package textfile

import (
	"fmt"
	"strings"
	"unicode/utf8"

	"golang.org/x/text/encoding/unicode"
	"golang.org/x/text/transform"

	"github.com/lifeplay-revival/reprise/internal/cli/hint"
)

// Decode returns the text of a file in UTF-8, or in UTF-16 with a byte order mark. In a file of
// any other encoding, each letter outside ASCII becomes U+FFFD: see CheckLetters.
func Decode(data []byte) string {
	// These decoders never fail.
	text, _, _ := transform.Bytes(unicode.BOMOverride(unicode.UTF8.NewDecoder()), data)
	return string(text)
}

// CheckLetters fails if Decode lost a letter of value. Call it on the values that are used, and
// not on the whole file, so that an accent in a title or a note does no harm.
func CheckLetters(value string) error {
	at := strings.IndexRune(value, utf8.RuneError)
	if at < 0 {
		return nil
	}
	line := strings.TrimSpace(value[strings.LastIndexByte(value[:at], '\n')+1:])
	line, _, _ = strings.Cut(line, "\n")
	return hint.Wrap(fmt.Errorf("%.80q has a character that can't be read", strings.TrimSpace(line)), "save the file as UTF-8")
}
