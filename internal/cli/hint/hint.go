// Package hint attaches the next step to an error, as data that a report can show on its own.
package hint

import (
	"errors"
	"fmt"
	"strings"
)

// An Error is a cause and what to do about it. It prints as "cause; next step".
type Error struct {
	Cause error
	Next  string
}

func (e *Error) Error() string { return e.Cause.Error() + separator + e.Next }

func (e *Error) Unwrap() error { return e.Cause }

const separator = "; "

// New returns an error with a next step.
func New(cause, next string) error { return Wrap(errors.New(cause), next) }

// Wrap adds a next step to cause. It returns cause itself if either is empty.
func Wrap(cause error, next string) error {
	if cause == nil || next == "" {
		return cause
	}
	return &Error{cause, next}
}

// Wrapf is Wrap with a formatted next step.
func Wrapf(cause error, format string, args ...any) error {
	return Wrap(cause, fmt.Sprintf(format, args...))
}

// Has reports whether err carries a next step.
func Has(err error) bool { return errors.As(err, new(*Error)) }

// Split returns err's message without its next step, and that step. An error that has none,
// or that goes on after it as a list of problems does, is returned whole.
func Split(err error) (cause, next string) {
	if e, ok := errors.AsType[*Error](err); ok {
		if cause, ok := strings.CutSuffix(err.Error(), separator+e.Next); ok {
			return cause, e.Next
		}
	}
	return err.Error(), ""
}
