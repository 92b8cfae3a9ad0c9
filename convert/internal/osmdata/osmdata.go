// Package osmdata streams the coordinates in OpenStreetMap's files: PBF, XML, and Overpass's
// answers in XML or JSON. It reads nothing else of them, and its memory is bounded.
package osmdata

import (
	"bufio"
	"bytes"
	"context"
	"errors"
	"fmt"
	"html"
	"io"
	"io/fs"
	"math"
	"os"
	"path/filepath"
	"regexp"
	"slices"
	"strings"

	"golang.org/x/text/encoding/unicode"
	"golang.org/x/text/transform"

	"github.com/lifeplay-revival/reprise/convert/internal/grid"
	"github.com/lifeplay-revival/reprise/internal/hint"
	"github.com/lifeplay-revival/reprise/internal/safefile"
)

// Generator names this program in the .osm files that it writes.
const Generator = "reprise"

// ErrOwnExport refuses a file that would only confirm the place that it was given.
var ErrOwnExport = errors.New("it is an export of reprise, not OpenStreetMap's data")

var errCut = hint.New("it is cut short", "download it again")

const formatsHint = "give an .osm.pbf, an .osm or an Overpass answer, unpacked if it is a .gz, .bz2 or .zip"

// Files returns the files that paths name, and the .osm, .pbf and .xml files below those that are folders.
func Files(paths []string) ([]string, error) {
	var files []string
	for _, path := range paths {
		info, err := os.Stat(path)
		if err != nil {
			return nil, safefile.ExplainRead(err)
		}
		if !info.IsDir() {
			files = append(files, path)
			continue
		}
		before := len(files)
		err = fs.WalkDir(os.DirFS(path), ".", func(name string, _ fs.DirEntry, err error) error {
			file := filepath.Join(path, name)
			if slices.Contains([]string{".osm", ".pbf", ".xml"}, strings.ToLower(filepath.Ext(name))) &&
				!strings.HasPrefix(filepath.Base(name), ".") && safefile.IsFile(file) {
				files = append(files, file)
			}
			return err
		})
		if err != nil {
			return nil, safefile.ExplainRead(fmt.Errorf("%s: %w", path, err))
		}
		if len(files) == before {
			return nil, hint.Wrap(fmt.Errorf("%s holds no .osm, .pbf or .xml file", path), formatsHint)
		}
	}
	slices.Sort(files)
	return slices.Compact(files), nil
}

// Read gives visit the points of r, in runs that keep the file's order. Calls of visit may
// overlap, and it must not keep a run.
func Read(ctx context.Context, r io.Reader, visit func([]grid.Cell)) error {
	in := bufio.NewReader(safefile.Reader(ctx, r))
	if head, _ := in.Peek(64); len(head) > 0 && head[0] == 0 && bytes.Contains(head, []byte(headerBlock)) {
		return readPBF(ctx, in, visit)
	}
	in = bufio.NewReader(transform.NewReader(in, unicode.BOMOverride(transform.Nop)))
	head, err := in.Peek(in.Size())
	if err != nil && !errors.Is(err, io.EOF) {
		return err
	}
	points := &run{visit: visit}
	defer points.flush()
	switch head = bytes.TrimSpace(head); {
	case len(head) == 0:
		return hint.New("it is empty", "download it again")
	case head[0] == '<' && bytes.Contains(bytes.ToLower(head), []byte("<html")):
		return overpassError(html.UnescapeString(markup.ReplaceAllString(string(head), " ")))
	case head[0] == '<':
		return readXML(&limitedReader{r: in}, points)
	case head[0] == '{':
		return readJSON(&limitedReader{r: in}, points)
	}
	return hint.New("it is not OpenStreetMap data", formatsHint)
}

// markup matches the tags of an error page, and all before Overpass's own message.
var markup = regexp.MustCompile(`(?s)^.*?>Error</strong>:|<[^>]*>`)

func overpassError(message string) error {
	return hint.Wrap(fmt.Errorf("the server answered with an error: %.200q", strings.Join(strings.Fields(message), " ")),
		"send the query again later, or for fewer cities")
}

// checkRemark fails on the remark that Overpass adds to an answer that it broke off. Other remarks only inform.
func checkRemark(remark string) error {
	if strings.Contains(strings.ToLower(remark), "error") {
		return overpassError(remark)
	}
	return nil
}

// A run collects points, and hands them on a few thousand at a time.
type run struct {
	visit func([]grid.Cell)
	cells []grid.Cell
}

// add takes degrees. It passes over what is not on Earth, as a deleted node can be.
func (r *run) add(lat, lon float64) {
	const length = 8192
	if !(math.Abs(lat) <= 90 && math.Abs(lon) <= 180) {
		return
	}
	cell := grid.Cell{Row: int32(math.RoundToEven(lat * grid.PerDegree)), Column: int32(math.RoundToEven(lon * grid.PerDegree))}
	if r.cells = append(r.cells, cell); len(r.cells) == length {
		r.flush()
		r.cells = append(r.cells, cell)
	}
}

func (r *run) flush() {
	r.visit(r.cells)
	r.cells = r.cells[:0]
}

const maxElementBytes = 16 << 20

// A limitedReader fails once a decoder has read too much without finishing an element.
type limitedReader struct {
	r    io.Reader
	used int
}

func (l *limitedReader) Read(p []byte) (int, error) {
	if l.used > maxElementBytes {
		return 0, hint.Wrap(fmt.Errorf("an element is over the limit of %d MiB", maxElementBytes>>20), formatsHint)
	}
	n, err := l.r.Read(p)
	l.used += n
	return n, err
}
