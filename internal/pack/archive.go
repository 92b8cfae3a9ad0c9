package pack

import (
	"archive/zip"
	"cmp"
	"errors"
	"fmt"
	"io"
	"os"

	"github.com/lifeplay-revival/reprise/internal/cli/hint"
	"github.com/lifeplay-revival/reprise/internal/parallel/stream"
)

// MaxSize is the limit on a pack, zipped and unzipped.
const MaxSize = 4 << 30

const (
	maxMembers       = 10_000
	maxPathLength    = 1024
	maxDirectorySize = 8 << 20
)

// An Archive is an open zip whose members have safe names and sizes. Only Check tells whether it is a sound pack.
type Archive struct {
	contents
	Path     string   // of the zip
	ZipBytes int64    // the size of the zip
	Size     int64    // of Files, unzipped
	Members  []Member // Files and README.txt, in the zip's order

	readme        *File
	sharedFolders []string // the entries for folders that all mods share
	source        *zipSource
	file          *os.File
}

// A Member is a file of the zip.
type Member struct {
	Name string // in UTF-8, even where the zip's is not
	Zip  *zip.File
}

// Open opens the zip at path as the pack id. Without an id, it takes the one that the members have.
// If the file is no pack, the error is a *Fault.
func Open(path, id string) (*Archive, error) {
	f, err := os.Open(path)
	if err != nil {
		return nil, err
	}
	info, err := f.Stat()
	if err != nil {
		_ = f.Close()
		return nil, err
	}
	p, err := readArchive(f, info.Size(), id)
	if err != nil {
		_ = f.Close()
		return nil, withPath(path, blamePack(BadZip, err))
	}
	p.Path, p.file = path, f
	return p, nil
}

// Close releases the zip.
func (p *Archive) Close() error { return p.file.Close() }

func readArchive(r io.ReaderAt, size int64, id string) (*Archive, error) {
	source := &zipSource{file: r, size: size}
	members, err := readDirectory(source, size)
	if err != nil {
		return nil, err
	}
	id = cmp.Or(id, findID(members))
	if id == "" {
		return nil, errors.New("not a pack: it has no LifePlay/Mods/<pack>/ folder")
	}
	if err := CheckID(id); err != nil {
		return nil, err
	}
	p := &Archive{contents: contents{ID: id}, ZipBytes: size, source: source}
	if err := p.addMembers(members); err != nil {
		return nil, err
	}
	if err := p.readManifest(); err != nil {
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
	z.RegisterDecompressor(zip.Deflate, stream.Inflate)
	return z.File, nil
}

// A limitedReaderAt stops archive/zip from loading a directory of any size into memory.
type limitedReaderAt struct {
	r      io.ReaderAt
	left   int
	lifted bool // true once the directory has been read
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
