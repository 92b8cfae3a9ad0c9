package pack

import (
	"archive/zip"
	"cmp"
	"errors"
	"fmt"
	"io"
	"os"

	"github.com/klauspost/compress/flate"

	"github.com/lifeplay-revival/reprise/internal/cli/hint"
)

// MaxSize is the limit on a pack, zipped and unzipped.
const MaxSize = 4 << 30

const (
	maxMembers       = 10_000
	maxPathLength    = 1024
	maxDirectorySize = 8 << 20
)

// An Archive is an open zip whose members have passed every check.
type Archive struct {
	Manifest
	ID    string
	Files []File // those that are installed, in the zip's order
	Size  int64  // of Files, unzipped
	// Members are Files and the Readme, in the zip's order.
	Members  []Member
	ZipBytes int64

	file *os.File
}

// A Member is a file of the zip.
type Member struct {
	Name string // in UTF-8, even where the zip's is not
	Zip  *zip.File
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

// Open checks the zip at path as the pack id, or, without an id, as the pack that its members name.
func Open(path, id string) (*Archive, error) {
	f, err := os.Open(path)
	if err != nil {
		return nil, err
	}
	var p *Archive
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

// OpenAs is Open for a pack that must be the one named, and fit that version of Unreal.
// An empty field of want is not checked.
func OpenAs(path string, want Name, engine string) (*Archive, error) {
	p, err := Open(path, want.ID)
	if err != nil {
		return nil, err
	}
	err = p.Fits(cmp.Or(engine, EngineVersion), want.GameVersion)
	if err == nil && want.Version != "" && CompareVersions(p.Version, want.Version) != 0 {
		err = fmt.Errorf("its .uplugin has VersionName %q, where the pack should be %s", p.Version, want.Version)
	}
	if err != nil {
		_ = p.Close()
		return nil, fmt.Errorf("%s: %w", path, err)
	}
	return p, nil
}

// Close releases the zip.
func (p *Archive) Close() error { return p.file.Close() }

func read(r io.ReaderAt, size int64, id string) (*Archive, error) {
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
	p := &Archive{ID: id, ZipBytes: size}
	if err := p.addMembers(members); err != nil {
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
	limited := &limitedReaderAt{r: r, left: maxDirectorySize}
	z, err := zip.NewReader(limited, size)
	switch {
	case errors.Is(err, errTooManyMembers), z != nil && len(z.File) > maxMembers:
		return nil, errTooManyMembers
	case err != nil && !errors.Is(err, zip.ErrInsecurePath):
		return nil, hint.Wrap(fmt.Errorf("not a zip, or cut short (%w)", err), "get the file again")
	}
	limited.lifted = true
	z.RegisterDecompressor(zip.Deflate, flate.NewReader)
	return z.File, nil
}

// A limitedReaderAt stops archive/zip from loading a directory of any size into memory.
type limitedReaderAt struct {
	r      io.ReaderAt
	left   int
	lifted bool
}

func (r *limitedReaderAt) ReadAt(p []byte, offset int64) (int, error) {
	if !r.lifted {
		r.left -= len(p)
		if r.left < 0 {
			return 0, errTooManyMembers
		}
	}
	return r.r.ReadAt(p, offset)
}
