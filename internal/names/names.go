// Package names matches the names that people type against the known ones, and applies
// Windows' rules for file names with the same verdict on every system.
package names

import (
	"cmp"
	"slices"
	"strings"
	"unicode"
	"unicode/utf8"

	"github.com/agnivade/levenshtein"
	"golang.org/x/text/unicode/norm"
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

// Key is equal for names that have the same letters and digits: "Hong Kong" and hongkong, "Łódź" and Lodz.
func Key(name string) string {
	return cmp.Or(strings.Map(func(r rune) rune {
		if unicode.IsLetter(r) || unicode.IsDigit(r) {
			return r
		}
		return -1
	}, Plain(name)), Fold(name))
}

// Longer names get no suggestion, since the cost of an edit distance grows with both lengths.
const maxTypedLength = 100

// Nearest returns the known name that was most likely meant by typed, or "" if none is near.
func Nearest(typed string, known []string) string {
	key := Key(typed)
	length := utf8.RuneCountInString(key)
	best, bestDistance := "", 0
	for _, name := range known {
		other := Key(name)
		otherLength := utf8.RuneCountInString(other)
		if max(length, otherLength) > maxTypedLength {
			continue
		}
		d := levenshtein.ComputeDistance(key, other)
		swapped := d == 2 && sortedLetters(key) == sortedLetters(other)
		isPrefix := min(length, otherLength) >= 4 && (strings.HasPrefix(other, key) || strings.HasPrefix(key, other))
		isNear := d <= max(length, otherLength)/3 || swapped || isPrefix
		if isNear && (best == "" || d < bestDistance) {
			best, bestDistance = name, d
		}
	}
	return best
}

func sortedLetters(s string) string { return string(slices.Sorted(slices.Values([]rune(s)))) }

// Suggest returns "did you mean X?" for the Nearest name, or "".
func Suggest(typed string, known []string) string {
	if name := Nearest(typed, known); name != "" {
		return "did you mean " + name + "?"
	}
	return ""
}
