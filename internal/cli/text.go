package cli

import (
	"fmt"
	"os"
	"strings"
	"unicode"

	"golang.org/x/term"
)

// Line returns s without control characters, so that a name taken from a file
// can neither drive the terminal nor forge a line of output.
func Line(s string) string {
	return strings.Map(func(r rune) rune {
		switch {
		case r == '\t' || r == '\n' || r == '\r':
			return ' '
		case unicode.IsControl(r):
			return unicode.ReplacementChar
		}
		return r
	}, s)
}

// Lines is Line for a text whose line breaks are meant.
func Lines(s string) string {
	lines := strings.Split(strings.ReplaceAll(s, "\r\n", "\n"), "\n")
	for i, line := range lines {
		lines[i] = Line(line)
	}
	return strings.Join(lines, "\n")
}

// IsTerminal reports whether f is a terminal rather than a pipe or a log.
func IsTerminal(f *os.File) bool { return term.IsTerminal(int(f.Fd())) }

// Count spells a number of things, such as "1 city" or "3 cities".
func Count(n int, one, many string) string {
	if n == 1 {
		return "1 " + one
	}
	return fmt.Sprintf("%d %s", n, many)
}
