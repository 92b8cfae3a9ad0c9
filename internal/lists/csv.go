package lists

import (
	"bytes"
	"encoding/csv"
	"regexp"
)

const byteOrderMark = "\ufeff"

var (
	control = regexp.MustCompile(`\p{Cc}`)
	// An Excel that splits on commas instead starts a cell after each comma too.
	formulaStart = regexp.MustCompile(`(^ *|,"*)([=+@-])`)
)

// EncodeCSV returns rows as a French Excel opens them: with semicolons, a BOM for the
// accents, and a ' before any text that it would take for a formula.
func EncodeCSV(rows [][]string) []byte {
	out := bytes.NewBufferString(byteOrderMark)
	w := csv.NewWriter(out)
	w.Comma, w.UseCRLF = ';', true
	for _, row := range rows {
		cells := make([]string, len(row))
		for i, cell := range row {
			cells[i] = formulaStart.ReplaceAllString(control.ReplaceAllString(cell, " "), "$1'$2")
		}
		_ = w.Write(cells) // a buffer takes everything
	}
	w.Flush()
	return out.Bytes()
}
