package jsonfile

import (
	"bytes"
	"cmp"
	"encoding/json"
	"errors"
	"maps"
	"slices"
	"strconv"
)

// A Member is a key and its value.
type Member struct {
	Key   string
	Value json.RawMessage
}

// Members returns the members of an object in the file's order, even those that have the same key.
func Members(object json.RawMessage) ([]Member, error) {
	decoder := json.NewDecoder(bytes.NewReader(object))
	if open, _ := decoder.Token(); open != json.Delim('{') {
		return nil, errors.New("it must be an object")
	}
	var members []Member
	for decoder.More() {
		token, err := decoder.Token()
		var m Member
		m.Key, _ = token.(string)
		if err := cmp.Or(err, decoder.Decode(&m.Value)); err != nil {
			return nil, err
		}
		members = append(members, m)
	}
	return members, nil
}

// Encode returns an object with the known members in their order, then those of o by name.
// A known member that has no value is left out. One that has a value replaces any member of o with its key, in any case.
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
