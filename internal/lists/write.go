package lists

import (
	"bytes"
	"encoding/csv"
	"regexp"
	"strings"
	"unicode"
)

const byteOrderMark = "\ufeff"

var (
	control = regexp.MustCompile(`\p{Cc}`)
	// An English Excel splits on commas, so a formula could start after any comma too.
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
			cells[i] = escapeCell(cell)
		}
		_ = w.Write(cells) // Writing to a buffer can't fail.
	}
	w.Flush()
	return out.Bytes()
}

func escapeCell(cell string) string {
	// Most cells are numbers and hashes, on which the two patterns would only waste time.
	if !strings.ContainsAny(cell, "=+@-") && !strings.ContainsFunc(cell, unicode.IsControl) {
		return cell
	}
	return formulaStart.ReplaceAllString(control.ReplaceAllString(cell, " "), "$1'$2")
}
