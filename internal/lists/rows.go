// Package lists reads the maintainers' lists of links, of cities and of dates, as
// Notepad and Excel save them. Where a list could mean two things, it says so with the line.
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
	rows     []row
	problems []error
}

// open reads a list from its Markdown tables, or else with the separator that yields the most cells that look like its data.
func open(path string, looksRight func(cell string) bool) (*list, error) {
	data, err := safefile.ReadSmall(path, maxFileSize)
	if err != nil {
		return nil, err
	}
	text := strings.NewReplacer("\r\n", "\n", "\r", "\n", "\u00a0", " ", "\x1a", "").Replace(textfile.Decode(data))
	if bytes.HasPrefix(data, []byte("PK\x03\x04")) || strings.ContainsRune(text, 0) {
		return nil, hint.Wrap(fmt.Errorf("%s is not a text file", path), "if it is a workbook, save it as CSV")
	}

	if rows := markdownRows(text, looksRight); rows != nil {
		return &list{path: path, rows: rows}, nil
	}
	var best []row
	bestScore, bestUnclosed := -1, 0
	for _, separator := range []string{";", "\t", ","} {
		rows, unclosed := split(text, separator)
		if s := score(rows, looksRight); s > bestScore {
			best, bestScore, bestUnclosed = rows, s, unclosed
		}
	}
	l := &list{path: path, rows: best}
	if bestUnclosed > 0 {
		l.problem(bestUnclosed, "a quotation mark is never closed; close it or remove it")
	}
	return l, l.err()
}

// score counts a cell twice if its row was cut, since a row left whole may still start like data.
func score(rows []row, looksRight func(string) bool) int {
	n := 0
	for _, r := range rows {
		for _, cell := range r.cells {
			if looksRight(cell) {
				n += min(len(r.cells), 2)
			}
		}
	}
	return n
}

// split cuts text into rows, leaving out empty ones and comments, and gives the first line
// with an unclosed quote. encoding/csv would either refuse the spaces and stray quotes
// that people type, or let one of them swallow the rows below.
func split(text, separator string) (rows []row, unclosed int) {
	for line := 1; text != ""; {
		r := row{line: line}
		for more := true; more; {
			cell, rest, closed := cutCell(text, separator)
			if !closed && unclosed == 0 {
				unclosed = line
			}
			r.cells = append(r.cells, strings.TrimFunc(cell, isBlank))
			more = strings.HasPrefix(rest, separator)
			rest = rest[min(1, len(rest)):]
			line += strings.Count(text[:len(text)-len(rest)], "\n")
			text = rest
		}
		filled := r.filled()
		isNote := len(filled) == 0 || strings.HasPrefix(filled[0], "# ") || filled[0] == "sep=" ||
			len(filled) == 1 && (filled[0][0] == '#' || strings.HasPrefix(filled[0], "sep="))
		if !isNote {
			rows = append(rows, r)
		}
	}
	return rows, unclosed
}

// cutCell returns the first cell of text, and the rest from the separator or line end after it.
func cutCell(text, separator string) (cell, rest string, closed bool) {
	quoted, isQuoted := strings.CutPrefix(strings.TrimLeft(text, " "), `"`)
	closed = !isQuoted
	for at := 0; !closed; at += 2 {
		i := strings.IndexByte(quoted[at:], '"')
		if i < 0 {
			break
		}
		at += i
		if !strings.HasPrefix(quoted[at:], `""`) {
			cell, text, closed = strings.ReplaceAll(quoted[:at], `""`, `"`), quoted[at+1:], true
		}
	}
	end := strings.IndexAny(text, separator+"\n")
	if end < 0 {
		end = len(text)
	}
	if strings.Contains(cell, "\n") && strings.TrimFunc(text[:end], isBlank) != "" {
		closed = false // the quote that seemed to close this cell opens one on a later line
	}
	return cell + text[:end], text[end:], closed
}

// isBlank includes the invisible marks that come along with pasted text.
func isBlank(r rune) bool { return unicode.IsSpace(r) || unicode.Is(unicode.Cf, r) }

func (l *list) problem(line int, format string, args ...any) {
	if !l.tooManyErrors() {
		l.problems = append(l.problems, fmt.Errorf("%s, line %d: %s", l.path, line, fmt.Sprintf(format, args...)))
	}
}

// tooManyErrors reports whether there are problems enough to stop looking for more.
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
