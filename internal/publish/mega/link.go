// Package mega finds Mega's links in text, and tells which file a link is for from the checksum
// in its key. It makes no request, because Mega's terms forbid any client but its own.
package mega

import (
	"encoding/base64"
	"errors"
	"fmt"
	"regexp"

	"github.com/lifeplay-revival/reprise/internal/cli/hint"
)

// A Key is the part of a link that decrypts the file and checks it.
type Key [32]byte

// A Link leads to one file.
type Link struct {
	ID  string
	Key Key
}

// String returns the one form in which links are published.
func (l Link) String() string {
	return "https://mega.nz/file/" + l.ID + "#" + base64.RawURLEncoding.EncodeToString(l.Key[:])
}

// The lengths of a link's parts, in characters.
const (
	idLength  = 8
	keyLength = 43
)

const copyAgain = "in Mega, choose Share link on the pack's file, and copy the link with its key"

// ErrNotMega is the error of Parse for text that has no Mega address.
var ErrNotMega = errors.New("it is not a Mega link")

// Parse reads one link, in any of the forms that Find knows.
func Parse(text string) (Link, error) {
	found, problems := Find(text)
	switch {
	case len(problems) > 0:
		return Link{}, problems[0].Err
	case len(found) == 0:
		return Link{}, ErrNotMega
	case len(found) > 1:
		return Link{}, fmt.Errorf("it holds %d Mega links instead of one", len(found))
	}
	return found[0].Link, nil
}

// These match what follows the host. A file is /file/ID#KEY, or #!ID!KEY in the older form.
var (
	filePath     = regexp.MustCompile(`^/*(?:(?:file|embed)/([\w-]+)/?(?:\?[^#]*)?(?:[#!]([\w-]*))?|(?:embed/?)?(?:\?[^#]*)?#!([\w-]+)(?:!([\w-]*))?)`)
	passwordPath = regexp.MustCompile(`^/*#P!`)
	folderPath   = regexp.MustCompile(`^/*(?:folder/|#F!)`)
	accountPath  = regexp.MustCompile(`^/*#?fm\b`)
)

// parsePath reads what follows the host, and returns how many bytes of it are the link.
func parsePath(path string) (link Link, length int, err error) {
	match := filePath.FindStringSubmatch(path)
	switch {
	case passwordPath.MatchString(path):
		return Link{}, 0, hint.New("this Mega link needs a password, which players don't have", "share the file without one")
	case folderPath.MatchString(path):
		return Link{}, 0, hint.New("this Mega link is a folder's, so it can't be checked against a pack", copyAgain)
	case accountPath.MatchString(path):
		return Link{}, 0, hint.New("an /fm/ link opens only in its owner's Mega account", copyAgain)
	case match == nil:
		return Link{}, 0, hint.New("this Mega address is not a link to a file", copyAgain)
	}
	id, key := match[1]+match[3], match[2]+match[4]
	switch {
	case len(id) != idLength:
		err = fmt.Errorf("this Mega link is cut or mistyped: its file's id has %d characters instead of %d", len(id), idLength)
	case key == "" && len(match[0]) < len(path):
		err = errors.New("this Mega link has a stray character before its key")
	case key == "":
		err = errors.New("this Mega link lacks its #key, so players can't decrypt the file")
	case len(key) != keyLength:
		err = fmt.Errorf("this Mega link is cut or mistyped: its key has %d characters instead of %d", len(key), keyLength)
	default:
		link.ID = id
		_, err = base64.RawURLEncoding.Decode(link.Key[:], []byte(key))
	}
	return link, len(match[0]), hint.Wrap(err, copyAgain)
}
