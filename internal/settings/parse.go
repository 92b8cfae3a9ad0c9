package settings

import (
	"bytes"
	"errors"
	"fmt"
	"regexp"
	"strings"
	"unicode"
	"unicode/utf8"

	"github.com/pelletier/go-toml/v2/unstable"

	"github.com/lifeplay-revival/reprise/internal/cli/hint"
	"github.com/lifeplay-revival/reprise/internal/pack"
)

// A table is a part of the file. The zero table is the top.
type table struct {
	city    string // as the file spells it
	cityKey string
	builds  bool
}

var buildsTable = table{builds: true}

func tableOf(city string) table {
	if city == "" {
		return table{}
	}
	return table{city: city, cityKey: pack.CityKey(city)}
}

// is reports whether two tables are the same one, however they spell their city.
func (t table) is(other table) bool { return t.cityKey == other.cityKey && t.builds == other.builds }

// A line is a key with its values as text, or a table's heading, which has no key.
type line struct {
	table      table
	key        string
	values     []string
	number     int
	start, end int      // its place in the text, without a comment that follows it
	comments   []string // those inside its list
	isList     bool
	isBool     bool
	escaped    bool // a value has an escape that a Windows path makes by accident
}

func (l line) value() string { return strings.Join(l.values, "") }

const (
	maxLines        = 20_000
	useSingleQuotes = `write a Windows path in single quotes, as in 'D:\NEW Maps', since \ is an escape in double ones`
)

var (
	// This is any escape but \\, \" and \u, which a program may write on purpose.
	accidentalEscape = regexp.MustCompile(`^"(?:[^\\]|\\[\\"uU])*\\[^\\"uU]`)
	quotedBackslash  = regexp.MustCompile(`"[^"]*\\`)
)

// parse uses go-toml's parser rather than its decoder, which keeps neither places nor the spelling of 5.10.
func parse(path string, data []byte) ([]line, error) {
	var (
		p       = unstable.Parser{KeepComments: true}
		lines   []line
		current = line{number: 1}
	)
	for p.Reset(data); p.NextExpression(); {
		if p.Expression().Kind == unstable.Comment {
			continue
		}
		if len(lines) == maxLines {
			return nil, hint.Wrap(fmt.Errorf("%s has more than %d keys", path, maxLines), "check that it is the right file")
		}
		next, err := readLine(&p, current.table)
		next.number = current.number + bytes.Count(data[current.start:next.start], []byte("\n"))
		if err != nil {
			return nil, atLine(path, next.number, err)
		}
		lines, current = append(lines, next), next
	}
	if syntax, ok := errors.AsType[*unstable.ParserError](p.Error()); ok {
		return nil, explainSyntax(path, data, syntax)
	}
	return lines, p.Error()
}

func readLine(p *unstable.Parser, in table) (line, error) {
	node, l := p.Expression(), line{table: in}
	var parts []string
	for keys := node.Key(); keys.Next(); {
		raw := keys.Node().Raw
		if parts == nil {
			l.start = int(raw.Offset)
		}
		parts, l.end = append(parts, string(keys.Node().Data)), int(raw.Offset+raw.Length)
	}
	if node.Kind != unstable.KeyValue {
		return l, l.readHeading(node, parts)
	}
	// The dots of a game version that was typed without quotes look like nested keys.
	l.key, l.end = strings.Join(parts, "."), int(node.Raw.Offset+node.Raw.Length)
	values := []*unstable.Node{node.Value()}
	l.isList = node.Value().Kind == unstable.Array
	if l.isList {
		values = nil
		for items := node.Value().Children(); items.Next(); {
			values = append(values, items.Node())
		}
	}
	for _, v := range values {
		switch v.Kind {
		case unstable.Array, unstable.InlineTable:
			return l, hint.Wrap(fmt.Errorf("%s holds a table or a nested list", l.key), "give it a value, or a list of values")
		case unstable.Comment:
			l.comments = append(l.comments, string(v.Data))
			for more := v.Children(); more.Next(); {
				l.comments = append(l.comments, string(more.Node().Data))
			}
		default:
			l.values = append(l.values, string(v.Data))
			l.isBool = l.isBool || v.Kind == unstable.Bool
			l.escaped = l.escaped || v.Kind == unstable.String && accidentalEscape.Match(p.Raw(v.Raw))
		}
	}
	return l, nil
}

func (l *line) readHeading(node *unstable.Node, parts []string) error {
	kind, city := strings.ToLower(parts[0]), strings.TrimSpace(strings.Join(parts[1:], "."))
	switch {
	case node.Kind == unstable.Table && kind == "city" && city != "":
		l.table = tableOf(city)
	case node.Kind == unstable.Table && kind == "builds" && city == "":
		l.table = buildsTable
	default:
		return hint.Wrap(fmt.Errorf("there is no table %.80q", strings.Join(parts, ".")), "the tables are [builds], and one for each city as in [city.Lyon]")
	}
	return nil
}

func explainSyntax(path string, data []byte, syntax *unstable.ParserError) error {
	// The highlight is a slice of data, so their capacities give its place.
	at := min(max(cap(data)-cap(syntax.Highlight), 0), len(data))
	number := 1 + bytes.Count(data[:at], []byte("\n"))
	cause, next := syntax.Error(), "write key = 'text', key = ['one', 'two'] or key = true"
	switch text := bytes.TrimSpace(bytes.Split(data, []byte("\n"))[number-1]); {
	case quotedBackslash.Match(text):
		next = useSingleQuotes
	case bytes.HasPrefix(text, []byte("[")):
		next = "put a name that has spaces or accents in quotes, as in [city.'São Paulo']"
	}
	// The parser names the first byte of a character, which reads as another character.
	if r, size := utf8.DecodeRune(data[at:]); size > 1 {
		cause = fmt.Sprintf("unexpected character %#U", r)
		if unicode.In(r, unicode.Pi, unicode.Pf) {
			next = "use straight quotes, as in 'NEW Maps'"
		}
	}
	return atLine(path, number, hint.Wrap(fmt.Errorf("not valid TOML (%s)", cause), next))
}

func atLine(path string, number int, err error) error {
	return fmt.Errorf("%s, line %d: %w", path, number, err)
}
