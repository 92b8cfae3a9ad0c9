// Package names matches the names that people type against the known ones.
package names

import (
	"fmt"
	"strings"
	"unicode"

	"github.com/agnivade/levenshtein"
	"golang.org/x/text/unicode/norm"

	"github.com/lifeplay-revival/reprise/internal/winname"
)

// Unicode doesn't split these letters into a base and an accent.
var plainLetters = strings.NewReplacer("ø", "o", "ł", "l", "đ", "d", "ħ", "h", "ı", "i", "ß", "ss", "æ", "ae", "œ", "oe")

// Plain returns name in lower case and without accents.
func Plain(name string) string {
	return plainLetters.Replace(strings.Map(func(r rune) rune {
		if unicode.Is(unicode.Mn, r) {
			return -1
		}
		return r
	}, norm.NFD.String(strings.ToLower(name))))
}

// Suggest returns "did you mean X?" for the known name closest to typed, or "" if none is known.
func Suggest(typed string, known []string) string {
	best, bestDistance := "", 0
	for _, name := range known {
		d := levenshtein.ComputeDistance(winname.Fold(typed), winname.Fold(name))
		if best == "" || d < bestDistance {
			best, bestDistance = name, d
		}
	}
	if best == "" {
		return ""
	}
	return fmt.Sprintf("did you mean %s?", best)
}
