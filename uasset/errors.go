package uasset

import (
	"errors"
	"fmt"
)

// Input past these limits is refused before anything is allocated for it.
const (
	maxMapBytes    = 2 << 30
	maxHeaderBytes = 16 << 20
	maxEntries     = 100_000
	maxStringBytes = 1 << 20
	maxPoints      = 1_000_000
	maxNesting     = 32
)

// ErrNotPackage is the error for a file that doesn't start like an Unreal package.
var ErrNotPackage = errors.New("not an Unreal package")

// ErrUntagged is the error for a package whose properties are stored without their names.
var ErrUntagged = errors.New("it was cooked with untagged (unversioned) properties, which only the game's own code can read")

// An Error locates damage in a package. The caller adds the file's name.
type Error struct {
	InUexp bool  // the damage is in the .uexp rather than the .uasset
	Offset int64 // from the start of that file
	Field  string
	Err    error
}

func (e *Error) Error() string { return fmt.Sprintf("offset %d, %s: %v", e.Offset, e.Field, e.Err) }

func (e *Error) Unwrap() error { return e.Err }
