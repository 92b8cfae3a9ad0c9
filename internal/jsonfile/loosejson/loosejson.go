// Package loosejson reads JSON as PowerShell and people write it, and writes it back
// with the keys that the reader didn't know.
package loosejson

import (
	"bytes"
	"encoding/json"
	"errors"
	"fmt"
	"maps"
	"math"
	"slices"
	"strconv"
	"strings"

	"github.com/lifeplay-revival/reprise/internal/textfile"
)

// An Object holds the members of a JSON object that nobody has taken yet.
type Object map[string]json.RawMessage

// Parse reads an object in any encoding of Windows' editors. Like Unreal, it forgives a trailing comma.
func Parse(data []byte) (Object, error) {
	text := []byte(textfile.Decode(data))
	if err := prepare(text); err != nil {
		return nil, err
	}
	var o Object
	err := json.Unmarshal(text, &o)
	if syntax, ok := errors.AsType[*json.SyntaxError](err); ok {
		line := 1 + bytes.Count(text[:min(syntax.Offset, int64(len(text)))], []byte("\n"))
		return nil, fmt.Errorf("line %d is not valid JSON: %w", line, err)
	}
	if err != nil || o == nil {
		return nil, errors.New("it is not a JSON object")
	}
	return o, nil
}

// Take gives the member called key, in any case, to read and then removes it. A member
// that read refuses stays, and one that is absent or null is not read.
func (o Object) Take(key string, read func(json.RawMessage) error) error {
	for _, name := range o.spellings(key) {
		if string(o[name]) != "null" {
			if err := read(o[name]); err != nil {
				return fmt.Errorf("%q %w", key, err)
			}
		}
		delete(o, name)
	}
	return nil
}

// spellings returns the names that match key, the exact one last so that it wins.
func (o Object) spellings(key string) []string {
	var names []string
	for name := range o {
		if name != key && strings.EqualFold(strings.TrimSpace(name), key) {
			names = append(names, name)
		}
	}
	slices.Sort(names)
	if _, ok := o[key]; ok {
		names = append(names, key)
	}
	return names
}

// Text reads a string, or a number as it is spelled, into s.
func Text(s *string) func(json.RawMessage) error {
	return func(raw json.RawMessage) error {
		var number json.Number
		if json.Unmarshal(raw, s) != nil {
			if json.Unmarshal(raw, &number) != nil {
				return errors.New("is not a text")
			}
			*s = number.String()
		}
		*s = strings.TrimSpace(*s)
		return nil
	}
}

// Integer reads a whole number, also as 12.0 or "12", into n.
func Integer(n *int64) func(json.RawMessage) error {
	return func(raw json.RawMessage) error {
		var text string
		notText := Text(&text)(raw)
		f, err := strconv.ParseFloat(text, 64)
		if notText != nil || err != nil || f != math.Trunc(f) || math.Abs(f) > 1<<53 {
			return errors.New("is not a whole number")
		}
		*n = int64(f)
		return nil
	}
}

// Texts reads a list of strings into list, without the empty ones.
func Texts(list *[]string) func(json.RawMessage) error {
	return func(raw json.RawMessage) error {
		var texts []string
		for _, item := range Items(raw) {
			var s string
			if Text(&s)(item) != nil {
				return errors.New("is not a list of texts")
			}
			if s != "" {
				texts = append(texts, s)
			}
		}
		*list = texts
		return nil
	}
}

// Items returns the items of a list. PowerShell writes a list of one as the bare
// item, and sometimes wraps a list as {"value": […], "Count": n}.
func Items(raw json.RawMessage) []json.RawMessage {
	var items []json.RawMessage
	if json.Unmarshal(raw, &items) == nil {
		return items
	}
	var wrapped Object
	if json.Unmarshal(raw, &wrapped) == nil && wrapped["Count"] != nil && json.Unmarshal(wrapped["value"], &items) == nil {
		return items
	}
	return []json.RawMessage{raw}
}

// A Member is a key and its value, to be written.
type Member struct {
	Key   string
	Value json.RawMessage
}

// Encode writes the known members in their order, then the rest of o by name. A known
// member without a value is left out; one with a value replaces its namesakes in o.
func (o Object) Encode(known ...Member) json.RawMessage {
	rest := maps.Clone(o)
	var members []json.RawMessage
	add := func(key string, value json.RawMessage) {
		members = append(members, slices.Concat(quote(key), []byte(":"), value))
	}
	for _, m := range known {
		if m.Value != nil {
			add(m.Key, m.Value)
			for _, name := range rest.spellings(m.Key) {
				delete(rest, name)
			}
		}
	}
	for _, key := range slices.Sorted(maps.Keys(rest)) {
		add(key, rest[key])
	}
	return join('{', members, '}')
}

// String returns s as JSON, or nothing if it is empty.
func String(s string) json.RawMessage {
	if s == "" {
		return nil
	}
	return quote(s)
}

// Number returns n as JSON, or nothing if it is 0.
func Number(n int64) json.RawMessage {
	if n == 0 {
		return nil
	}
	return strconv.AppendInt(nil, n, 10)
}

// Strings returns list as JSON, or nothing if it is empty.
func Strings(list []string) json.RawMessage {
	if len(list) == 0 {
		return nil
	}
	items := make([]json.RawMessage, len(list))
	for i, s := range list {
		items[i] = quote(s)
	}
	return List(items)
}

// List returns items as a JSON list.
func List(items []json.RawMessage) json.RawMessage { return join('[', items, ']') }

func join(open byte, items []json.RawMessage, end byte) json.RawMessage {
	out := []byte{open}
	for i, item := range items {
		if i > 0 {
			out = append(out, ',')
		}
		out = append(out, item...)
	}
	return append(out, end)
}

// quote leaves the & of a link readable, which json.Marshal would escape.
func quote(s string) json.RawMessage {
	var b bytes.Buffer
	enc := json.NewEncoder(&b)
	enc.SetEscapeHTML(false)
	_ = enc.Encode(s) // a string always encodes
	return bytes.TrimSpace(b.Bytes())
}
