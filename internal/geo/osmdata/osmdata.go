// Package osmdata streams the coordinates in OpenStreetMap's files: PBF, XML, and Overpass's
// answers in XML or JSON. It reads nothing else of them, and its memory is bounded.
package osmdata

import (
	"bufio"
	"bytes"
	"compress/bzip2"
	"compress/gzip"
	"context"
	"errors"
	"fmt"
	"io"
	"math"
	"sync/atomic"

	"golang.org/x/text/encoding/unicode"
	"golang.org/x/text/transform"

	"github.com/lifeplay-revival/reprise/internal/cli/hint"
	"github.com/lifeplay-revival/reprise/internal/geo/grid"
	"github.com/lifeplay-revival/reprise/internal/safefile"
)

// Generator names this program in the .osm files that it writes.
const Generator = "reprise"

// ErrOwnExport is the error for a file that export wrote. It would only repeat the place that export chose.
var ErrOwnExport = errors.New("it is an export of reprise, not OpenStreetMap's data")

var errCut = hint.New("it is cut short", "download it again")

var errNoPoints = hint.New("it holds no coordinates", `end a query of your own with "out geom;", or give an extract of the region`)

const formatsHint = "give an .osm.pbf, an .osm or an Overpass answer: plain, .gz or .bz2"

// Read gives visit the points of r, in runs that keep the file's order. Calls of visit may
// overlap, and it must not keep a run.
func Read(ctx context.Context, r io.Reader, visit func([]grid.Cell)) error {
	unpacked, err := unpack(bufio.NewReader(r))
	if err != nil {
		return explain(err)
	}
	var found atomic.Bool
	err = readUnpacked(ctx, bufio.NewReader(safefile.Reader(ctx, unpacked)), func(cells []grid.Cell) {
		if len(cells) > 0 {
			found.Store(true)
			visit(cells)
		}
	})
	if err == nil && !found.Load() {
		return errNoPoints
	}
	return err
}

func unpack(in *bufio.Reader) (io.Reader, error) {
	switch head, _ := in.Peek(3); string(head) {
	case "\x1f\x8b\x08":
		return gzip.NewReader(in)
	case "BZh":
		return bzip2.NewReader(in), nil
	}
	return in, nil
}

func readUnpacked(ctx context.Context, in *bufio.Reader, visit func([]grid.Cell)) error {
	if head, _ := in.Peek(64); len(head) > 0 && head[0] == 0 && bytes.Contains(head, []byte(headerBlock)) {
		return readPBF(ctx, in, visit)
	}
	in = bufio.NewReader(transform.NewReader(in, unicode.BOMOverride(transform.Nop)))
	head, err := in.Peek(in.Size())
	if err != nil && !errors.Is(err, io.EOF) {
		return explain(err)
	}
	points := &run{visit: visit}
	defer points.flush()
	switch head = bytes.TrimSpace(head); {
	case len(head) == 0:
		return hint.New("it is empty", "download it again")
	case head[0] == '<' && bytes.Contains(bytes.ToLower(head), []byte("<html")):
		return pageError(string(head))
	case head[0] == '<':
		return readXML(&limitedReader{r: in}, points)
	case head[0] == '{':
		return readJSON(&limitedReader{r: in}, points)
	}
	return hint.New("it is not OpenStreetMap data", formatsHint)
}

// A run collects points, and hands them on a few thousand at a time.
type run struct {
	visit func([]grid.Cell)
	cells []grid.Cell
}

// add takes degrees. It ignores a point that is not on Earth, such as that of a deleted node.
func (r *run) add(lat, lon float64) {
	const length = 8192
	if !(math.Abs(lat) <= 90 && math.Abs(lon) <= 180) {
		return
	}
	cell := grid.Cell{Row: int32(math.RoundToEven(lat * grid.PerDegree)), Column: int32(math.RoundToEven(lon * grid.PerDegree))}
	r.cells = append(r.cells, cell)
	if len(r.cells) == length {
		r.flush()
		r.cells = append(r.cells, cell)
	}
}

func (r *run) flush() {
	r.visit(r.cells)
	r.cells = r.cells[:0]
}

// maxTokenBytes bounds memory: a tag of nothing but attributes takes thirty times its size.
const maxTokenBytes = 1 << 20

// A limitedReader fails once a decoder has read too much without finishing a token.
type limitedReader struct {
	r    io.Reader
	used int
}

func (l *limitedReader) Read(p []byte) (int, error) {
	if l.used > maxTokenBytes {
		return 0, hint.Wrap(fmt.Errorf("a tag or a text is over the limit of %d MiB", maxTokenBytes>>20), formatsHint)
	}
	n, err := l.r.Read(p)
	l.used += n
	return n, err
}
