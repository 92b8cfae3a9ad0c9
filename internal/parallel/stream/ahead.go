// Package stream puts short queues between inflating, decoding and writing, so that
// they overlap while memory stays the same for any size of map.
package stream

import (
	"io"
	"sync"
)

// A chunk fits in a core's cache, and a few of them cover a slow system call.
const (
	chunkBytes  = 128 << 10
	queueLength = 4
)

// A chunkBuffer has room beyond chunkBytes, so that a writer can finish its line without growing the chunk.
type chunkBuffer [chunkBytes + 16<<10]byte

var chunkPool = sync.Pool{New: func() any { return new(chunkBuffer) }}

func newChunk() []byte { return chunkPool.Get().(*chunkBuffer)[:0] }

func recycle(chunk []byte) {
	if cap(chunk) == len(chunkBuffer{}) {
		chunkPool.Put((*chunkBuffer)(chunk[:cap(chunk)]))
	}
}

// An Ahead is a reader whose source is read in advance, by a goroutine of its own.
type Ahead struct {
	chunks  chan []byte
	stop    chan struct{}
	err     error // valid once chunks is closed
	current []byte
	used    int
}

// ReadAhead starts reading src. Close the result before closing src.
func ReadAhead(src io.Reader) *Ahead {
	a := &Ahead{chunks: make(chan []byte, queueLength), stop: make(chan struct{})}
	go a.run(src)
	return a
}

func (a *Ahead) run(src io.Reader) {
	defer close(a.chunks)
	for a.err == nil {
		chunk := newChunk()
		for len(chunk) < chunkBytes && a.err == nil {
			var n int
			n, a.err = src.Read(chunk[len(chunk):chunkBytes])
			chunk = chunk[:len(chunk)+n]
		}
		select {
		case <-a.stop:
			a.err = io.ErrClosedPipe
		default:
			a.chunks <- chunk
		}
	}
}

func (a *Ahead) Read(p []byte) (int, error) {
	for a.used == len(a.current) {
		recycle(a.current)
		var open bool
		a.current, open = <-a.chunks
		a.used = 0
		if !open {
			return 0, a.err
		}
	}
	n := copy(p, a.current[a.used:])
	a.used += n
	return n, nil
}

// Close waits until the source is no longer being read.
func (a *Ahead) Close() {
	close(a.stop)
	for chunk := range a.chunks {
		recycle(chunk)
	}
}
