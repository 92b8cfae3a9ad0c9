package places

import (
	"cmp"
	"maps"
	"slices"
	"strings"
	"unicode"
	"unicode/utf8"

	"github.com/lifeplay-revival/reprise/internal/names"
)

const (
	maxOtherNames = 12
	// maxOtherNamesBytes is what is kept of the column, which GeoNames limits to 10,000 characters.
	maxOtherNamesBytes = 10_000
)

// OtherNames returns the few other names that someone might search for, such as München for Munich.
// A dump doesn't give their languages, but a usual name recurs: with and without its accents, and
// at the end of longer ones, such as "Lungsod ng München".
func (p Place) OtherNames() []string {
	own := names.Key(p.Name)
	var keys []string
	spellings := map[string]string{} // by key
	for name := range strings.SplitSeq(p.otherNames, ",") {
		key := names.Key(name)
		keys = append(keys, key)
		// A search finds the rest by the place's own name.
		if isLatinName(name) && !strings.HasPrefix(own, key) && !strings.Contains(key, own) {
			spellings[key] = name
		}
	}
	recurs := map[string]int{}
	for key := range spellings {
		for _, other := range keys {
			if strings.HasSuffix(other, key) {
				recurs[key]++
			}
		}
	}
	ranked := slices.SortedFunc(maps.Keys(spellings), func(a, b string) int {
		return cmp.Or(cmp.Compare(recurs[b], recurs[a]), cmp.Compare(len(a), len(b)), cmp.Compare(a, b))
	})
	var usual []string
	for _, key := range ranked[:min(len(ranked), maxOtherNames)] {
		usual = append(usual, spellings[key])
	}
	return usual
}

// isLatinName leaves out other scripts, their transliterations, which a dump has in lower case, and airports' codes.
func isLatinName(name string) bool {
	first, _ := utf8.DecodeRuneInString(name)
	notLatin := func(r rune) bool { return unicode.IsLetter(r) && !unicode.Is(unicode.Latin, r) }
	return unicode.IsUpper(first) && strings.ContainsFunc(name, unicode.IsLower) && !strings.ContainsFunc(name, notLatin)
}
