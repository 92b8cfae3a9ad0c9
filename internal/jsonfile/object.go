package jsonfile

import (
	"encoding/json"
	"errors"
	"fmt"
	"math"
	"slices"
	"strconv"
	"strings"
)

// An Object holds the members of a JSON object that haven't been read yet. It serves files that
// other programs write too: values are read as PowerShell may spell them, and the keys that we
// don't know can be written back.
type Object map[string]json.RawMessage

// Parse reads an object that need not have a format number.
func Parse(data []byte) (Object, error) {
	text, err := standardize(data)
	if err != nil {
		return nil, err
	}
	var o Object
	if err := unmarshal(text, &o); err != nil {
		return nil, err
	}
	return o, nil
}

// Take calls read with the value of key, whatever its case, and then removes the member.
// If read fails, the member stays. A null or absent member is not read.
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
		if json.Unmarshal(raw, s) != nil {
			var number json.Number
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
	isWrapped := json.Unmarshal(raw, &wrapped) == nil && wrapped["Count"] != nil
	if isWrapped && json.Unmarshal(wrapped["value"], &items) == nil {
		return items
	}
	return []json.RawMessage{raw}
}
