// Package search finds cities by what players type: a name in any spelling, a country, or a slip for either.
package search

import (
	"cmp"
	"slices"
	"strings"
	"unicode"

	"github.com/lifeplay-revival/reprise/internal/catalog/gallery"
	"github.com/lifeplay-revival/reprise/internal/names"
)

// A City is a map's name, and what the gallery says of it.
type City struct {
	Name  string
	Facts gallery.City
}

// A rank is how well a city matches, from the best.
type rank int

const (
	isName rank = iota
	isOtherName
	isCountry
	startsName
	startsWord
	startsOtherName
	startsCountry
	startsWords // of its names and its country together, in any order
	insideName
	noMatch
)

// An Index holds cities, ready to be searched.
type Index struct {
	entries []entry
	known   []string // all that a slip may be for
}

// An entry holds each name as its words, without case or accents.
type entry struct {
	name, country                string
	names, otherNames, countries [][]string
}

// New prepares the cities. Those that match equally well stay in this order.
func New(cities []City) *Index {
	x := new(Index)
	var countries, parts []string
	for _, c := range cities {
		f := c.Facts
		x.entries = append(x.entries, entry{
			name: c.Name, country: f.Country, names: wordsOfEach(f.Place, c.Name), otherNames: wordsOfEach(f.OtherNames...),
			countries: wordsOfEach(append([]string{f.Country, f.CountryCode}, f.CountryNames...)...),
		})
		x.known = append(append(x.known, f.Place, c.Name), f.OtherNames...)
		countries = append(append(countries, f.Country), f.CountryNames...)
		parts = append(parts, longParts(cmp.Or(f.Place, c.Name))...)
	}
	x.known = slices.DeleteFunc(slices.Concat(x.known, countries, parts), func(name string) bool { return name == "" })
	return x
}

// longParts returns the words and pairs of words that players may take for a whole name: "New York" of "New York City".
func longParts(name string) (parts []string) {
	all := split(name)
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

// split also splits names such as WestNewYork and 00BathCC.
func split(name string) []string {
	var spaced strings.Builder
	previous := ' '
	for _, r := range name {
		if unicode.IsLower(previous) && unicode.IsUpper(r) || unicode.IsDigit(previous) != unicode.IsDigit(r) {
			spaced.WriteByte(' ')
		}
		spaced.WriteRune(r)
		previous = r
	}
	return strings.FieldsFunc(spaced.String(), func(r rune) bool { return !unicode.In(r, unicode.Letter, unicode.Digit, unicode.Mark) })
}

func words(name string) []string { return strings.Fields(names.Plain(strings.Join(split(name), " "))) }

func wordsOfEach(all ...string) (each [][]string) {
	for _, name := range all {
		if w := words(name); len(w) > 0 {
			each = append(each, w)
		}
	}
	return each
}

// A Result lists the cities that match, from the best.
type Result struct {
	Cities []string `json:"cities"`
	// Instead is the name that was searched for, because what was typed matches nothing.
	Instead string `json:"instead,omitempty"`
}

// Find searches the cities of a country, or all if that is empty.
func (x *Index) Find(typed, country string) Result {
	if found := x.find(typed, country); len(found) > 0 {
		return Result{Cities: found}
	}
	if nearest := x.Nearest(typed); nearest != "" {
		if found := x.find(nearest, country); len(found) > 0 {
			return Result{found, nearest}
		}
	}
	return Result{Cities: []string{}}
}

// Nearest returns the city or country that typed is a slip for, or "".
func (x *Index) Nearest(typed string) string { return names.Nearest(typed, x.known) }

func (x *Index) find(typed, country string) (found []string) {
	typedWords, ranks := words(typed), map[string]rank{}
	for _, e := range x.entries {
		if r := e.rank(typedWords); r != noMatch && (country == "" || e.country == country) {
			found, ranks[e.name] = append(found, e.name), r
		}
	}
	slices.SortStableFunc(found, func(a, b string) int { return cmp.Compare(ranks[a], ranks[b]) })
	return found
}

func (e entry) rank(typedWords []string) rank {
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
		all := slices.Concat(slices.Concat(e.names, e.otherNames, e.countries)...)
		return !slices.ContainsFunc(all, func(word string) bool { return strings.HasPrefix(word, typed) })
	}
	switch {
	case key == "" || slices.ContainsFunc(e.names, is):
		return isName
	case slices.ContainsFunc(e.otherNames, is):
		return isOtherName
	case slices.ContainsFunc(e.countries, is):
		return isCountry
	case slices.ContainsFunc(e.names, starts):
		return startsName
	case slices.ContainsFunc(e.names, startsAWord):
		return startsWord
	case slices.ContainsFunc(e.otherNames, startsAWord):
		return startsOtherName
	case slices.ContainsFunc(e.countries, startsAWord):
		return startsCountry
	case !slices.ContainsFunc(typedWords, startsNoWord):
		return startsWords
	case slices.ContainsFunc(e.names, func(name []string) bool { return strings.Contains(strings.Join(name, ""), key) }):
		return insideName
	}
	return noMatch
}
