// Package cause tags an error with its kind, so that the players' window can say it in plain
// words and offer the button that helps. A tag doesn't change the error's text.
package cause

import (
	"errors"

	"github.com/lifeplay-revival/reprise/internal/safefile"
)

// A Kind is why work on a city failed.
type Kind int

// The kinds. Those up to OtherFileOnHost are a host's.
const (
	Unknown Kind = iota
	NoConnection
	HostBusy
	NotOnHost
	PageOnHost // in place of the file
	OtherFileOnHost
	WrongFile // of the player's
	ZipGone   // that a repair needs
	BadPack
	OtherEngine
	NewerGame
	Damaged
	ListChanged // since the player accepted
	CityChanged // since the player asked
	GameGone
	Unplugged
	Locked // by another citymaps
	DiskFull
	FileBusy
	ReadOnly
)

type tagged struct {
	error
	kind Kind
}

func (t tagged) Unwrap() error { return t.error }

// Tag returns err with that kind. It returns err itself if that is nil, or has a tag already.
func Tag(kind Kind, err error) error {
	if err == nil || errors.As(err, new(tagged)) {
		return err
	}
	return tagged{err, kind}
}

// Of returns err's kind. The system's errors need no tag.
func Of(err error) Kind {
	t, isTagged := errors.AsType[tagged](err)
	switch {
	case isTagged:
		return t.kind
	case safefile.IsDiskFull(err):
		return DiskFull
	case errors.Is(err, safefile.ErrBusy):
		return FileBusy
	case safefile.IsReadOnly(err):
		return ReadOnly
	}
	return Unknown
}
