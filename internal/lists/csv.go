package lists

import (
	"bufio"
	"bytes"
	"encoding/csv"
	"errors"
	"regexp"
	"slices"
	"strings"
	"unicode"
)

const byteOrderMark = "\ufeff"

var (
	control = regexp.MustCompile(`\p{Cc}`)
	// An English Excel splits on commas, so a formula could start after any comma too.
	formulaStart = regexp.MustCompile(`(^ *|,"*)([=+@-])`)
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

// appendRow trims the cells, and adds them to rows unless they are empty, a comment or Excel's "sep=;".
func appendRow(rows []row, line int, cells []string) []row {
	for i, cell := range cells {
		cells[i] = strings.TrimFunc(cell, isBlank)
	}
	r := row{line, cells}
	filled := r.filled()
	switch {
	case len(filled) == 0, strings.HasPrefix(filled[0], "# "), filled[0] == "sep=":
	case len(filled) == 1 && (filled[0][0] == '#' || strings.HasPrefix(filled[0], "sep=")):
	default:
		rows = append(rows, r)
	}
	return rows
}

func escapeCell(cell string) string {
	// Most cells are numbers and hashes, on which the two patterns would only waste time.
	if !strings.ContainsAny(cell, "=+@-") && !strings.ContainsFunc(cell, unicode.IsControl) {
		return cell
	}
	return formulaStart.ReplaceAllString(control.ReplaceAllString(cell, " "), "$1'$2")
}

// EncodeCSV returns rows as a French Excel opens them: with semicolons, a BOM for the
// accents, and a ' before any text that it would take for a formula.
func EncodeCSV(rows [][]string) []byte {
	out := bytes.NewBufferString(byteOrderMark)
	w := csv.NewWriter(out)
	w.Comma, w.UseCRLF = ';', true
	for _, row := range rows {
		cells := make([]string, len(row))
		for i, cell := range row {
			cells[i] = escapeCell(cell)
		}
		_ = w.Write(cells) // Writing to a buffer can't fail.
	}
	w.Flush()
	return out.Bytes()
}
