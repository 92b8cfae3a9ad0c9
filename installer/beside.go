package installer

import (
	"context"
	"io/fs"
	"net/url"
	"os"
	"path"
	"path/filepath"
	"strings"

	"github.com/lifeplay-revival/reprise/installer/internal/layout"
	"github.com/lifeplay-revival/reprise/internal/names"
	"github.com/lifeplay-revival/reprise/internal/safefile"
)

// readBeside reads a file by its path from an index. A live index has its own copy, or else its bundle's.
func (in *Installer) readBeside(ctx context.Context, s *source, file string, limit int64) ([]byte, error) {
	file, err := cleanPath(file)
	switch {
	case err != nil:
		return nil, err
	case s.files[file] != nil:
		return s.files[file], nil
	case s.bundle != nil:
		return in.readBeside(ctx, s.bundle, file, limit)
	case isURL(s.path):
		return in.store.ReadSmall(ctx, resolve(s.path, file), limit)
	}
	return readInside(filepath.Dir(s.path), file, limit)
}

// readInContent reads a file by its path from the game's Content folder.
func (in *Installer) readInContent(file string, limit int64) ([]byte, error) {
	file, err := cleanPath(file)
	if err != nil {
		return nil, err
	}
	dir, _ := layout.Child(in.GameDir, "Content")
	return readInside(dir, file, limit)
}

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

// resolve returns the address of a file beside an index that has been read, and whose address is therefore valid.
func resolve(index, file string) string {
	base, _ := url.Parse(index)
	return base.ResolveReference(&url.URL{Path: file}).String()
}

// readInside follows no link out of dir.
func readInside(dir, file string, limit int64) ([]byte, error) {
	f, err := os.OpenInRoot(dir, file)
	if err != nil {
		return nil, err
	}
	defer f.Close()
	return safefile.ReadAtMost(f, file, limit)
}
