// Package mega tells which file a Mega link is for, from the checksum in its key.
// It makes no request: Mega's terms forbid other clients than its own.
package mega

import (
	"encoding/base64"
	"errors"
	"fmt"
	"net/url"
	"regexp"

	installer "github.com/lifeplay-revival/reprise/cmd/reprise/internal/oldindex"
)

// A Key is the part of a file's link that decrypts the file and checks it.
type Key [32]byte

const keyLength = 43 // in base64

// ErrNoFileLink is the error for a link to another host, or to a folder, whose key says nothing of a file.
var ErrNoFileLink = errors.New("it is no Mega link to a file")

// A link is /file/<id>#<key>, or #!<id>!<key> in its older form. Options may follow the key.
var fileLink = regexp.MustCompile(`^/*(?:(?:file|embed)/[^#!/]+/?[#!]|#![^!]+!)([\w-]+)`)

// ParseLink returns the key of a link to a file. Any error but ErrNoFileLink means that the key is damaged.
func ParseLink(link string) (Key, error) {
	u, err := url.Parse(link)
	if err != nil || !installer.IsPageOnly(link) {
		return Key{}, ErrNoFileLink
	}
	match := fileLink.FindStringSubmatch(u.Path + "#" + u.Fragment)
	if match == nil {
		return Key{}, ErrNoFileLink
	}
	text := match[1]
	if len(text) != keyLength {
		return Key{}, fmt.Errorf("its key is cut or mistyped: it has %d characters, not %d", len(text), keyLength)
	}
	var key Key
	_, err = base64.RawURLEncoding.Decode(key[:], []byte(text))
	return key, err
}
