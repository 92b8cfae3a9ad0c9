package mount

import (
	"archive/zip"
)

// A Cache keeps the compressed form of one content, so that a pack that is measured and
// then written reads and compresses it once. The zero Cache is empty, and a nil one keeps nothing.
type Cache struct {
	header zip.FileHeader // as it was written, with the sizes and the CRC
	chunks [][]byte
}

const (
	chunkBytes = 256 << 10
	// This is twice what Tokyo's GeoJSON needs. A larger member is compressed twice, so that memory stays bounded.
	maxCachedChunks = 64
)

// holds reports whether the cache has the member of that name.
func (c *Cache) holds(name string) bool { return c != nil && c.header.Name == name }

// copyTo adds the cached member to a zip, and returns its header.
func (c *Cache) copyTo(z *zip.Writer) (*zip.FileHeader, error) {
	header := c.header
	body, err := z.CreateRaw(&header)
	if err != nil {
		return nil, err
	}
	for _, chunk := range c.chunks {
		if _, err := body.Write(chunk); err != nil {
			return nil, err
		}
	}
	return &header, nil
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
