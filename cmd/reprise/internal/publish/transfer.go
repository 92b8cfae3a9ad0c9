package publish

import (
	"io"
	"sync/atomic"
)

// A transfer is all the bytes that a run sends and reads, for one progress bar. With no total, it shows nothing.
type transfer struct {
	show  func(label string, done, total int64)
	label string
	total int64
	done  atomic.Int64
}

// counter returns a writer that counts bytes under the present label. Another goroutine may use it.
func (t *transfer) counter() io.Writer { return counter{t, t.label, t.total} }

type counter struct {
	transfer *transfer
	label    string
	total    int64
}

func (c counter) Write(p []byte) (int, error) {
	if c.total > 0 {
		c.transfer.show(c.label, min(c.transfer.done.Add(int64(len(p))), c.total), c.total)
	}
	return len(p), nil
}
