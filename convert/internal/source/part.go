// Package source finds the city maps in zips, loose files and folders, and reads them.
package source

import (
	"archive/zip"
	"bufio"
	"errors"
	"fmt"
	"io"
	"os"
	"path/filepath"
	"strings"
	"sync"
	"unicode/utf8"

	"github.com/klauspost/compress/flate"
	"golang.org/x/text/encoding/charmap"

	"github.com/lifeplay-revival/reprise/internal/hint"
	"github.com/lifeplay-revival/reprise/internal/winname"
)

// A part is a .uasset or a .uexp, loose or in a zip.
type part struct {
	name   string // a member's name with forward slashes, or a path
	size   int64
	member *zip.File // nil if loose
}

func (p *part) base() string {
	return p.name[strings.LastIndexAny(p.name, `/`+string(filepath.Separator))+1:]
}

func (p *part) open() (io.ReadCloser, error) {
	if p.member == nil {
		return os.Open(p.name)
	}
	const encrypted = 0x1
	if p.member.Flags&encrypted != 0 {
		return nil, errEncrypted
	}
	r, err := p.member.Open()
	if errors.Is(err, zip.ErrAlgorithm) {
		return nil, hint.Wrap(fmt.Errorf("it is compressed by method %d, not Deflate", p.member.Method), "unpack the zip and convert the folder")
	}
	return r, err
}

var errEncrypted = hint.New("the zip is encrypted", "unpack it with its password and convert the folder")

func loosePart(path string) (*part, error) {
	info, err := os.Stat(path)
	if err != nil {
		return nil, err
	}
	if !info.Mode().IsRegular() {
		return nil, hint.New("it is not an ordinary file", giveAMap)
	}
	return &part{name: path, size: info.Size()}, nil
}

// looseSibling returns the file beside path that has its stem and the extension ext, case ignored.
func looseSibling(path, ext string) *part {
	want := stem(path) + ext
	if p, err := loosePart(want); err == nil {
		return p
	}
	entries, _ := os.ReadDir(filepath.Dir(path))
	for _, e := range entries {
		if winname.Fold(e.Name()) == winname.Fold(filepath.Base(want)) {
			p, _ := loosePart(filepath.Join(filepath.Dir(path), e.Name()))
			return p
		}
	}
	return nil
}

func zipParts(f *os.File, size int64) ([]*part, error) {
	archive, err := zip.NewReader(f, size)
	// Members are never written under their own names, so none is unsafe here.
	if err != nil && !errors.Is(err, zip.ErrInsecurePath) {
		return nil, err
	}
	archive.RegisterDecompressor(zip.Deflate, newInflater)
	parts := make([]*part, len(archive.File))
	for i, member := range archive.File {
		name := member.Name
		if !utf8.ValidString(name) {
			// Windows' own zipper writes names in the DOS code page.
			name, _ = charmap.CodePage850.NewDecoder().String(name)
		}
		parts[i] = &part{strings.ReplaceAll(name, `\`, "/"), int64(min(member.UncompressedSize64, 1<<60)), member}
	}
	return parts, nil
}

// An inflater is pooled because planning opens hundreds of members for a few bytes each.
type inflater struct {
	io.ReadCloser
	input *bufio.Reader
}

var inflaters = sync.Pool{New: func() any {
	input := bufio.NewReaderSize(nil, 32<<10)
	return &inflater{flate.NewReader(input), input}
}}

func newInflater(r io.Reader) io.ReadCloser {
	f := inflaters.Get().(*inflater)
	f.input.Reset(r)
	_ = f.ReadCloser.(flate.Resetter).Reset(f.input, nil)
	return f
}

func (f *inflater) Close() error {
	inflaters.Put(f)
	return nil
}

func hasExt(name, ext string) bool { return strings.EqualFold(filepath.Ext(name), ext) }

func stem(name string) string { return strings.TrimSuffix(name, filepath.Ext(name)) }
