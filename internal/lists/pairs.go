package lists

import (
	"fmt"
	"slices"
	"strings"
	"unicode"

	"github.com/lifeplay-revival/reprise/internal/cli/hint"
)

// A pairShape describes a list whose rows give values to a name.
type pairShape struct {
	// name and value are the columns' titles, as the docs spell them.
	name, value string
	// nameWords and valueWords are what a header may call them, best first.
	nameWords, valueWords []string
	// isValue also accepts a mistyped value, so that it is reported and not taken for a title.
	isValue func(cell string) bool
	// isData tells a row of data from a title that happens to hold a value.
	isData func(cells []string) bool
	// needsNoName, if set, reports whether a value identifies its city by itself, as a Mega link does.
	needsNoName func(value string) bool
	// isName, if set, reports whether a cell can only be the name, whatever the other columns hold.
	isName func(cell string) bool
}

type pair struct {
	line   int
	name   string
	values []string // none if they are not known yet, or if the name is the title of a section
	row    row
	header *header // that the row is under, if any
}

// column returns the row's cell under a title, or "".
func (p pair) column(title string) string {
	if p.header == nil {
		return ""
	}
	if i, ok := p.header.columns[title]; ok {
		return p.row.cell(i)
	}
	return ""
}

type header struct {
	name    int
	values  []int
	width   int
	columns map[string]int // by title, in lower case
}

// pairs finds each row's name and values: under a header by column, otherwise by what the cells hold.
func (l *list) pairs(s pairShape) ([]pair, error) {
	if err := l.checkQuotes(); err != nil {
		return nil, err
	}
	firstHeader := slices.IndexFunc(l.rows, func(r row) bool { return s.header(r) != nil })
	var pairs []pair
	var columns *header
	started := false
	for i, r := range l.rows {
		if h := s.header(r); h != nil {
			columns, started = h, true
			continue
		}
		if !started && !s.isData(r.filled()) && !s.isBare(r) && (i < firstHeader || !slices.ContainsFunc(r.cells, s.isValue)) {
			continue // a title
		}
		started = true
		var p pair
		if columns != nil && !s.isBare(r) {
			p = l.pairByColumn(r, s, *columns)
		} else {
			p = l.pairByContent(r, s)
		}
		if name := s.onlyName(r); name != "" {
			p.name = name
		}
		p.row, p.header = r, columns
		switch {
		case len(p.values) == 0:
			pairs = append(pairs, p)
		case p.name == "" && (s.needsNoName == nil || !s.needsNoName(p.values[0])):
			l.problem(r.line, "%s has no %s; write each row as %s ; %s", quote(p.values[0]), s.name, s.name, s.value)
		case !l.checkLetters(r.line, p.name), !l.checkLetters(r.line, strings.Join(p.values, "\n")):
		case strings.ContainsFunc(p.name, unicode.IsControl):
			l.problem(r.line, "%s holds a line break, a tab or another control character; remove it", quote(p.name))
		default:
			pairs = append(pairs, p)
		}
	}
	if !started && l.isProse == nil {
		return nil, hint.Wrap(fmt.Errorf("%s has no row of the form %s ; %s", l.path, s.name, s.value), "check that it is the right file")
	}
	return pairs, nil
}

// onlyName returns the one cell of r that is plainly a name, or "".
func (s pairShape) onlyName(r row) string {
	names := slices.DeleteFunc(r.filled(), func(cell string) bool { return s.isName == nil || !s.isName(cell) })
	if len(names) != 1 {
		return ""
	}
	return names[0]
}

// isBare reports whether a row starts with a value that needs no name, and has only values.
func (s pairShape) isBare(r row) bool {
	cells := r.filled()
	return s.needsNoName != nil && s.needsNoName(cells[0]) && !slices.ContainsFunc(cells, func(cell string) bool { return !s.isValue(cell) })
}

// header returns the columns that r names, or nil if it is no header.
func (s pairShape) header(r row) *header {
	if slices.ContainsFunc(r.cells, s.isValue) || s.isData(r.filled()) {
		return nil
	}
	h := header{name: -1, width: len(r.cells), columns: map[string]int{}}
	for i, cell := range r.cells {
		h.columns[strings.ToLower(cell)] = i
		if hasWord(cell, s.valueWords) {
			h.values = append(h.values, i)
		}
	}
	for _, word := range s.nameWords {
		h.name = slices.IndexFunc(r.cells, func(cell string) bool {
			return hasWord(cell, []string{word}) && !hasWord(cell, s.valueWords)
		})
		if h.name >= 0 && len(h.values) > 0 {
			return &h
		}
	}
	return nil
}

func (l *list) pairByColumn(r row, s pairShape, h header) pair {
	p := pair{line: r.line, name: r.cell(h.name)}
	for i, cell := range r.cells {
		_, inValueColumn := slices.BinarySearch(h.values, i)
		switch {
		case cell == "":
		case inValueColumn, i >= h.width && s.isValue(cell):
			p.values = append(p.values, cell)
		case i >= h.width:
			l.problem(r.line, "%s is beyond the header's last column; give its column a title, or put a cell that holds the separator in quotes", quote(cell))
		}
	}
	if len(p.values) == 0 && slices.ContainsFunc(r.cells, s.isValue) && (len(r.cells) < h.width || s.isValue(p.name)) {
		l.problem(r.line, "the %s is not in its column; use the same separator and order as the header", s.value)
	}
	return p
}

func (l *list) pairByContent(r row, s pairShape) pair {
	p := pair{line: r.line}
	var others []string
	for i, cell := range r.filled() {
		switch {
		case s.isValue(cell):
			p.values = append(p.values, cell)
		case i > 0 || !isNumber(cell): // A number in the first cell is the row's number.
			others = append(others, cell)
		}
	}
	if len(others) > 0 {
		p.name = others[0]
	}
	switch {
	case len(others) == 2 && len(p.values) == 0 && others[1] != s.onlyName(r):
		p.values = others[1:] // The caller says what is wrong with this value.
	case len(others) > 1 && s.onlyName(r) == "":
		l.problem(r.line, "can't tell what %s is; add a header row such as %s ; %s ; note, or put a cell that holds the separator in quotes",
			quote(others[1]), s.name, s.value)
		return pair{}
	}
	return p
}
