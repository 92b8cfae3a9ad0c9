package safefile

import (
	"context"
	"crypto/sha256"
	"encoding/hex"
	"errors"
	"fmt"
	"hash"
	"io"
	"io/fs"
	"os"
	"sync"
	"time"

	"github.com/dustin/go-humanize"

	"github.com/lifeplay-revival/reprise/internal/cli/hint"
)

type copyBuffer [256 << 10]byte

var copyBuffers = sync.Pool{New: func() any { return new(copyBuffer) }}

// Copy is io.Copy that stops when ctx ends.
func Copy(ctx context.Context, dst io.Writer, src io.Reader) (int64, error) {
	buf := copyBuffers.Get().(*copyBuffer)
	defer copyBuffers.Put(buf)
	return io.CopyBuffer(struct{ io.Writer }{dst}, Reader(ctx, src), buf[:])
}

// Reader returns a reader of r that fails once ctx has ended.
func Reader(ctx context.Context, r io.Reader) io.Reader { return contextReader{ctx, r} }

type contextReader struct {
	ctx context.Context
	r   io.Reader
}

func (c contextReader) Read(p []byte) (int, error) {
	if err := c.ctx.Err(); err != nil {
		return 0, err
	}
	return c.r.Read(p)
}

// CopyFile writes the file at path to dst.
func CopyFile(ctx context.Context, dst io.Writer, path string) error {
	f, err := os.Open(path)
	if err != nil {
		return err
	}
	defer f.Close()
	_, err = Copy(ctx, dst, f)
	return err
}

// A Digest is a writer that keeps the SHA-256 and the size of what it is given.
type Digest struct {
	Size int64
	hash hash.Hash
}

// NewDigest returns the digest of no bytes.
func NewDigest() *Digest { return &Digest{hash: sha256.New()} }

func (d *Digest) Write(p []byte) (int, error) {
	d.Size += int64(len(p))
	return d.hash.Write(p)
}

// Sum returns the SHA-256 in lower-case hex.
func (d *Digest) Sum() string { return hex.EncodeToString(d.hash.Sum(nil)) }

// Hash returns the SHA-256, in lower-case hex, and the size of the files, read one after the other.
func Hash(ctx context.Context, paths ...string) (sum string, size int64, err error) {
	d := NewDigest()
	for _, path := range paths {
		if err := CopyFile(ctx, d, path); err != nil {
			return "", 0, err
		}
	}
	return d.Sum(), d.Size, nil
}

// HashBytes returns the SHA-256 of data in lower-case hex.
func HashBytes(data []byte) string {
	sum := sha256.Sum256(data)
	return hex.EncodeToString(sum[:])
}

// Open is os.OpenFile that waits while Windows refuses, as it does during a scan or a replacement.
func Open(path string, flag int) (f *os.File, err error) {
	err = WhileBusy(time.Sleep, func() error {
		f, err = os.OpenFile(path, flag, 0o666)
		return err
	})
	return f, err
}

// ReadSmall reads a whole file, and refuses one of more than limit bytes.
func ReadSmall(path string, limit int64) ([]byte, error) {
	f, err := Open(path, os.O_RDONLY)
	if err != nil {
		return nil, ExplainRead(err)
	}
	defer f.Close()
	data, err := ReadAtMost(f, path, limit)
	return data, ExplainRead(err)
}

// ExplainRead adds the next step to the system's refusal to open or read a file.
func ExplainRead(err error) error {
	if errors.As(err, new(*fs.PathError)) {
		return hint.Wrap(err, "check that the path is a file's, and that you may read it")
	}
	return err
}

// ReadAtMost reads all of r, which errors call name, and refuses more than limit bytes.
func ReadAtMost(r io.Reader, name string, limit int64) ([]byte, error) {
	data, err := io.ReadAll(io.LimitReader(r, limit+1))
	if err == nil && int64(len(data)) > limit {
		return nil, hint.Wrap(fmt.Errorf("%s is over the limit of %s", name, humanize.IBytes(uint64(limit))),
			"check that it is the right file")
	}
	return data, err
}

// A Counter is a writer that only counts bytes.
type Counter int64

func (c *Counter) Write(p []byte) (int, error) {
	*c += Counter(len(p))
	return len(p), nil
}
