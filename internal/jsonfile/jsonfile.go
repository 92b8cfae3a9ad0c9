// Package jsonfile reads and writes JSON files. It reads them as editors and PowerShell save
// them, with a byte order mark, in UTF-16 or with trailing commas, and its errors give the line.
package jsonfile

import (
	"encoding/json"
	"errors"
	"fmt"

	"github.com/lifeplay-revival/reprise/internal/cli/hint"
	"github.com/lifeplay-revival/reprise/internal/safefile"
)

const maxBytes = 16 << 20

// ErrNewer matches the error for a file of a later format.
var ErrNewer = errors.New("it was written by a newer version of this program")

// Read decodes the file at path, which must be an object whose "format" is from 1 to newest.
func Read[T any](path string, newest int) (T, error) {
	var none T
	data, err := safefile.ReadSmall(path, maxBytes)
	if err != nil {
		return none, err
	}
	v, err := Decode[T](data, newest)
	if err != nil {
		return none, fmt.Errorf("%s: %w", path, err)
	}
	return v, nil
}

// Decode is Read for the content of a file. The caller adds the file's name to an error.
func Decode[T any](data []byte, newest int) (T, error) {
	var v T
	text, err := standardize(data)
	if err != nil {
		return v, err
	}
	// The format is checked first, since a later one may give a key another type.
	var head struct {
		Format json.RawMessage `json:"format"`
	}
	if err := unmarshal(text, &head); err != nil {
		return v, err
	}
	var format int64
	_ = Integer(&format)(head.Format) // What isn't a number stays 0, which checkFormat refuses.
	if err := checkFormat(int(format), newest); err != nil {
		return v, err
	}
	err = unmarshal(text, &v)
	return v, err
}

func checkFormat(format, newest int) error {
	switch {
	case format < 1:
		return hint.New(`it has no "format" number`, checkTheFile)
	case format > newest:
		return hint.Wrap(fmt.Errorf("%w (it has format %d, and this version reads up to %d)", ErrNewer, format, newest), "use the newer version")
	}
	return nil
}
