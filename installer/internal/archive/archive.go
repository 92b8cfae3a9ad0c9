// Package archive opens a pack's zip and checks all of it that can be checked before
// anything is written. Its verdict is the same on every system.
package archive

import (
	"archive/zip"
	"errors"
	"fmt"
	"io"
	"os"
	"regexp"

	"github.com/klauspost/compress/flate"

	"github.com/lifeplay-revival/reprise/internal/winname"
)

// MaxSize is the limit on a pack, zipped and unzipped.
const MaxSize = 4 << 30

const (
	maxMembers       = 10_000
	maxPathLength    = 1024
	maxDirectorySize = 8 << 20
)

// A Pack is an open zip whose members have passed every check.
type Pack struct {
	Manifest
	ID    string
	Files []File // those that are installed, in the zip's order
	Size  int64  // of Files, unzipped

	file *os.File
}

// A File is a member that gets installed.
type File struct {
	Path  string // below LifePlay/, with forward slashes
	Size  int64
	CRC32 uint32

	member *zip.File
}

// Open returns the file's content. Reading fails if that is longer than Size or has another CRC.
func (f File) Open() (io.ReadCloser, error) { return f.member.Open() }

// ModsDir returns the pack's folder for the engine, below LifePlay/.
func ModsDir(id string) string { return "Mods/" + id }

// ModulesDir returns the pack's folder for the game's scripts, below LifePlay/.
func ModulesDir(id string) string { return "Content/Modules/" + id }

// An id can't start with _, so that it never names _ancien or _rejet.
var safeID = regexp.MustCompile(`^[A-Za-z0-9][A-Za-z0-9_-]{0,99}$`)

// CheckID says why id can't name a pack's folders, or returns nil.
func CheckID(id string) error {
	if !safeID.MatchString(id) || winname.Check(id) != nil {
		return fmt.Errorf("the pack id %q is unsafe: it must be a folder name of at most 100 letters, digits, _ and -", id)
	}
	return nil
}

// Open checks the zip at path as the pack id, or, without an id, as the pack that its members name.
func Open(path, id string) (*Pack, error) {
	f, err := os.Open(path)
	if err != nil {
		return nil, err
	}
	var p *Pack
	info, err := f.Stat()
	if err == nil {
		p, err = read(f, info.Size(), id)
	}
	if err != nil {
		_ = f.Close()
		return nil, fmt.Errorf("%s: %w", path, err)
	}
	p.file = f
	return p, nil
}

// Close releases the zip.
func (p *Pack) Close() error { return p.file.Close() }

func read(r io.ReaderAt, size int64, id string) (*Pack, error) {
	members, err := readDirectory(r, size)
	if err != nil {
		return nil, err
	}
	if id == "" {
		if id = findID(members); id == "" {
			return nil, errors.New("not a pack: it has no LifePlay/Mods/<pack>/ folder")
		}
	}
	if err := CheckID(id); err != nil {
		return nil, err
	}
	p := &Pack{ID: id}
	if err := p.admit(members); err != nil {
		return nil, err
	}
	paths := make([]string, len(p.Files))
	byPath := make(map[string]File, len(p.Files))
	for i, f := range p.Files {
		paths[i], byPath[f.Path] = f.Path, f
	}
	p.Manifest, err = readManifest(id, paths, func(path string) (io.ReadCloser, error) { return byPath[path].Open() })
	if err != nil {
		return nil, err
	}
	return p, nil
}

var errTooManyMembers = fmt.Errorf("it has more members than the limit of %d", maxMembers)

func readDirectory(r io.ReaderAt, size int64) ([]*zip.File, error) {
	rationed := &rationedReader{r: r, left: maxDirectorySize}
	z, err := zip.NewReader(rationed, size)
	switch {
	case errors.Is(err, errTooManyMembers), z != nil && len(z.File) > maxMembers:
		return nil, errTooManyMembers
	case err != nil && !errors.Is(err, zip.ErrInsecurePath):
		return nil, fmt.Errorf("not a zip, or cut short (%w); get the file again", err)
	}
	rationed.lifted = true
	z.RegisterDecompressor(zip.Deflate, flate.NewReader)
	return z.File, nil
}

// A rationedReader stops archive/zip from loading a directory of any size into memory.
type rationedReader struct {
	r      io.ReaderAt
	left   int
	lifted bool
}

func (r *rationedReader) ReadAt(p []byte, offset int64) (int, error) {
	if !r.lifted {
		if r.left -= len(p); r.left < 0 {
			return 0, errTooManyMembers
		}
	}
	return r.r.ReadAt(p, offset)
}
