package engine

import (
	"cmp"
	"fmt"
	"regexp"
	"strings"

	"github.com/lifeplay-revival/reprise/internal/textfile"
)

const maxQuoted = 300 // characters

var (
	escapeCode = regexp.MustCompile(`\x1b(\[[0-?]*[ -/]*[@-~]|\][^\x07\x1b]*(\x07|\x1b\\))`)
	// "LogCook: Error: …", "ERROR: …", "error C2065: …", "IOException: …", but not "0 error(s)"
	// or the "Failed to load 'aqProf.dll' (GetLastError=126)" of every sound start of Unreal.
	errorLine = regexp.MustCompile(`(?i)(\b(error|erreur|fatal)( [a-z]+\d+)?|exception|assertion failed) ?:`)
	fatalLine = regexp.MustCompile(`(?i)fatal|assertion failed|unhandled exception`)
	// Unreal's warnings, its summary that repeats them, and the frames of a crash.
	noErrorLine = regexp.MustCompile(`: (Display|Warning|Verbose): |\[Callstack\]|: Error: *(=== Critical error: ===|\.?$)`)
	// Unreal's ordinary log, and the position that Windows PowerShell prints under an error.
	routineLine = regexp.MustCompile(`^(\[[^\]]*\])*Log\w+: |^Log file closed|^\+ |^At .*char:\d+$`)
	// PowerShell 7 prints a heading, "Line |", the script's line, a row of ~, then the message in rows.
	pwshRow = regexp.MustCompile(`^(\d*) *\| *(.*)$`)
)

// An errorFinder picks from a program's output what says why it failed: its first error,
// which is most often the cause, and its last, which tells what gave up.
type errorFinder struct {
	// pending is the last line, or PowerShell's message so far. What follows it decides which.
	pending     string
	inPwshError bool

	fatal, first, last string // lines that report an error
	// These stand in where no line reports an error: the last one that is not routine, and the very last.
	lastUnusual, lastLine string
}

func (f *errorFinder) add(raw []byte) {
	// In UTF-16 only the first line has a byte order mark. The others read as ASCII once their zeros are gone.
	text := strings.ReplaceAll(textfile.Decode(raw), "\x00", "")
	line := strings.TrimSpace(strings.TrimRight(escapeCode.ReplaceAllString(text, ""), "\ufffd"))
	switch {
	case line == "":
	case line == "Line |":
		f.pending, f.inPwshError = "", true
	case f.inPwshError && pwshRow.MatchString(line):
		row := pwshRow.FindStringSubmatch(line)
		if row[1] == "" && strings.Trim(row[2], "~^") != "" && len(f.pending) < maxLineBytes {
			f.pending = strings.TrimSpace(f.pending + " " + row[2])
		}
	default:
		f.classifyPending()
		f.pending = line
	}
}

func (f *errorFinder) classifyPending() {
	line, isError := f.pending, f.inPwshError
	f.pending, f.inPwshError = "", false
	if line == "" {
		return
	}
	f.lastLine = line
	switch {
	case isError || errorLine.MatchString(line) && !noErrorLine.MatchString(line):
		f.first, f.last = cmp.Or(f.first, line), line
		if f.fatal == "" && fatalLine.MatchString(line) {
			f.fatal = line
		}
	case f.first == "" && !routineLine.MatchString(line):
		f.lastUnusual = line
	}
}

// quote returns the end of a sentence that says that the program failed; "" if it printed nothing.
func (f *errorFinder) quote() string {
	f.classifyPending()
	cause := cmp.Or(f.fatal, f.first, f.lastUnusual, f.lastLine)
	switch {
	case cause == "":
		return ""
	case f.last == "" || f.last == cause:
		return fmt.Sprintf(", saying %q", shorten(cause))
	}
	return fmt.Sprintf(", saying %q and then %q", shorten(cause), shorten(f.last))
}

func shorten(line string) string {
	if runes := []rune(line); len(runes) > maxQuoted {
		return string(runes[:maxQuoted]) + "..."
	}
	return line
}
