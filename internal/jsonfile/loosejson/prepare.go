package loosejson

import (
	"errors"
	"fmt"
)

const (
	maxDepth  = 32
	maxValues = 500_000
)

// ErrOverLimit is the cause of Parse's error for a text that is nested too deep, or has too many values.
var ErrOverLimit = errors.New("over the limit")

// prepare checks the limits before anything is decoded, and turns trailing commas into spaces.
// Package hujson can't do this: it recurses without a limit, and allows comments.
func prepare(text []byte) error {
	depth, values := 0, 0
	comma := -1 // its position, while only white space has followed it
	for i := 0; i < len(text) && depth <= maxDepth && values <= maxValues; i++ {
		switch text[i] {
		case ' ', '\t', '\r', '\n':
			continue
		case '"':
			for i++; i < len(text) && text[i] != '"'; i++ {
				if text[i] == '\\' {
					i++
				}
			}
		case '{', '[':
			depth, values = depth+1, values+1
		case '}', ']':
			depth--
			if comma >= 0 {
				text[comma] = ' '
			}
		case ',':
			comma, values = i, values+1
			continue
		}
		comma = -1
	}
	switch {
	case depth > maxDepth:
		return fmt.Errorf("it is nested %w of %d levels", ErrOverLimit, maxDepth)
	case values > maxValues:
		return fmt.Errorf("it is %w of %d values", ErrOverLimit, maxValues)
	}
	return nil
}
