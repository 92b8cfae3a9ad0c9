// Package edit changes a pack's text files, and keeps their encoding, their line ends and every other byte.
package edit

import (
	"bytes"
	"errors"
	"fmt"

	"github.com/lifeplay-revival/reprise/internal/textfile"
)

// A Change edits a file's text.
type Change func(text string) (string, error)

// Apply returns data with change made, in data's own encoding.
func Apply(data []byte, change Change) ([]byte, error) {
	text := textfile.Decode(data)
	changed, err := change(text)
	if err != nil || changed == text {
		return data, err
	}
	encoding := textfile.Encoding(data)
	if same, err := encoding.NewEncoder().Bytes([]byte(text)); err != nil || !bytes.Equal(same, data) {
		return nil, errors.New("it is not sound UTF-8, UTF-16 or Windows-1252, so editing it would change other bytes")
	}
	out, err := encoding.NewEncoder().Bytes([]byte(changed))
	if err != nil {
		return nil, fmt.Errorf("the new text can't be written in the file's encoding, %v", encoding)
	}
	return out, nil
}
