package convert

import (
	"cmp"
	"context"
	"fmt"
	"os"
	"path/filepath"

	"github.com/lifeplay-revival/reprise/internal/cli/hint"
	"github.com/lifeplay-revival/reprise/internal/names"
	"github.com/lifeplay-revival/reprise/internal/safefile"
)

// A reading goes through a city's GeoJSON, and returns its SHA-256 unless it finds a fault.
type reading func(ctx context.Context, c City, notice []byte) (string, error)

func (b *batch) hashAgain(ctx context.Context, c City, _ []byte) (string, error) {
	if b.Hash != nil {
		return b.Hash(ctx, c.GeoJSON.Path)
	}
	sum, _, err := safefile.Hash(ctx, c.GeoJSON.Path)
	return sum, err
}

// checkFiles checks that a city's ODbL folder holds exactly the two files of its record.
func checkFiles(ctx context.Context, c City, read reading) error {
	var reasons []string
	fault := func(f File, problem string) { reasons = append(reasons, filepath.Base(f.Path)+": "+problem) }
	compare := func(f File, sum string) {
		if sum != f.SHA256 {
			fault(f, "it changed since its conversion")
		}
	}
	for _, f := range []File{c.GeoJSON, c.Notice} {
		if !safefile.IsFile(f.Path) {
			fault(f, "it is missing")
		}
	}
	if reasons != nil {
		return outOfDate(c.Dir, reasons...)
	}
	notice, err := safefile.ReadSmall(c.Notice.Path, maxNoticeBytes)
	if err != nil {
		return err
	}
	if sum, err := read(ctx, c, notice); err != nil {
		fault(c.GeoJSON, err.Error())
	} else {
		compare(c.GeoJSON, sum)
	}
	compare(c.Notice, safefile.HashBytes(notice))
	if reasons != nil {
		return cmp.Or(ctx.Err(), outOfDate(c.Dir, reasons...))
	}
	return checkNoOtherFile(c)
}

func checkNoOtherFile(c City) error {
	data := filepath.Dir(c.Notice.Path)
	entries, err := os.ReadDir(data)
	for _, e := range entries {
		name := e.Name()
		if !names.IsSystemFile(name) && names.Compare(name, noticeName) != 0 && names.Compare(name, filepath.Base(c.GeoJSON.Path)) != 0 {
			return hint.Wrapf(fmt.Errorf("%s holds %s beside its two files", data, name), "move that up into %s", c.Dir)
		}
	}
	return err
}
