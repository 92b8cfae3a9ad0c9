// Package source finds the city maps in zips, loose files and folders, and reads them.
package source

import (
	"archive/zip"
	"context"
	"errors"
	"fmt"
	"io"
	"os"
	"path/filepath"
	"strings"
	"time"
	"unicode/utf8"

	"github.com/lifeplay-revival/reprise/internal/cli/hint"
	"github.com/lifeplay-revival/reprise/internal/names"
	"github.com/lifeplay-revival/reprise/internal/parallel/stream"
	"github.com/lifeplay-revival/reprise/internal/safefile"
)

// A part is a .uasset or a .uexp, loose or in a zip.
type part struct {
	name     string // a member's name with forward slashes, or a path
	size     int64
	member   *zip.File // nil if loose
	modified time.Time // of a loose file
}

func (p *part) base() string {
	return p.name[strings.LastIndexAny(p.name, `/`+string(filepath.Separator))+1:]
}

func (p *part) hasUTF8Name() bool {
	if p.member == nil {
		return utf8.ValidString(p.base())
	}
	return utf8.ValidString(p.member.Name)
}

func (p *part) encrypted() bool { return p.member.Flags&0x1 != 0 }

func (p *part) open() (io.ReadCloser, error) {
	if p.member == nil {
		return os.Open(p.name)
	}
	if p.encrypted() {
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
	return &part{name: path, size: info.Size(), modified: info.ModTime().UTC()}, nil
}

// looseSibling returns the file beside path that has its stem and the extension ext, case ignored.
func looseSibling(path, ext string) *part {
	want := stem(path) + ext
	if p, err := loosePart(want); err == nil {
		return p
	}
	entries, _ := os.ReadDir(filepath.Dir(path))
	for _, e := range entries {
		if names.Fold(e.Name()) == names.Fold(filepath.Base(want)) {
			p, _ := loosePart(filepath.Join(filepath.Dir(path), e.Name()))
			return p
		}
	}
	return nil
}

func zipParts(f io.ReaderAt, size int64) ([]*part, error) {
	archive, err := zip.NewReader(f, size)
	// Members are never written under their own names, so none is unsafe here.
	if err != nil && !errors.Is(err, zip.ErrInsecurePath) {
		return nil, err
	}
	archive.RegisterDecompressor(zip.Deflate, stream.Inflate)
	parts := make([]*part, len(archive.File))
	for i, member := range archive.File {
		parts[i] = &part{name: escapeBytes(strings.ReplaceAll(member.Name, `\`, "/")), size: int64(min(member.UncompressedSize64, 1<<60)), member: member}
	}
	return parts, nil
}

// escapeBytes spells a name that isn't UTF-8 as in "Orl%E9ans". Nothing says what code page it is in.
func escapeBytes(name string) string {
	if utf8.ValidString(name) {
		return name
	}
	var escaped []byte
	for _, c := range []byte(name) {
		if c < utf8.RuneSelf {
			escaped = append(escaped, c)
		} else {
			escaped = fmt.Appendf(escaped, "%%%02X", c)
		}
	}
	return string(escaped)
}

func hasExt(name, ext string) bool { return strings.EqualFold(filepath.Ext(name), ext) }

func stem(name string) string { return strings.TrimSuffix(name, filepath.Ext(name)) }

// A partsReader reads parts end to end, and remembers which one failed.
type partsReader struct {
	parts    []*part
	progress func(int)
	current  io.ReadCloser
	failed   *part
	err      error
}

func (r *partsReader) Read(p []byte) (n int, err error) {
	if len(r.parts) == 0 {
		return 0, io.EOF
	}
	if r.current == nil {
		current, err := r.parts[0].open()
		if err != nil {
			r.failed, r.err = r.parts[0], err
			return 0, err
		}
		r.current = current
	}
	n, err = r.current.Read(p)
	if r.progress != nil {
		r.progress(n)
	}
	if errors.Is(err, io.EOF) {
		r.parts = r.parts[1:]
		return n, r.Close()
	}
	if err != nil {
		r.failed, r.err = r.parts[0], err
	}
	return n, err
}

func (r *partsReader) Close() (err error) {
	if r.current != nil {
		err, r.current = r.current.Close(), nil
	}
	return err
}

func copyParts(ctx context.Context, w io.Writer, parts ...*part) error {
	r := &partsReader{parts: parts}
	defer r.Close()
	_, err := safefile.Copy(ctx, w, r)
	return err
}
