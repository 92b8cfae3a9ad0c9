// Package cause tags an error with its kind, so that the players' window can say it in plain
// words and offer the button that helps. A tag doesn't change the error's text.
package cause

import (
	"errors"

	"github.com/lifeplay-revival/reprise/internal/safefile"
)

// A Kind is why work on a city failed. The queue stores its text, which must therefore not change.
type Kind string

// The kinds of failure.
const (
	Unknown         Kind = ""
	NoConnection    Kind = "no connection"
	HostBusy        Kind = "host busy"
	NotOnHost       Kind = "not on host"
	PageOnHost      Kind = "page on host" // the host sent a web page in place of the file
	OtherFileOnHost Kind = "other file on host"
	WrongFile       Kind = "wrong file" // the file that the player gave is not the pack
	ZipGone         Kind = "zip gone"   // a repair needs a zip that is no longer there
	BadPack         Kind = "bad pack"
	OtherEngine     Kind = "other engine"
	NewerGame       Kind = "newer game" // the pack says that it needs a newer game
	OtherGame       Kind = "other game" // the game is outside the pack's range of versions
	UnknownVersion  Kind = "unknown version"
	Withdrawn       Kind = "withdrawn"
	Damaged         Kind = "damaged"
	DamagedBackup   Kind = "damaged backup"
	ListChanged     Kind = "list changed" // the list of cities has changed since the player accepted
	CityChanged     Kind = "city changed" // the installed city has changed since the player asked
	GameGone        Kind = "game gone"
	Unplugged       Kind = "unplugged"
	Locked          Kind = "locked" // another citymaps is working on the game
	DiskFull        Kind = "disk full"
	FileBusy        Kind = "file busy"
	ReadOnly        Kind = "read-only"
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
