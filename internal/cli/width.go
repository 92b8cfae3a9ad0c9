package cli

import (
	"os"
	"strings"

	"github.com/rivo/uniseg"
	"golang.org/x/term"
)

const defaultColumns = 80

// Width returns the columns that a line may take on the terminal f. The last one is left
// free, since some consoles start a new line when it is reached.
func Width(f *os.File) int {
	columns, _, err := term.GetSize(int(f.Fd()))
	if err != nil || columns < 2 {
		columns = defaultColumns
	}
	return columns - 1
}

// Wrap joins words with spaces into lines of at most width columns. The first line starts with
// first, and the others with indent. It cuts only a word that no line can hold.
func Wrap(words []string, width int, first, indent string) (lines []string) {
	line, space := first, ""
	for _, word := range words {
		word = Line(word)
		if space != "" && uniseg.StringWidth(line+space+word) > width {
			lines, line, space = append(lines, line), indent, ""
		}
		for {
			part := cutToWidth(word, width-uniseg.StringWidth(line+space))
			if part == "" {
				part, _, _, _ = uniseg.FirstGraphemeClusterInString(word, -1)
			}
			line, word = line+space+part, strings.TrimPrefix(word, part)
			if word == "" {
				break
			}
			lines, line = append(lines, line), indent
		}
		space = " "
	}
	return append(lines, line)
}

func cutToWidth(line string, columns int) string {
	for g := uniseg.NewGraphemes(line); g.Next(); {
		columns -= g.Width()
		if columns < 0 {
			start, _ := g.Positions()
			return line[:start]
		}
	}
	return line
}
