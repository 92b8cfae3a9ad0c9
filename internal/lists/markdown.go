package lists

import (
	"regexp"
	"slices"
	"strings"
)

// The line under a Markdown table's header, such as |---|:-:|.
var delimiterLine = regexp.MustCompile(`^\s*(\|\s*:?-+:?\s*)+\|?\s*$|^\s*:?-+:?\s*(\|\s*:?-+:?\s*)+\|?\s*$`)

// markdownRows returns the rows of the Markdown tables that hold some data, without the prose around them.
func markdownRows(lines []string, isData func(cell string) bool) (rows []row) {
	for i := 1; i < len(lines); i++ {
		if !delimiterLine.MatchString(lines[i]) {
			continue
		}
		table := []row{markdownRow(i, lines[i-1])}
		for i++; i < len(lines) && strings.Contains(lines[i], "|"); i++ {
			table = append(table, markdownRow(i+1, lines[i]))
		}
		table = slices.DeleteFunc(table, func(r row) bool { return len(r.filled()) == 0 })
		if score(table, isData) > 0 {
			rows = append(rows, table...)
		}
	}
	return rows
}

// A cell runs to the next bar that is not escaped.
var markdownCell = regexp.MustCompile(`((?:\\.|[^|])*)\|`)

func markdownRow(line int, text string) row {
	text = strings.TrimSuffix(strings.TrimPrefix(strings.TrimFunc(text, isBlank), "|"), "|")
	r := row{line: line}
	for _, cell := range markdownCell.FindAllStringSubmatch(text+"|", -1) {
		r.cells = append(r.cells, strings.TrimFunc(cell[1], func(c rune) bool { return isBlank(c) || strings.ContainsRune("`*<>", c) }))
	}
	return r
}
