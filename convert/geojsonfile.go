package convert

import (
	"context"
	"io"
	"os"

	"github.com/lifeplay-revival/reprise/internal/safefile"
)

// A geoJSONFile hashes a GeoJSON as it is written, although its first line states the source's
// hash, which is still being computed. That line is first written with zeros for the hash. Once
// the hash is known, the line is rewritten, and what was written so far is hashed from the file.
type geoJSONFile struct {
	ctx       context.Context
	file      *os.File
	writer    *safefile.EagerWriter
	firstLine chan []byte
	written   int64
	digest    *safefile.Digest // nil until the first line is final
}

func newGeoJSONFile(ctx context.Context, f *os.File) *geoJSONFile {
	return &geoJSONFile{ctx: ctx, file: f, writer: safefile.NewEagerWriter(f), firstLine: make(chan []byte, 1)}
}

// Write must be given the whole first line in its first call.
func (g *geoJSONFile) Write(p []byte) (int, error) {
	n, err := g.writer.Write(p)
	g.written += int64(n)
	if err != nil {
		return n, err
	}
	if g.digest != nil {
		return g.digest.Write(p)
	}
	return n, g.hashWrittenPart()
}

func (g *geoJSONFile) hashWrittenPart() error {
	select {
	case line := <-g.firstLine:
		if _, err := g.file.WriteAt(line, 0); err != nil {
			return err
		}
		g.digest = safefile.NewDigest()
		_, err := safefile.Copy(g.ctx, g.digest, io.NewSectionReader(g.file, 0, g.written))
		return err
	default:
		return nil
	}
}

// finish syncs the file and returns its digest. The first line must have been sent.
func (g *geoJSONFile) finish() (*safefile.Digest, error) {
	if err := g.hashWrittenPart(); err != nil {
		return nil, err
	}
	return g.digest, g.writer.Sync()
}
