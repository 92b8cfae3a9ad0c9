package window

import (
	"cmp"
	"slices"
	"strings"
	"unicode"

	"github.com/lifeplay-revival/reprise/installer"
	"github.com/lifeplay-revival/reprise/internal/names"
)

// A match is how well a city fits what was typed, from the best.
type match int

const (
	isName match = iota
	isPlaceName
	isCountry
	startsName
	startsWordOfName
	startsWordOfPlaceName
	startsWordOfCountry
	startsWords // each typed word starts a word of its names or its country, in any order
	insideName
	noMatch
)

// search looks among the cities of a country, or among all if that is empty. If nothing
// matches, it takes what was typed for a mistake, and searches for the nearest known name.
func search(cities []installer.City, typed, country string) searchResult {
	result := findMatches(cities, typed, country)
	if len(result.Cities) > 0 {
		return result
	}
	if nearest := names.Nearest(typed, knownNames(cities)); nearest != "" {
		if found := findMatches(cities, nearest, country).Cities; len(found) > 0 {
			return searchResult{Cities: found, Instead: nearest}
		}
	}
	return result
}

// knownNames returns the names that a typing mistake may be corrected to, the cities' own first.
func knownNames(cities []installer.City) []string {
	var own, countries, parts []string
	for _, c := range cities {
		own = append(own, slices.Concat(c.Names(), c.Facts.PlaceNames)...)
		countries = append(countries, countryNames(c)...)
		parts = append(parts, longParts(c.Title)...)
	}
	return slices.DeleteFunc(slices.Concat(own, countries, parts), func(name string) bool { return name == "" })
}

func countryNames(c installer.City) []string {
	return append([]string{c.Facts.Country}, c.Facts.CountryNames...)
}

// longParts returns the words and pairs of words that players may take for a whole name: "Salt Lake" of "Salt Lake City".
func longParts(name string) (parts []string) {
	all := splitWords(name)
	for i, word := range all {
		if len(word) > 4 {
			parts = append(parts, word)
		}
		if i > 0 {
			parts = append(parts, all[i-1]+" "+word)
		}
	}
	return parts
}

func splitWords(name string) []string {
	return strings.FieldsFunc(name, func(r rune) bool { return !unicode.In(r, unicode.Letter, unicode.Digit, unicode.Mark) })
}

func plainWords(name string) []string { return splitWords(names.Plain(name)) }

func wordsOfEach(all []string) (each [][]string) {
	for _, name := range all {
		if words := plainWords(name); len(words) > 0 {
			each = append(each, words)
		}
	}
	return each
}

// A searchResult lists the names of the cities that match, from the best.
type searchResult struct {
	Cities []string `json:"cities"`
	// Exact is true if what was typed is a whole name of the first city, and of no other.
	Exact bool `json:"exact,omitempty"`
	// Instead is the name that was searched for, because what was typed matches nothing.
	Instead string `json:"instead,omitempty"`
}

// findMatches keeps the order of the cities that match equally well.
func findMatches(cities []installer.City, typed, country string) searchResult {
	found, matches, wholeNames := []string{}, map[string]match{}, 0
	typedWords := plainWords(typed)
	for _, c := range cities {
		m := matchOf(c, typedWords)
		if m == noMatch || country != "" && c.Facts.Country != country {
			continue
		}
		found = append(found, c.Name)
		matches[c.Name] = m
		if m == isName {
			wholeNames++
		}
	}
	slices.SortStableFunc(found, func(a, b string) int { return cmp.Compare(matches[a], matches[b]) })
	return searchResult{Cities: found, Exact: wholeNames == 1}
}

func matchOf(c installer.City, typedWords []string) match {
	// Each name is compared as its words, without case or accents.
	ownNames, placeNames, countries := wordsOfEach(c.Names()), wordsOfEach(c.Facts.PlaceNames), wordsOfEach(countryNames(c))
	key := strings.Join(typedWords, "") // spaces don't matter: "hongkong", "new y"
	is := func(name []string) bool { return strings.Join(name, "") == key }
	starts := func(name []string) bool { return strings.HasPrefix(strings.Join(name, ""), key) }
	startsAWord := func(name []string) bool {
		for i := range name {
			if starts(name[i:]) {
				return true
			}
		}
		return false
	}
	startsNoWord := func(typed string) bool {
		all := slices.Concat(slices.Concat(ownNames, placeNames, countries)...)
		return !slices.ContainsFunc(all, func(word string) bool { return strings.HasPrefix(word, typed) })
	}
	switch {
	case key == "" || slices.ContainsFunc(ownNames, is):
		return isName
	case slices.ContainsFunc(placeNames, is):
		return isPlaceName
	case slices.ContainsFunc(countries, is):
		return isCountry
	case slices.ContainsFunc(ownNames, starts):
		return startsName
	case slices.ContainsFunc(ownNames, startsAWord):
		return startsWordOfName
	case slices.ContainsFunc(placeNames, startsAWord):
		return startsWordOfPlaceName
	case slices.ContainsFunc(countries, startsAWord):
		return startsWordOfCountry
	case !slices.ContainsFunc(typedWords, startsNoWord):
		return startsWords
	case slices.ContainsFunc(ownNames, func(name []string) bool { return strings.Contains(strings.Join(name, ""), key) }):
		return insideName
	}
	return noMatch
}
