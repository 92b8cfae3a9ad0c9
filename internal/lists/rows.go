// Package lists reads the maintainers' lists of links, of cities and of dates, as Notepad and
// Excel save them. A list that could mean two things is refused, with the number of the line.
package lists

import (
	"bytes"
	"errors"
	"fmt"
	"slices"
	"strings"
	"unicode"

	"github.com/lifeplay-revival/reprise/internal/cli/hint"
	"github.com/lifeplay-revival/reprise/internal/safefile"
	"github.com/lifeplay-revival/reprise/internal/textfile"
)

const (
	maxFileSize = 1 << 20
	maxProblems = 10
)

// A row is a line that holds something, cut into trimmed cells.
type row struct {
	line  int
	cells []string
}

func (r row) cell(i int) string {
	if i < len(r.cells) {
		return r.cells[i]
	}
	return ""
}

// filled returns the cells that are not empty.
func (r row) filled() []string {
	return slices.DeleteFunc(slices.Clone(r.cells), func(cell string) bool { return cell == "" })
}

// A list is a file's rows, and what was found wrong with them.
type list struct {
	path     string
	lines    []string
	rows     []row
	unclosed int                 // the first line with a quotation mark that is never closed, or 0
	isProse  func(line int) bool // if set, reports whether the problems of a line are ignored
	problems []error
}

var plainWhitespace = strings.NewReplacer("\r\n", "\n", "\r", "\n", "\u00a0", " ", "\x1a", "")

func read(path string, isData func(cell string) bool) (*list, error) {
	data, err := safefile.ReadSmall(path, maxFileSize)
	if err != nil {
		return nil, err
	}
	return parse(path, data, isData)
}

// parse takes a list's rows from its Markdown tables. If it has none, it is read as CSV, with the
// separator that gives the most cells for which isData holds.
func parse(path string, data []byte, isData func(cell string) bool) (*list, error) {
	text := plainWhitespace.Replace(textfile.Decode(data))
	if bytes.HasPrefix(data, []byte("PK\x03\x04")) || strings.ContainsRune(text, 0) {
		return nil, hint.Wrap(fmt.Errorf("%s is not a text file in UTF-8", path), `save it as "CSV UTF-8" in Excel, or as UTF-8 in Notepad`)
	}
	l := &list{path: path, lines: strings.Split(text, "\n")}
	l.rows = markdownRows(l.lines, isData)
	if l.rows != nil {
		return l, nil
	}
	bestScore := -1
	for _, separator := range ";\t," {
		rows, unclosed := csvRows(text, separator)
		if s := score(rows, isData); s > bestScore {
			bestScore, l.rows, l.unclosed = s, rows, unclosed
		}
	}
	return l, nil
}

func (l *list) checkQuotes() error {
	if l.unclosed > 0 {
		l.problem(l.unclosed, "a quotation mark is never closed; close it or remove it")
	}
	return l.err()
}

// score counts the cells that look like data. A cell counts twice if its row has several,
// because a row that the wrong separator leaves in one piece may still start like data.
func score(rows []row, isData func(string) bool) int {
	n := 0
	for _, r := range rows {
		for _, cell := range r.cells {
			if isData(cell) {
				n += min(len(r.cells), 2)
			}
		}
	}
	return n
}

// isBlank includes the invisible marks that come along with pasted text.
func isBlank(r rune) bool { return unicode.IsSpace(r) || unicode.Is(unicode.Cf, r) }

func (l *list) problem(line int, format string, args ...any) {
	if l.tooManyErrors() || l.isProse != nil && l.isProse(line) {
		return
	}
	l.problems = append(l.problems, fmt.Errorf("%s, line %d: %s", l.path, line, fmt.Sprintf(format, args...)))
}

// checkLetters reports whether cell was read whole. If it wasn't, that is a problem of the list.
func (l *list) checkLetters(line int, cell string) bool {
	err := textfile.CheckLetters(cell)
	if err != nil {
		l.problem(line, "%v", err)
	}
	return err == nil
}

// tooManyErrors reports whether there are enough problems to stop looking for more.
func (l *list) tooManyErrors() bool { return len(l.problems) >= maxProblems }

func (l *list) err() error { return errors.Join(l.problems...) }

// quote shortens a cell for a message.
func quote(cell string) string {
	const limit = 80
	if runes := []rune(cell); len(runes) > limit {
		cell = string(runes[:limit]) + "…"
	}
	return fmt.Sprintf("%q", cell)
}

func isNumber(cell string) bool {
	return cell != "" && strings.Trim(cell, "0123456789") == ""
}

// words returns the runs of letters in a cell, in lower case.
func words(cell string) []string {
	return strings.FieldsFunc(strings.ToLower(cell), func(r rune) bool { return !unicode.IsLetter(r) })
}

func hasWord(cell string, vocabulary []string) bool {
	return slices.ContainsFunc(words(cell), func(w string) bool { return slices.Contains(vocabulary, w) })
}
