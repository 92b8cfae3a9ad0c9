// Package hosted reads and writes hosted.json, which lies beside an index and gives the address of its live copy.
// publish writes it, bundle ships it, and citymaps reads it.
package hosted

import (
	"errors"
	"fmt"
	"io/fs"
	"net/url"
	"path/filepath"

	"github.com/lifeplay-revival/reprise/internal/cli/hint"
	"github.com/lifeplay-revival/reprise/internal/jsonfile"
)

// Name is the file's name, in the folder of the index.
const Name = "hosted.json"

const format = 1

type file struct {
	Format int    `json:"format"`
	Index  string `json:"index"`
}

// Read returns the address of the live index that dir names, or "" if dir has no such file.
// Paths such as Data/Licenses/… are relative to that address.
func Read(dir string) (string, error) {
	path := filepath.Join(dir, Name)
	f, err := jsonfile.Read[file](path, format)
	if errors.Is(err, fs.ErrNotExist) {
		return "", nil
	} else if err != nil {
		return "", err
	}
	if err := CheckAddress(f.Index); err != nil {
		return "", hint.Wrap(fmt.Errorf("%s: %w", path, err), "get the file again, or delete it")
	}
	return f.Index, nil
}

// Write names address as the live copy of the index in dir.
func Write(dir, address string) error {
	if err := CheckAddress(address); err != nil {
		return err
	}
	return jsonfile.Write(filepath.Join(dir, Name), file{format, address})
}

// CheckAddress says why address can't be that of a live index, or returns nil.
func CheckAddress(address string) error {
	u, err := url.Parse(address)
	switch {
	case err != nil || u.Scheme != "https" || u.Hostname() == "":
		return errors.New("the address of the index is not an https:// one")
	case u.User != nil:
		return errors.New("the address of the index has a user name or a password")
	}
	return nil
}
