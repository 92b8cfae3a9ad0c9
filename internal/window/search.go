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

// A searchIndex finds cities by any of their names or by their country, even with a typing mistake.
type searchIndex struct {
	entries []searchEntry
	known   []string // the names that a typing mistake is corrected to
}

// A searchEntry holds each name as its words, without case or accents.
type searchEntry struct {
	name, country                string
	names, placeNames, countries [][]string
}

// newSearchIndex prepares the cities. Those that match equally well stay in this order.
func newSearchIndex(cities []installer.City) *searchIndex {
	x := new(searchIndex)
	var countries, parts []string
	for _, c := range cities {
		ofCountry := append([]string{c.Facts.Country}, c.Facts.CountryNames...)
		x.entries = append(x.entries, searchEntry{
			name: c.Name, country: c.Facts.Country,
			names: wordsOfEach(c.Names()), placeNames: wordsOfEach(c.Facts.PlaceNames), countries: wordsOfEach(ofCountry),
		})
		x.known = append(x.known, c.Names()...)
		x.known = append(x.known, c.Facts.PlaceNames...)
		countries = append(countries, ofCountry...)
		parts = append(parts, longParts(c.Title)...)
	}
	x.known = slices.DeleteFunc(slices.Concat(x.known, countries, parts), func(name string) bool { return name == "" })
	return x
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

// search looks among the cities of a country, or among all if that is empty.
func (x *searchIndex) search(typed, country string) searchResult {
	result := x.find(typed, country)
	if len(result.Cities) > 0 {
		return result
	}
	if nearest := names.Nearest(typed, x.known); nearest != "" {
		if found := x.find(nearest, country).Cities; len(found) > 0 {
			return searchResult{Cities: found, Instead: nearest}
		}
	}
	return result
}

func (x *searchIndex) find(typed, country string) searchResult {
	found, matches, wholeNames := []string{}, map[string]match{}, 0
	typedWords := plainWords(typed)
	for _, e := range x.entries {
		m := e.match(typedWords)
		if m == noMatch || country != "" && e.country != country {
			continue
		}
		found = append(found, e.name)
		matches[e.name] = m
		if m == isName {
			wholeNames++
		}
	}
	slices.SortStableFunc(found, func(a, b string) int { return cmp.Compare(matches[a], matches[b]) })
	return searchResult{Cities: found, Exact: wholeNames == 1}
}

func (e searchEntry) match(typedWords []string) match {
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
		all := slices.Concat(slices.Concat(e.names, e.placeNames, e.countries)...)
		return !slices.ContainsFunc(all, func(word string) bool { return strings.HasPrefix(word, typed) })
	}
	switch {
	case key == "" || slices.ContainsFunc(e.names, is):
		return isName
	case slices.ContainsFunc(e.placeNames, is):
		return isPlaceName
	case slices.ContainsFunc(e.countries, is):
		return isCountry
	case slices.ContainsFunc(e.names, starts):
		return startsName
	case slices.ContainsFunc(e.names, startsAWord):
		return startsWordOfName
	case slices.ContainsFunc(e.placeNames, startsAWord):
		return startsWordOfPlaceName
	case slices.ContainsFunc(e.countries, startsAWord):
		return startsWordOfCountry
	case !slices.ContainsFunc(typedWords, startsNoWord):
		return startsWords
	case slices.ContainsFunc(e.names, func(name []string) bool { return strings.Contains(strings.Join(name, ""), key) }):
		return insideName
	}
	return noMatch
}
