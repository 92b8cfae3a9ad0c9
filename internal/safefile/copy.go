package safefile

import (
	"context"
	"io"
	"os"
	"sync"
)

type copyBuffer [256 << 10]byte

var copyBuffers = sync.Pool{New: func() any { return new(copyBuffer) }}

// Copy is io.Copy that stops when ctx ends.
func Copy(ctx context.Context, dst io.Writer, src io.Reader) (int64, error) {
	buf := copyBuffers.Get().(*copyBuffer)
	defer copyBuffers.Put(buf)
	// The struct hides any ReadFrom of dst, which would not use the buffer.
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

// A Counter is a writer that only counts bytes.
type Counter int64

func (c *Counter) Write(p []byte) (int, error) {
	*c += Counter(len(p))
	return len(p), nil
}
