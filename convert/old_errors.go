package convert

import (
	"errors"
	"strings"
)

var (
	// ErrExists is the Err of a city that Run left alone because it is converted and Resume is not set.
	ErrExists = errors.New("exists, and is left as it is")
	// ErrNotConverted is the Err of a city that has no finished conversion.
	ErrNotConverted = errors.New("its conversion didn't finish")
)

// An OutOfDateError is the Err of a city whose conversion is not what its source and options give now.
type OutOfDateError struct {
	Dir     string   // the city's folder
	Reasons []string // each thing that changed
}

func (e *OutOfDateError) Error() string {
	return e.Dir + " is out of date: " + strings.Join(e.Reasons, ", and ")
}

// outOfDate returns nil if there is no reason.
func outOfDate(dir string, reasons ...string) error {
	if len(reasons) == 0 {
		return nil
	}
	return &OutOfDateError{dir, reasons}
}
