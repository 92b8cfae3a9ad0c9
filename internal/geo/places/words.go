package places

import (
	"regexp"
	"strings"
	"unicode/utf8"

	"github.com/lifeplay-revival/reprise/internal/names"
)

// Some village at any latitude is called Lake or Central, and many towns' names start with La or San.
const (
	minPartialPopulation = 15_000
	minPartLetters       = 4
	maxPartWords         = 4
)

// word also splits words that are run together, as in 00BathCC.
var word = regexp.MustCompile(`\p{Lu}*[\p{Ll}\p{Lo}\p{M}]+|\p{Lu}+`)

// parts returns the keys of the runs of words in a name: of SaltLakeCity, salt, saltlake, lake, lakecity and so on.
func parts(name string) (keys []string) {
	words := word.FindAllString(name, -1)
	for first := range words {
		for last := first; last < min(first+maxPartWords, len(words)); last++ {
			key := names.Key(strings.Join(words[first:last+1], ""))
			if utf8.RuneCountInString(key) >= minPartLetters {
				keys = append(keys, key)
			}
		}
	}
	return keys
}
