package pack

import (
	"bytes"
	"context"
	"errors"
	"fmt"
	"io"
	"path"
	"strings"

	"github.com/lifeplay-revival/reprise/internal/parallel/stream"
	"github.com/lifeplay-revival/reprise/internal/safefile"
)

// A File is a file of a pack that gets installed.
type File struct {
	Path  string // below LifePlay/, with forward slashes
	Size  int64
	CRC32 uint32 // zero for a file that is not in a zip

	open func() (io.ReadCloser, error)
}

// Open returns the file's content. In a zip, reading fails if that is longer than Size or has another CRC.
func (f File) Open() (io.ReadCloser, error) { return f.open() }

func (f File) name() string { return path.Base(f.Path) }

func (f File) hasExt(ext string) bool { return strings.EqualFold(path.Ext(f.Path), ext) }

// contents are what a pack installs.
type contents struct {
	Manifest
	ID    string
	Files []File // in the zip's order
}

// below returns the files in a folder, at any depth. Like Windows, it ignores case.
func (c contents) below(folder string) []File {
	var files []File
	for _, f := range c.Files {
		if hasPrefixFold(f.Path, folder) {
			files = append(files, f)
		}
	}
	return files
}

// find returns the files that are a given part of the pack.
func (c contents) find(part Part) []File {
	name := ModsDir(c.ID) + "/" + part.Name
	if part.InModule {
		name = ModulesDir(c.ID) + "/" + part.Name
	}
	var files []File
	for _, f := range c.below(name) {
		if part.Ext == "" && len(f.Path) == len(name) || part.Ext != "" && f.hasExt(part.Ext) {
			files = append(files, f)
		}
	}
	return files
}

func hasPrefixFold(s, prefix string) bool {
	return len(s) >= len(prefix) && strings.EqualFold(s[:len(prefix)], prefix)
}

// A file larger than this is inflated on one core while it is parsed and written on another.
const readAheadSize = 1 << 20

// readFile reads f to its end, where a zip checks its CRC. The bytes go both to sink and to parse,
// either of which may be nil. parse may stop early. Damage in the zip is reported in preference to
// the error of parse, since it would be the cause.
func readFile(ctx context.Context, f File, sink Sink, parse func(io.Reader) error) error {
	write := func(w io.Writer) error {
		r, err := f.Open()
		if err != nil {
			return damagedMember(f, err)
		}
		defer r.Close()
		tee := &teeReader{r: safefile.Reader(ctx, r), w: w}
		if f.Size > readAheadSize {
			ahead := stream.ReadAhead(tee.r)
			defer ahead.Close()
			tee.r = ahead
		}
		var parseErr error
		if parse != nil {
			parseErr = parse(tee)
		}
		_, _ = safefile.Copy(ctx, io.Discard, tee) // tee and ctx keep the error
		switch {
		case ctx.Err() != nil:
			return ctx.Err()
		case tee.writeErr != nil:
			return tee.writeErr
		case !errors.Is(tee.readErr, io.EOF):
			return damagedMember(f, tee.readErr)
		}
		return parseErr
	}
	if sink == nil {
		return write(io.Discard)
	}
	return sink(f, write)
}

func damagedMember(f File, err error) error {
	return blamePack(BadZip, fmt.Errorf("%s is damaged in the zip (%w)", f.name(), err))
}

// A teeReader is an io.TeeReader that keeps its errors, so that no parser can hide them or be blamed for them.
type teeReader struct {
	r                 io.Reader
	w                 io.Writer
	readErr, writeErr error
}

func (t *teeReader) Read(p []byte) (n int, err error) {
	if t.readErr == nil && t.writeErr == nil {
		n, t.readErr = t.r.Read(p)
	}
	if n > 0 {
		_, t.writeErr = t.w.Write(p[:n])
	}
	if t.writeErr != nil {
		return n, t.writeErr
	}
	return n, t.readErr
}

// readSmall returns the bytes of a file that may have no more than limit.
func readSmall(ctx context.Context, f File, limit int64) ([]byte, error) {
	if f.Size > limit {
		return nil, faultf(BadZip, "%s is over the limit of %d MiB", f.name(), limit>>20)
	}
	var data bytes.Buffer
	err := readFile(ctx, f, func(_ File, write func(io.Writer) error) error { return write(&data) }, nil)
	return data.Bytes(), err
}
