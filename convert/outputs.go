package convert

import (
	"context"
	"errors"
	"fmt"
	"os"
	"path/filepath"

	"github.com/lifeplay-revival/reprise/internal/hint"
	"github.com/lifeplay-revival/reprise/internal/safefile"
)

// A reading goes through a city's GeoJSON, and returns its SHA-256 unless it finds a fault.
type reading func(ctx context.Context, c City, notice []byte) (string, error)

func hashAgain(ctx context.Context, c City, _ []byte) (string, error) {
	if c.GeoJSON.sealHolds(ctx) {
		return c.GeoJSON.SHA256, nil
	}
	sum, _, err := safefile.Hash(ctx, c.GeoJSON.Path)
	return sum, err
}

// checkFiles checks that a city's ODbL folder holds exactly the two files of its record.
func checkFiles(ctx context.Context, c City, read reading) error {
	fail := func(f File, err error) error { return hint.Wrap(fmt.Errorf("%s: %w", f.Path, err), moveAway(c.Dir)) }
	changed := func(f File, sum string) error {
		return fail(f, fmt.Errorf("it changed since its conversion: its SHA-256 is %s, not %s", sum, f.SHA256))
	}
	for _, f := range []File{c.GeoJSON, c.Notice} {
		if !safefile.IsFile(f.Path) {
			return fail(f, errors.New("it is missing"))
		}
	}
	const maxNoticeBytes = 16 << 20
	notice, err := safefile.ReadSmall(c.Notice.Path, maxNoticeBytes)
	if err != nil {
		return err
	}
	switch sum, err := read(ctx, c, notice); {
	case err != nil:
		return fail(c.GeoJSON, err)
	case sum != c.GeoJSON.SHA256:
		return changed(c.GeoJSON, sum)
	}
	if sum := safefile.HashBytes(notice); sum != c.Notice.SHA256 {
		return changed(c.Notice, sum)
	}
	data := filepath.Dir(c.Notice.Path)
	entries, err := os.ReadDir(data)
	for _, e := range entries {
		if len(entries) > 2 && e.Name() != noticeName && e.Name() != filepath.Base(c.GeoJSON.Path) {
			return hint.Wrapf(fmt.Errorf("%s holds %s beside its two files", data, e.Name()), "move that up into %s", c.Dir)
		}
	}
	return err
}
