package jsonfile

import (
	"bytes"
	"encoding/json"
	"errors"
	"fmt"
	"io"
	"regexp"
	"strings"
	"unicode/utf8"

	"github.com/lifeplay-revival/reprise/internal/cli/hint"
	"github.com/lifeplay-revival/reprise/internal/textfile"
)

const (
	maxDepth  = 32
	maxValues = 500_000

	checkTheFile = "check that it is the right file"
)

// ErrOverLimit matches the error for a text that is nested too deep, or has too many values.
var ErrOverLimit = errors.New("over the limit")

// standardize returns data as UTF-8, with spaces in place of trailing commas, which Unreal accepts.
// It checks the limits before anything is decoded. Package hujson can't do this: it recurses
// without a limit, and allows comments.
func standardize(data []byte) ([]byte, error) {
	text := []byte(textfile.Decode(data))
	depth, values := 0, 0
	comma := -1 // the position of the last comma, as long as only white space has followed it
	for i := 0; i < len(text) && depth <= maxDepth && values <= maxValues; i++ {
		switch text[i] {
		case ' ', '\t', '\r', '\n':
			continue
		case '"':
			i = endOfString(text, i)
		case '{', '[':
			depth++
			values++
		case '}', ']':
			depth--
			if comma >= 0 {
				text[comma] = ' '
			}
		case ',':
			comma = i
			values++
			continue
		}
		comma = -1
	}
	switch {
	case depth > maxDepth:
		return nil, fmt.Errorf("it is nested %w of %d levels", ErrOverLimit, maxDepth)
	case values > maxValues:
		return nil, fmt.Errorf("it is %w of %d values", ErrOverLimit, maxValues)
	}
	return text, nil
}

// endOfString returns the position of the quotation mark that closes the one at start, or else the end of text.
func endOfString(text []byte, start int) int {
	for i := start + 1; i < len(text); i++ {
		switch text[i] {
		case '\\':
			i++
		case '"':
			return i
		}
	}
	return len(text)
}

// unmarshal decodes text, which must be an object. Its error gives the line, the cause and the fix.
func unmarshal[T any](text []byte, v *T) error {
	if err := checkStart(text); err != nil {
		return err
	}
	err := json.Unmarshal(text, v)
	if syntax, ok := errors.AsType[*json.SyntaxError](err); ok {
		return explainSyntax(text, syntax)
	}
	if mismatch, ok := errors.AsType[*json.UnmarshalTypeError](err); ok {
		line := lineAt(text, int(mismatch.Offset))
		return hint.Wrap(fmt.Errorf("line %d: %q can't be a JSON %s", line, mismatch.Field, mismatch.Value), "correct that value")
	}
	return err
}

func checkStart(text []byte) error {
	start := bytes.TrimLeft(text, " \t\r\n\x00")
	switch {
	case len(start) == 0:
		return hint.New("it is empty, which is not valid JSON", "restore it from a copy")
	case start[0] == '<':
		return hint.New("line 1 is not valid JSON: the file is a web page or XML", checkTheFile)
	case start[0] != '{' && start[0] != '/' && start[0] != '#': // A comment gets its own advice from explainSyntax.
		firstLine, _, _ := bytes.Cut(start, []byte("\n"))
		return hint.Wrap(fmt.Errorf("it is not a JSON object: it starts with %.20q, and not with {", bytes.TrimSpace(firstLine)), checkTheFile)
	}
	return nil
}

var (
	endsInEscape    = regexp.MustCompile(`\\(u[[:xdigit:]]{0,3})?$`)
	endsInValue     = regexp.MustCompile(`["\]}\w]\s+$`)
	startsInComment = regexp.MustCompile(`^(//|/\*|#)`)
)

func explainSyntax(text []byte, syntax *json.SyntaxError) error {
	// Only a Decoder tells a text that stops too soon from one whose last character is wrong.
	content := bytes.TrimRight(text, " \t\r\n\x00")
	if errors.Is(json.NewDecoder(bytes.NewReader(content)).Decode(new(json.RawMessage)), io.ErrUnexpectedEOF) {
		return hint.Wrap(fmt.Errorf("line %d is not valid JSON: the file is cut short (%w)", lineAt(content, len(content)), syntax),
			"restore it from a copy, or add the missing end")
	}
	at := min(max(int(syntax.Offset)-1, 0), len(text)-1)
	before, rest := text[:at], text[at:]
	wrong, _ := utf8.DecodeRune(rest)
	fix := "correct that line"
	switch {
	case wrong == 0 || wrong == utf8.RuneError:
		fix = "save the file as UTF-8"
	case json.Valid(before):
		fix = "remove what follows the last }"
	case endsInEscape.Match(before):
		fix = `write each backslash twice, as \\`
	case startsInComment.Match(rest):
		fix = "remove the comment, since JSON has none"
	case strings.ContainsRune("'‘’“”«»", wrong):
		fix = `use straight double quotes, "`
	case wrong == '\n' || wrong == '\r':
		fix = `close the text with " before the end of the line`
	case (wrong == '"' || wrong == '{') && endsInValue.Match(before):
		fix = "add the comma or the colon that is missing before it"
	}
	return hint.Wrap(fmt.Errorf("line %d is not valid JSON: %w", lineAt(text, at), syntax), fix)
}

func lineAt(text []byte, offset int) int {
	return 1 + bytes.Count(text[:min(offset, len(text))], []byte("\n"))
}
