package convert

import (
	"context"
	"crypto/sha256"
	"encoding/hex"
	"fmt"
	"io"
	"os"
	"path/filepath"

	"golang.org/x/sync/errgroup"

	"github.com/lifeplay-revival/reprise/convert/internal/geodata"
	"github.com/lifeplay-revival/reprise/internal/ordered"
	"github.com/lifeplay-revival/reprise/internal/safefile"
	"github.com/lifeplay-revival/reprise/odbl"
)

// VerifyOptions steer Verify. They mean what they do in Options.
type VerifyOptions struct {
	Jobs              int
	Finished, InOrder func(City)
	Progress          func(Progress)
}

// Verify reads every conversion in dir back with orb/geojson, a line at a time, and checks
// its counts, rings and hashes. It returns the cities in name order, each with its own Err.
func Verify(ctx context.Context, dir string, opts VerifyOptions) ([]City, error) {
	cities, err := Load(dir)
	if err != nil {
		return nil, err
	}
	if len(cities) == 0 {
		return nil, fmt.Errorf("%s holds no %s folder with a conversion; give the folder that convert wrote to", dir, cityPrefix+"<City>")
	}
	b := &batch{Options: Options{Progress: opts.Progress}, total: Progress{TotalCities: len(cities)}}
	for _, city := range cities {
		b.total.TotalBytes += city.GeoJSON.Bytes
	}
	results := ordered.New(len(cities), opts.Finished, opts.InOrder)
	var workers errgroup.Group
	workers.SetLimit(workerCount(opts.Jobs))
	for place, city := range cities {
		workers.Go(func() error {
			if city.Err == nil {
				city.Err = checkFiles(ctx, city, readBack)
			}
			if ctx.Err() == nil {
				b.advance(1, city.GeoJSON.Bytes)
				results.Put(place, city)
			}
			return ctx.Err()
		})
	}
	err = workers.Wait()
	return results.Close(), err
}

// CheckData reads a city's GeoJSON back with orb/geojson, a line at a time. It checks each
// shape, and the counts against the TOTAUX line of notice, its ODbL.txt.
func CheckData(ctx context.Context, geoJSON io.Reader, notice []byte) (odbl.Counts, error) {
	footer, err := odbl.ReadFooter(notice)
	if err != nil {
		return odbl.Counts{}, fmt.Errorf("%s: %w", noticeName, err)
	}
	counts, err := geodata.Check(safefile.Reader(ctx, geoJSON))
	if err == nil && counts != footer.Totals {
		err = fmt.Errorf("it holds %s, but %s says TOTAUX %s", counts, noticeName, footer.Totals)
	}
	return counts, err
}

// A reading consumes a city's GeoJSON, to its end unless it finds a fault.
type reading func(ctx context.Context, c City, geoJSON io.Reader, notice []byte) error

func hashOnly(ctx context.Context, _ City, geoJSON io.Reader, _ []byte) error {
	_, err := safefile.Copy(ctx, io.Discard, geoJSON)
	return err
}

func readBack(ctx context.Context, c City, geoJSON io.Reader, notice []byte) error {
	counts, err := CheckData(ctx, geoJSON, notice)
	if err == nil && (counts != c.Totals || counts != c.Written) {
		err = fmt.Errorf("it holds %s, but %s says TOTAUX %s and GEOJSON %s", counts, recordName, c.Totals, c.Written)
	}
	return err
}

// checkFiles checks that a city's ODbL folder holds exactly the two files of its record.
func checkFiles(ctx context.Context, c City, read reading) error {
	fail := func(path string, err error) error { return fmt.Errorf("%s: %w; %s", path, err, moveAway(c.Dir)) }
	changed := func(f File, sum string) error {
		return fail(f.Path, fmt.Errorf("it changed since its conversion: its SHA-256 is %s, not %s", sum, f.SHA256))
	}
	const maxNoticeBytes = 16 << 20
	notice, err := safefile.ReadSmall(c.Notice.Path, maxNoticeBytes)
	if err != nil {
		return fail(c.Dir, err)
	}
	f, err := os.Open(c.GeoJSON.Path)
	if err != nil {
		return fail(c.Dir, err)
	}
	defer f.Close()
	hash := sha256.New()
	if err := read(ctx, c, io.TeeReader(f, hash), notice); err != nil {
		return fail(c.GeoJSON.Path, err)
	}
	if sum := hex.EncodeToString(hash.Sum(nil)); sum != c.GeoJSON.SHA256 {
		return changed(c.GeoJSON, sum)
	}
	if sum := safefile.HashBytes(notice); sum != c.Notice.SHA256 {
		return changed(c.Notice, sum)
	}
	data := filepath.Dir(c.Notice.Path)
	entries, err := os.ReadDir(data)
	for _, e := range entries {
		if len(entries) > 2 && e.Name() != noticeName && e.Name() != filepath.Base(c.GeoJSON.Path) {
			return fmt.Errorf("%s holds %s beside its two files; move that up into %s", data, e.Name(), c.Dir)
		}
	}
	return err
}
