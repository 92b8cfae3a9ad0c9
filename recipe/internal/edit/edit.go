// Package edit changes a pack's text files, and keeps their encoding, their line ends and every other byte.
package edit

import (
	"bytes"
	"errors"
	"slices"

	"golang.org/x/text/encoding"
	"golang.org/x/text/encoding/unicode"
)

// A Change edits a file's text.
type Change func(text string) (string, error)

// Apply returns data with change made. The change gets the file's own bytes, so it works the same
// in UTF-8 and in a Windows code page. Only UTF-16, in which Unreal saves a .uplugin that has
// an accent, is decoded first and encoded again afterwards.
func Apply(data []byte, change Change) ([]byte, error) {
	codec := encoding.Nop
	switch {
	case bytes.HasPrefix(data, []byte("\xef\xbb\xbf")):
		changed, err := change(string(data[3:]))
		return slices.Concat(data[:3], []byte(changed)), err
	case bytes.HasPrefix(data, []byte("\xff\xfe")):
		codec = unicode.UTF16(unicode.LittleEndian, unicode.UseBOM)
	case bytes.HasPrefix(data, []byte("\xfe\xff")):
		codec = unicode.UTF16(unicode.BigEndian, unicode.UseBOM)
	}
	text, err := codec.NewDecoder().String(string(data))
	if err != nil {
		return nil, err
	}
	changed, err := change(text)
	if err != nil || changed == text {
		return data, err
	}
	if same, err := codec.NewEncoder().String(text); err != nil || same != string(data) {
		return nil, errors.New("it is damaged UTF-16, so editing it would change other bytes")
	}
	return codec.NewEncoder().Bytes([]byte(changed))
}
