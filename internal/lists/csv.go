package lists

import (
	"bufio"
	"encoding/csv"
	"errors"
	"regexp"
	"slices"
	"strings"
)

// csvRows cuts text into rows, and leaves out the empty ones and the comments. It also returns
// the first line that opens a quotation mark and never closes it, or 0.
func csvRows(text string, separator rune) (rows []row, unclosed int) {
	text = trimAroundQuotes(text, separator)
	buffer := bufio.NewReader(nil) // It is shared, since a reader is made for each faulty line.
	for linesBefore := 0; text != ""; {
		buffer.Reset(strings.NewReader(text))
		reader := csv.NewReader(buffer)
		reader.Comma, reader.FieldsPerRecord = separator, -1
		cells, err := reader.Read()
		for ; err == nil; cells, err = reader.Read() {
			line, _ := reader.FieldPos(0)
			rows = appendRow(rows, linesBefore+line, cells)
		}
		fault, ok := errors.AsType[*csv.ParseError](err)
		if !ok {
			break
		}
		// Someone typed a quotation mark in a cell. That line is read on its own, because
		// LazyQuotes on the whole text would let the mark swallow the rows below.
		var line string
		for range fault.StartLine {
			line, text, _ = strings.Cut(text, "\n")
		}
		linesBefore += fault.StartLine
		rows = appendRow(rows, linesBefore, lenientCells(buffer, line, separator))
		if unclosed == 0 && errors.Is(fault, csv.ErrQuote) && strings.Count(line, `"`)%2 == 1 {
			unclosed = linesBefore
		}
	}
	return rows, unclosed
}

// trimAroundQuotes removes the spaces that people type between a separator and a quoted cell.
func trimAroundQuotes(text string, separator rune) string {
	s := string(separator)
	text = regexp.MustCompile(`(?m)(^|`+s+`) +"`).ReplaceAllString(text, `$1"`)
	return regexp.MustCompile(`(?m)" +($|`+s+`)`).ReplaceAllString(text, `"$1`)
}

// lenientCells cuts one line that isn't valid CSV. If a cell only starts with a quotation, as in
// `"big" city`, LazyQuotes runs past its end, and the line is cut at every separator instead.
func lenientCells(buffer *bufio.Reader, line string, separator rune) []string {
	buffer.Reset(strings.NewReader(line))
	reader := csv.NewReader(buffer)
	reader.Comma, reader.LazyQuotes = separator, true
	cells, _ := reader.Read() // With LazyQuotes, any line is valid.
	if slices.ContainsFunc(cells, func(cell string) bool {
		return strings.Contains(cell, `"`) && strings.ContainsRune(cell, separator)
	}) {
		return strings.Split(line, string(separator))
	}
	return cells
}

// appendRow trims the cells, and adds them to rows unless they are empty or a comment.
func appendRow(rows []row, line int, cells []string) []row {
	for i, cell := range cells {
		cells[i] = strings.TrimFunc(cell, isBlank)
	}
	r := row{line, cells}
	if filled := r.filled(); len(filled) == 0 || isComment(filled) {
		return rows
	}
	return append(rows, r)
}

// isComment is also true of the line "sep=;", which Excel writes. A header may start with a column titled "#".
func isComment(cells []string) bool {
	if len(cells) == 1 {
		return strings.HasPrefix(cells[0], "#") || strings.HasPrefix(cells[0], "sep=")
	}
	return strings.HasPrefix(cells[0], "# ") || cells[0] == "sep="
}
