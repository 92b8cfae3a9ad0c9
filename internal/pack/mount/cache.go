package mount

import (
	"io"

	"github.com/klauspost/compress/flate"
)

// A Cache keeps the compressed form of one content, so that a pack that is measured and
// then written is compressed once. The zero Cache is empty, and a nil one keeps nothing.
type Cache struct {
	chunks   [][]byte
	complete bool
}

const (
	compressionLevel = 6
	chunkBytes       = 256 << 10
	// This is twice what Tokyo's GeoJSON needs. A larger member is compressed twice, so that memory stays bounded.
	maxCachedChunks = 64
)

func (c *Cache) compressor(w io.Writer) (io.WriteCloser, error) {
	switch {
	case c == nil:
		return flate.NewWriter(w, compressionLevel)
	case c.complete:
		return replayer{c, w}, nil
	}
	r := &recorder{cache: c}
	var err error
	r.Writer, err = flate.NewWriter(io.MultiWriter(w, &r.output), compressionLevel)
	return r, err
}

// A replayer writes the cached bytes, and ignores its input, which archive/zip needs only for the size and the CRC.
type replayer struct {
	cache *Cache
	w     io.Writer
}

func (replayer) Write(p []byte) (int, error) { return len(p), nil }

func (r replayer) Close() error {
	for _, chunk := range r.cache.chunks {
		if _, err := r.w.Write(chunk); err != nil {
			return err
		}
	}
	return nil
}

// A recorder compresses, and fills its cache when it is closed. It is never closed after a failure, so the cache is never partial.
type recorder struct {
	*flate.Writer
	cache  *Cache
	output chunkList
}

func (r *recorder) Close() error {
	err := r.Writer.Close()
	if err == nil && !r.output.overflowed {
		*r.cache = Cache{r.output.chunks, true}
	}
	return err
}

// A chunkList is a buffer that grows without copying. Past maxCachedChunks it drops everything.
type chunkList struct {
	chunks     [][]byte
	overflowed bool
}

func (l *chunkList) Write(p []byte) (int, error) {
	last := len(l.chunks) - 1
	switch {
	case last >= 0 && len(l.chunks[last])+len(p) <= chunkBytes:
		l.chunks[last] = append(l.chunks[last], p...)
	case l.overflowed || len(l.chunks) == maxCachedChunks:
		l.chunks, l.overflowed = nil, true
	default:
		l.chunks = append(l.chunks, append(make([]byte, 0, chunkBytes), p...))
	}
	return len(p), nil
}
