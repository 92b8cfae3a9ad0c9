package pack

import (
	"context"
	"errors"
	"fmt"
	"io/fs"
	"strings"

	"github.com/lifeplay-revival/reprise/internal/cause"
	"github.com/lifeplay-revival/reprise/internal/cli/hint"
)

// A Fault says why a pack is certainly unsound, and carries a hint. Any other error of this
// package means that the pack could not be read, and says nothing about the pack.
type Fault struct {
	Path string // of the zip or the folder; may be empty
	Kind FaultKind
	Err  error
}

// A FaultKind tells a caller what would fix a pack.
type FaultKind int

// The kinds of Fault.
const (
	BadZip         FaultKind = iota // the zip is damaged, is another file, or has members that no pack may have
	BadCookedFiles                  // the cooked files are missing, damaged, or not those of this city
	BadData                         // the ODbL data is missing or wrong
	OtherUnreal                     // the pack is for another version of Unreal
	NewerGame                       // the pack needs a newer game version
)

func (f *Fault) Error() string {
	if f.Path == "" {
		return f.Err.Error()
	}
	return f.Path + ": " + f.Err.Error()
}

func (f *Fault) Unwrap() error { return f.Err }

// newFault gives err the usual hint of its kind, unless it has one of its own.
func newFault(kind FaultKind, err error) error {
	next, tag := "get the file again, or have the pack made again", cause.BadPack
	switch kind {
	case BadCookedFiles:
		next = "get a sound copy of the pack, or have the city cooked again"
	case BadData:
		next = "have the pack made again from the city's zip"
	case OtherUnreal:
		next, tag = "get a pack made for this game", cause.OtherEngine
	case NewerGame:
		next, tag = "update the game first", cause.NewerGame
	}
	if !hint.Has(err) {
		err = hint.Wrap(err, next)
	}
	return &Fault{Kind: kind, Err: cause.Tag(tag, err)}
}

func faultf(kind FaultKind, format string, args ...any) error {
	return newFault(kind, fmt.Errorf(format, args...))
}

// blamePack turns an error of reading or parsing into a Fault, unless the system or a cancellation caused it.
func blamePack(kind FaultKind, err error) error {
	interrupted := errors.Is(err, context.Canceled) || errors.Is(err, context.DeadlineExceeded)
	if err == nil || interrupted || errors.As(err, new(*fs.PathError)) || errors.As(err, new(*Fault)) {
		return err
	}
	return newFault(kind, err)
}

// withPath makes an error name the pack that it is about.
func withPath(path string, err error) error {
	if err == nil {
		return nil
	}
	if fault, ok := errors.AsType[*Fault](err); ok {
		return &Fault{Path: path, Kind: fault.Kind, Err: fault.Err}
	}
	return fmt.Errorf("%s: %w", path, err)
}

// firstFew spells the start of a list.
func firstFew(items []string) string {
	const shown = 4
	if len(items) > shown {
		return fmt.Sprintf("%s and %d more", strings.Join(items[:shown], ", "), len(items)-shown)
	}
	return strings.Join(items, ", ")
}
