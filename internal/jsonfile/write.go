package jsonfile

import (
	"bytes"
	"encoding/json"
	"fmt"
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
