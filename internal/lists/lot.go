package lists

import (
	"fmt"
	"slices"
	"strings"

	"github.com/lifeplay-revival/reprise/internal/hint"
	"github.com/lifeplay-revival/reprise/internal/names"
	"github.com/lifeplay-revival/reprise/internal/winname"
)

var (
	lotTitleWords = []string{"lot", "lots", "batch", "liste", "list", "villes", "cities", "packs", "export"}
	fillerWords   = []string{"de", "la", "des", "du", "of", "the", "lot"}
)

// Lot reads a list of cities, one a row or several, and returns each once, in the list's
// order and as known spells it. A name that is not known is an error that suggests the nearest.
func Lot(path string, known []string) ([]string, error) {
	spelling := map[string]string{}
	for _, name := range known {
		spelling[winname.Fold(name)] = name
	}
	find := func(cell string) string { return spelling[strings.TrimSuffix(winname.Fold(cell), ".zip")] }
	isCity := func(cell string) bool { return find(cell) != "" }
	isHeading := func(cell string) bool { return !isCity(cell) && isCityHeading(cell) }

	l, err := open(path, func(cell string) bool { return isCity(cell) || isHeading(cell) })
	if err != nil {
		return nil, err
	}
	firstHeader := slices.IndexFunc(l.rows, func(r row) bool { return slices.ContainsFunc(r.cells, isHeading) })
	var cities []string
	column := -1
	for i, r := range l.rows {
		if heading := slices.IndexFunc(r.cells, isHeading); heading >= 0 {
			if column = heading; len(r.filled()) == 1 {
				column = -1 // no other column has a title, so they can only hold more cities
			}
			continue
		}
		if !slices.ContainsFunc(r.cells, isCity) && (i < firstHeader && cities == nil || isLotTitle(r)) {
			continue
		}
		for _, cell := range lotCells(r, column) {
			switch city := find(cell); {
			case city == "" && !l.tooManyErrors():
				l.problem(r.line, "%v (a title needs # before it, and a second column a header row)",
					hint.Wrap(fmt.Errorf("no city is named %s", quote(cell)), names.Suggest(cell, known)))
			case city != "" && !slices.Contains(cities, city):
				cities = append(cities, city)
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
