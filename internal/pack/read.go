package pack

import (
	"bytes"
	"context"
	"errors"
	"fmt"
	"io"
	"io/fs"

	"github.com/lifeplay-revival/reprise/internal/parallel/stream"
	"github.com/lifeplay-revival/reprise/internal/safefile"
)

// readAheadSize is the size above which a file gets a second goroutine, so that one inflates it while the other parses and writes it.
const readAheadSize = 1 << 20

// readFile reads f to its end, where a zip checks its CRC. The bytes go both to sink and to parse,
// either of which may be nil. parse may stop early.
func readFile(ctx context.Context, f File, sink Sink, parse func(io.Reader) error) error {
	if sink == nil {
		return copyFile(ctx, f, io.Discard, parse)
	}
	return sink(f, func(w io.Writer) error { return copyFile(ctx, f, w, parse) })
}

// copyFile reports damage in the zip in preference to the error of parse, since the damage would be its cause.
func copyFile(ctx context.Context, f File, w io.Writer, parse func(io.Reader) error) error {
	r, err := f.open()
	if err != nil {
		return readError(f, err)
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
	_, _ = safefile.Copy(ctx, io.Discard, tee) // Any error is kept by tee or by ctx.
	switch {
	case ctx.Err() != nil:
		return ctx.Err()
	case tee.writeErr != nil:
		return tee.writeErr
	case !errors.Is(tee.readErr, io.EOF):
		return readError(f, tee.readErr)
	}
	return parseErr
}

// readError blames the zip for a failed read, unless the system refused it.
func readError(f File, err error) error {
	if errors.As(err, new(*fs.PathError)) {
		return safefile.ExplainRead(err)
	}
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

// readSmall returns a file's content. A file of more than limit bytes is a fault of the pack.
func readSmall(ctx context.Context, f File, limit int64) ([]byte, error) {
	if f.Size > limit {
		return nil, faultf(BadZip, "%s is over the limit of %d MiB", f.name(), limit>>20)
	}
	var data bytes.Buffer
	err := copyFile(ctx, f, &data, nil)
	return data.Bytes(), err
}
