package installer

import (
	"context"
	"errors"
	"io/fs"
	"os"
	"path"
	"strings"
	"time"

	"github.com/lifeplay-revival/reprise/installer/internal/layout"
	"github.com/lifeplay-revival/reprise/internal/names"
	"github.com/lifeplay-revival/reprise/internal/safefile"
)

// A list names files under Data/: licence texts, the gallery's facts, and pictures. Each may lie beside the
// list, in the game's Content folder, or on the list's host. Their paths have been through cleanPath.

// A player is waiting when a licence text is fetched, so a silent host gets less time than it does for a pack.
const dataFileWait = 10 * time.Second

var errOtherFile = errors.New("it is not the file that was published")

// cleanPath returns a relative path with forward slashes. It refuses .., a leading slash and a drive.
func cleanPath(file string) (string, error) {
	file = path.Clean(strings.ReplaceAll(file, `\`, "/"))
	for element := range strings.SplitSeq(file, "/") {
		if names.CheckFile(element) != nil {
			return "", fs.ErrInvalid
		}
	}
	return file, nil
}

// readInside reads a file below dir, and follows no link out of it.
func readInside(dir, file string, limit int64) ([]byte, error) {
	if dir == "" {
		return nil, fs.ErrNotExist
	}
	f, err := os.OpenInRoot(dir, file)
	if err != nil {
		return nil, err
	}
	defer f.Close()
	return safefile.ReadAtMost(f, file, limit)
}

func (in *Installer) contentDir() string {
	dir, _ := layout.Child(in.GameDir, "Content")
	return dir
}

// readShipped reads a file that came with the list's bundle, or else with the game.
func (in *Installer) readShipped(l *list, file string, limit int64) ([]byte, error) {
	data, err := readInside(l.dir, file, limit)
	if errors.Is(err, fs.ErrNotExist) {
		return readInside(in.contentDir(), file, limit)
	}
	return data, err
}

func (in *Installer) fetchedPath(listAddress, file string) string {
	return in.cachePath(resolve(listAddress, file), 32, ".data")
}

// readFetched reads a file as it was last fetched from the list's host.
func (in *Installer) readFetched(l *list, file string, limit int64) ([]byte, error) {
	if !isURL(l.place) {
		return nil, fs.ErrNotExist
	}
	return safefile.ReadSmall(in.fetchedPath(l.place, file), limit)
}

// fetchFile fetches a file from the list's host, and holds it to its hash if that is known.
// A web page in its place is an error.
func (in *Installer) fetchFile(ctx context.Context, l *list, file, sha256 string, limit int64) ([]byte, error) {
	if !isURL(l.place) {
		return nil, fs.ErrNotExist
	}
	ctx, cancel := context.WithTimeout(ctx, dataFileWait)
	defer cancel()
	data, err := in.store.ReadFresh(ctx, resolve(l.place, file), limit)
	switch {
	case err != nil:
		return nil, err
	case !hasHash(data, sha256):
		return nil, errOtherFile
	}
	return data, nil
}

// hasHash reports whether data has that hash. An empty hash matches any data.
func hasHash(data []byte, sha256 string) bool {
	return sha256 == "" || strings.EqualFold(safefile.HashBytes(data), sha256)
}
