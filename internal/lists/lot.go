package lists

import (
	"fmt"
	"path"
	"slices"
	"strings"

	"github.com/lifeplay-revival/reprise/internal/cli/hint"
	"github.com/lifeplay-revival/reprise/internal/names"
)

var (
	lotTitleWords = []string{"lot", "lots", "batch", "liste", "list", "villes", "cities", "packs", "export"}
	fillerWords   = []string{"de", "la", "des", "du", "of", "the", "lot"}
)

// Lot reads a list of cities, one a row or several, and returns each once, in the list's
// order and as known spells it. A name that is not known is an error that suggests the nearest.
func Lot(path string, known []string) ([]string, error) {
	find := cityFinder(known)
	isCity := func(cell string) bool { return find(cell) != "" }
	isHeading := func(cell string) bool { return !isCity(cell) && isCityHeading(cell) }

	l, err := read(path, func(cell string) bool { return isCity(cell) || isHeading(cell) })
	if err != nil {
		return nil, err
	}
	if err := l.checkQuotes(); err != nil {
		return nil, err
	}
	firstHeader := slices.IndexFunc(l.rows, func(r row) bool { return slices.ContainsFunc(r.cells, isHeading) })
	var cities []string
	listed := map[string]bool{}
	column := -1 // of the cities, or -1 if any cell may hold one
	for i, r := range l.rows {
		if heading := slices.IndexFunc(r.cells, isHeading); heading >= 0 {
			column = heading
			if len(r.filled()) == 1 {
				column = -1 // No other column has a title, so the others can only hold more cities.
			}
			continue
		}
		aboveHeader := i < firstHeader && cities == nil
		if !slices.ContainsFunc(r.cells, isCity) && (aboveHeader || isLotTitle(r)) {
			continue
		}
		for _, cell := range lotCells(r, column) {
			if !l.checkLetters(r.line, cell) {
				continue
			}
			switch city := find(cell); {
			case city == "" && !l.tooManyErrors():
				l.problem(r.line, "%v (a title needs # before it, and a second column a header row)",
					hint.Wrap(fmt.Errorf("no city is named %s", quote(cell)), names.Suggest(withoutZip(cell), known)))
			case city != "" && !listed[city]:
				cities = append(cities, city)
				listed[city] = true
			}
		}
	}
	if err := l.err(); err != nil {
		return nil, err
	}
	if len(cities) == 0 {
		return nil, hint.Wrap(fmt.Errorf("%s names no city", path), "write one a line")
	}
	return cities, nil
}

// cityFinder returns a function that gives the known city with a cell's letters and digits, or "".
// Of two that have the same, the one spelled as in the cell wins.
func cityFinder(known []string) func(cell string) string {
	bySpelling, byKey := map[string]string{}, map[string]string{}
	for _, name := range slices.Backward(known) {
		bySpelling[names.Fold(name)], byKey[names.Key(name)] = name, name
	}
	return func(cell string) string {
		cell = withoutZip(cell)
		if city, ok := bySpelling[names.Fold(cell)]; ok {
			return city
		}
		// "#Tokyo" is a comment and "Tokyo:" a title, but names.Key would drop both marks.
		if strings.HasPrefix(cell, "#") || strings.HasSuffix(cell, ":") {
			return ""
		}
		return byKey[names.Key(cell)]
	}
}

func withoutZip(name string) string {
	if ext := path.Ext(name); strings.EqualFold(ext, ".zip") {
		return strings.TrimSuffix(name, ext)
	}
	return name
}

// lotCells returns the cells of r that must name a city.
func lotCells(r row, column int) []string {
	if column >= 0 && r.cell(column) != "" {
		return []string{r.cell(column)}
	}
	return slices.DeleteFunc(r.filled(), func(cell string) bool {
		return isNumber(cell) || linkLike.MatchString(cell) || looksLikeDate(cell)
	})
}

// isCityHeading accepts "Nom de la ville", and not "Mexico City".
func isCityHeading(cell string) bool {
	return hasWord(cell, cityWords) && !slices.ContainsFunc(words(cell), func(w string) bool {
		return !slices.Contains(cityWords, w) && !slices.Contains(fillerWords, w)
	})
}

// isLotTitle is strict, because a mistyped city that passed for a title would silently get no pack.
func isLotTitle(r row) bool {
	first := r.filled()[0]
	return hasWord(first, lotTitleWords) || strings.HasSuffix(first, ":")
}
