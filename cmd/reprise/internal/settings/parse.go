package settings

import (
	"bytes"
	"errors"
	"fmt"
	"regexp"
	"unicode"
	"unicode/utf8"

	"github.com/pelletier/go-toml/v2/unstable"

	"github.com/lifeplay-revival/reprise/internal/cli/hint"
)

// A setting is a key of the file, with its values as text, which is how flags take them.
type setting struct {
	key     string
	line    int
	values  []string
	isList  bool
	isBool  bool
	escaped bool // a value has an escape that a Windows path makes by accident
}

const useSingleQuotes = `write a Windows path in single quotes, as in 'D:\NEW Maps', since \ is an escape in double ones`

var (
	// Any escape but \\, \" and \u, which a program may write on purpose.
	accidentalEscape = regexp.MustCompile(`^"(?:[^\\]|\\[\\"uU])*\\[^\\"uU]`)
	quotedBackslash  = regexp.MustCompile(`"[^"]*\\`)
)

// parse uses go-toml's parser rather than its decoder, which keeps neither lines nor the spelling of 5.10.
func parse(path string, data []byte) ([]setting, error) {
	data = bytes.TrimPrefix(data, []byte("\ufeff"))
	if !utf8.Valid(data) || bytes.IndexByte(data, 0) >= 0 {
		return nil, hint.Wrap(fmt.Errorf("%s is not UTF-8 text", path), "in Notepad, choose Save as, and UTF-8 as its encoding")
	}
	var p unstable.Parser
	var settings []setting
	for p.Reset(data); p.NextExpression(); {
		if len(settings) == maxSettings {
			return nil, hint.Wrap(fmt.Errorf("%s has more than %d settings", path, maxSettings), "check that it is the right file")
		}
		s, err := readSetting(&p)
		if err != nil {
			return nil, atLine(path, s.line, err)
		}
		settings = append(settings, s)
	}
	syntax, ok := errors.AsType[*unstable.ParserError](p.Error())
	if !ok {
		return settings, p.Error()
	}
	// The highlight is a slice of data, so their capacities give its place.
	at := min(max(cap(data)-cap(syntax.Highlight), 0), len(data))
	line := 1 + bytes.Count(data[:at], []byte("\n"))
	next := "write key = 'text', key = ['one', 'two'] or key = true"
	if quotedBackslash.Match(bytes.Split(data, []byte("\n"))[line-1]) {
		next = useSingleQuotes
	}
	cause := syntax.Error()
	// The parser names the first byte of a character, which reads as another one.
	if r, size := utf8.DecodeRune(data[at:]); size > 1 {
		cause = fmt.Sprintf("unexpected character %#U", r)
		if unicode.In(r, unicode.Pi, unicode.Pf) {
			next = "use straight quotes, as in 'NEW Maps'"
		}
	}
	return nil, atLine(path, line, hint.Wrap(fmt.Errorf("not valid TOML (%s)", cause), next))
}

func readSetting(p *unstable.Parser) (setting, error) {
	node := p.Expression()
	keys := node.Key()
	keys.Next()
	s := setting{key: string(keys.Node().Data), line: p.Shape(keys.Node().Raw).Start.Line}
	if node.Kind != unstable.KeyValue || !keys.IsLast() {
		return s, hint.Wrap(fmt.Errorf("%q starts a section, and this file has none", s.key), "write each key on its own")
	}
	values := []*unstable.Node{node.Value()}
	s.isList = node.Value().Kind == unstable.Array
	if s.isList {
		values = nil
		for items := node.Value().Children(); items.Next(); {
			values = append(values, items.Node())
		}
	}
	for _, v := range values {
		if v.Kind == unstable.Array || v.Kind == unstable.InlineTable {
			return s, hint.Wrap(fmt.Errorf("%s holds a table or a nested list", s.key), "give it a value, or a list of values")
		}
		s.values = append(s.values, string(v.Data))
		s.isBool = s.isBool || v.Kind == unstable.Bool
		s.escaped = s.escaped || v.Kind == unstable.String && accidentalEscape.Match(p.Raw(v.Raw))
	}
	return s, nil
}

func atLine(path string, line int, err error) error {
	return fmt.Errorf("%s, line %d: %w", path, line, err)
}
