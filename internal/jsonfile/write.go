package jsonfile

import (
	"bytes"
	"encoding/json"
	"fmt"
	"maps"
	"slices"
	"strconv"
	"unicode/utf16"
	"unicode/utf8"

	"github.com/lifeplay-revival/reprise/internal/safefile"
)

// Encode returns v indented, with its text readable and a final line end.
func Encode[T any](v T) ([]byte, error) {
	var out bytes.Buffer
	encoder := json.NewEncoder(&out)
	encoder.SetEscapeHTML(false)
	encoder.SetIndent("", "  ")
	err := encoder.Encode(v)
	return out.Bytes(), err
}

// EncodeASCII is Encode for stdout, with every other character escaped: PowerShell reads
// a program's output in the console's code page.
func EncodeASCII[T any](v T) ([]byte, error) {
	data, err := Encode(v)
	out := make([]byte, 0, len(data))
	// Outside its strings, JSON is all ASCII already.
	for _, r := range string(data) {
		if r < utf8.RuneSelf {
			out = append(out, byte(r))
			continue
		}
		for _, unit := range utf16.AppendRune(nil, r) {
			out = fmt.Appendf(out, `\u%04x`, unit)
		}
	}
	return out, err
}

// Write replaces the file at path with v, durably.
func Write[T any](path string, v T) error {
	data, err := Encode(v)
	if err != nil {
		return err
	}
	return safefile.Write(path, data)
}

// Encode writes the known members in their order, then the rest of o by name. A known
// member without a value is left out; one with a value replaces the members of o that have its key in any case.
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
	quoted, _ := Encode(s) // A string always encodes.
	return bytes.TrimSpace(quoted)
}
