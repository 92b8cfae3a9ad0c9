// Package jsonfile writes and reads this project's JSON: objects with a format number.
package jsonfile

import (
	"bytes"
	"encoding/json"
	"errors"
	"fmt"
	"unicode/utf16"
	"unicode/utf8"

	"github.com/lifeplay-revival/reprise/internal/cli/hint"
	"github.com/lifeplay-revival/reprise/internal/safefile"
	"github.com/lifeplay-revival/reprise/internal/textfile"
)

const maxBytes = 16 << 20

// ErrNewer matches the error for a file of a later format. Its text is a part of that error's.
var ErrNewer = errors.New("this reprise reads up to")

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

// ReadText returns a file as UTF-8, once it is known to be an object of a format from 1 to newest.
func ReadText(path string, newest int) ([]byte, error) {
	raw, err := safefile.ReadSmall(path, maxBytes)
	if err != nil {
		return nil, err
	}
	data := []byte(textfile.Decode(raw))
	var head struct {
		Format int `json:"format"`
	}
	switch err := json.Unmarshal(data, &head); {
	case err != nil:
		return nil, explain(path, data, err)
	case head.Format < 1:
		return nil, hint.Wrap(fmt.Errorf(`%s has no "format" number`, path), `check that it is the right file`)
	case head.Format > newest:
		return nil, hint.Wrap(fmt.Errorf("%s has format %d, and %w %d", path, head.Format, ErrNewer, newest),
			"use a newer reprise")
	}
	return data, nil
}

// Read decodes a file of a format from 1 to newest.
func Read[T any](path string, newest int) (v T, err error) {
	data, err := ReadText(path, newest)
	if err != nil {
		return v, err
	}
	if err := json.Unmarshal(data, &v); err != nil {
		return v, explain(path, data, err)
	}
	return v, nil
}

func explain(path string, data []byte, err error) error {
	line := func(offset int64) int { return 1 + bytes.Count(data[:min(offset, int64(len(data)))], []byte("\n")) }
	var syntax *json.SyntaxError
	var mismatch *json.UnmarshalTypeError
	switch {
	case errors.As(err, &syntax):
		return hint.Wrap(fmt.Errorf(`%s, line %d: not valid JSON (%w)`, path, line(syntax.Offset), err),
			`fix that line: a backslash is written \\, and no comma follows a last item`)
	case errors.As(err, &mismatch) && mismatch.Field != "":
		return hint.Wrap(fmt.Errorf("%s, line %d: %q can't be a JSON %s", path, line(mismatch.Offset), mismatch.Field, mismatch.Value),
			"fix that line")
	}
	return hint.Wrap(fmt.Errorf("%s is not the JSON object expected (%w)", path, err), "check that it is the right file")
}
