package lists

import (
	"cmp"
	"fmt"
	"slices"
	"strings"
	"unicode"

	"github.com/lifeplay-revival/reprise/internal/cli/hint"
)

// A layout describes a list whose rows give values to a name.
type layout struct {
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

// A pair is a row of data, read as a name and its values.
type pair struct {
	row
	name   string
	values []string // none if they are not known yet, or if the name is the title of a section
	header *header  // the one above the row, or nil
}

// column returns the row's cell under a title, or "".
func (p pair) column(title string) string {
	if p.header == nil {
		return ""
	}
	if i, ok := p.header.columns[title]; ok {
		return p.cell(i)
	}
	return ""
}

// A header says which column holds what.
type header struct {
	name    int
	values  []int
	width   int            // the number of columns
	columns map[string]int // by title, in lower case
}

// pairs finds each row's name and values: under a header by column, otherwise by what the cells hold.
func (l *list) pairs(s layout) ([]pair, error) {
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
		if !started && s.isTitle(r, i < firstHeader) {
			continue
		}
		started = true
		p := l.pairOf(r, s, columns)
		if l.checkPair(p, s) {
			pairs = append(pairs, p)
		}
	}
	if !started && l.isProse == nil {
		return nil, hint.Wrap(fmt.Errorf("%s has no row of the form %s ; %s", l.path, s.name, s.value), "check that it is the right file")
	}
	return pairs, nil
}

// pairOf reads a row of data. h is the header above it, or nil.
func (l *list) pairOf(r row, s layout, h *header) pair {
	p := pair{row: r, header: h}
	if h != nil && !s.hasOnlyBareValues(r) {
		p.name, p.values = l.splitByColumn(r, s, *h)
	} else {
		p.name, p.values = l.splitByContent(r, s)
	}
	p.name = cmp.Or(s.onlyName(r), p.name)
	return p
}

// checkPair reports whether p can be used. If it can't, that is a problem of the list.
func (l *list) checkPair(p pair, s layout) bool {
	switch {
	case len(p.values) == 0:
		return true
	case p.name == "" && (s.needsNoName == nil || !s.needsNoName(p.values[0])):
		l.problem(p.line, "%s has no %s; write each row as %s ; %s", quote(p.values[0]), s.name, s.name, s.value)
		return false
	case strings.ContainsFunc(p.name, unicode.IsControl):
		l.problem(p.line, "%s holds a line break, a tab or another control character; remove it", quote(p.name))
		return false
	}
	return l.checkLetters(p.line, p.name) && l.checkLetters(p.line, strings.Join(p.values, "\n"))
}

// isTitle reports whether a row that comes before any data is a title. Above a header, a title may hold a value, such as a date.
func (s layout) isTitle(r row, aboveHeader bool) bool {
	if s.isData(r.filled()) || s.hasOnlyBareValues(r) {
		return false
	}
	return aboveHeader || !slices.ContainsFunc(r.cells, s.isValue)
}

// onlyName returns the one cell of r that is plainly a name, or "".
func (s layout) onlyName(r row) string {
	names := slices.DeleteFunc(r.filled(), func(cell string) bool { return s.isName == nil || !s.isName(cell) })
	if len(names) != 1 {
		return ""
	}
	return names[0]
}

// hasOnlyBareValues reports whether a row starts with a value that needs no name, and has only values.
func (s layout) hasOnlyBareValues(r row) bool {
	cells := r.filled()
	return s.needsNoName != nil && s.needsNoName(cells[0]) && !slices.ContainsFunc(cells, func(cell string) bool { return !s.isValue(cell) })
}

// header returns the columns that r names, or nil if it is no header.
func (s layout) header(r row) *header {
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

func (l *list) splitByColumn(r row, s layout, h header) (name string, values []string) {
	name = r.cell(h.name)
	for i, cell := range r.cells {
		_, inValueColumn := slices.BinarySearch(h.values, i)
		switch {
		case cell == "":
		case inValueColumn, i >= h.width && s.isValue(cell):
			values = append(values, cell)
		case i >= h.width:
			l.problem(r.line, "%s is beyond the header's last column; give its column a title, or put a cell that holds the separator in quotes", quote(cell))
		}
	}
	hasValueElsewhere := len(values) == 0 && slices.ContainsFunc(r.cells, s.isValue)
	if hasValueElsewhere && (len(r.cells) < h.width || s.isValue(name)) {
		l.problem(r.line, "the %s is not in its column; use the same separator and order as the header", s.value)
	}
	return name, values
}

func (l *list) splitByContent(r row, s layout) (name string, values []string) {
	var others []string
	for i, cell := range r.filled() {
		switch {
		case s.isValue(cell):
			values = append(values, cell)
		case i > 0 || !isNumber(cell): // A number in the first cell is the row's number.
			others = append(others, cell)
		}
	}
	switch {
	case len(others) == 0:
		return "", values
	case len(others) == 2 && len(values) == 0 && others[1] != s.onlyName(r):
		return others[0], others[1:] // The caller says what is wrong with this value.
	case len(others) > 1 && s.onlyName(r) == "":
		l.problem(r.line, "can't tell what %s is; add a header row such as %s ; %s ; note, or put a cell that holds the separator in quotes",
			quote(others[1]), s.name, s.value)
		return "", nil
	}
	return others[0], values
}
