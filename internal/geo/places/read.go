// Package places finds a city in a dump of GeoNames, by its name and its latitude.
package places

import (
	"archive/zip"
	"bufio"
	"context"
	"errors"
	"fmt"
	"io"
	"os"
	"path/filepath"
	"slices"
	"strings"

	"golang.org/x/text/encoding/unicode"
	"golang.org/x/text/transform"

	"github.com/lifeplay-revival/reprise/internal/cli/hint"
	"github.com/lifeplay-revival/reprise/internal/safefile"
)

const (
	maxLineBytes = 1 << 20
	dumpHint     = "give a GeoNames dump as downloaded, such as cities500.zip"
)

// Read returns the places that bear each city's name, or part of it, in a dump, which is a text file or a zip of one.
// Where the name ends with a state that has such a place, only those of that state are returned.
func Read(ctx context.Context, path string, cities []string) (map[string][]Place, error) {
	x := newIndex(cities)
	if err := x.readFile(ctx, path); err != nil {
		if !hint.Has(err) && ctx.Err() == nil {
			err = hint.Wrap(err, dumpHint)
		}
		return nil, fmt.Errorf("%s: %w", path, err)
	}
	// PortlandME is in Maine: at the latitude of the other Portland, it is the wrong map.
	for city, found := range x.found {
		if slices.ContainsFunc(found, func(p Place) bool { return p.sameState }) {
			x.found[city] = slices.DeleteFunc(found, func(p Place) bool { return !p.sameState })
		}
	}
	return x.found, nil
}

func (x *index) readFile(ctx context.Context, path string) error {
	if !strings.EqualFold(filepath.Ext(path), ".zip") {
		f, err := os.Open(path)
		if err != nil {
			return safefile.ExplainRead(err)
		}
		defer f.Close()
		return x.read(safefile.Reader(ctx, f))
	}
	z, err := zip.OpenReader(path)
	if err != nil {
		return hint.Wrap(err, "download it again")
	}
	defer z.Close()
	dump := slices.IndexFunc(z.File, func(f *zip.File) bool {
		name := strings.ToLower(filepath.Base(f.Name))
		return filepath.Ext(name) == ".txt" && name != "readme.txt" && name[0] != '.'
	})
	if dump < 0 {
		return errors.New("it holds no list of places")
	}
	member, err := z.File[dump].Open()
	if err != nil {
		return err
	}
	defer member.Close()
	return x.read(safefile.Reader(ctx, member))
}

func (x *index) read(r io.Reader) error {
	lines := bufio.NewScanner(transform.NewReader(r, unicode.BOMOverride(transform.Nop)))
	lines.Buffer(nil, maxLineBytes)
	rows := 0
	for number := 1; lines.Scan(); number++ {
		line := lines.Text()
		if strings.TrimSpace(line) == "" || line[0] == '#' {
			continue
		}
		if err := x.add(strings.Split(line, "\t")); err != nil {
			return errors.Join(lines.Err(), fmt.Errorf("line %d %w", number, err))
		}
		rows++
	}
	switch err := lines.Err(); {
	case errors.Is(err, bufio.ErrTooLong):
		return fmt.Errorf("a line is over the limit of %d MiB", maxLineBytes>>20)
	case err == nil && rows == 0:
		return errors.New("it lists no place")
	default:
		return err
	}
}
