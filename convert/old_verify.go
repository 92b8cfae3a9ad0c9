package convert

import (
	"context"
	"fmt"
	"io"
	"os"

	"golang.org/x/sync/errgroup"

	"github.com/lifeplay-revival/reprise/internal/cli/hint"
	"github.com/lifeplay-revival/reprise/internal/ordered"
	"github.com/lifeplay-revival/reprise/internal/parallel/stream"
	"github.com/lifeplay-revival/reprise/internal/safefile"
	"github.com/lifeplay-revival/reprise/odbl"
)

// VerifyOptions configure Verify. They mean what they do in Options.
type VerifyOptions struct {
	Jobs              int
	Finished, InOrder func(City)
	Progress          func(Progress)
}

// VerifyAll reads every conversion in dir back, a line at a time, and checks its syntax, counts, rings
// and hashes. It returns the cities in name order, each with its own Err. Outlines that cross or
// touch themselves are added to a city's warnings.
func VerifyAll(ctx context.Context, dir string, opts VerifyOptions) ([]City, error) {
	cities, err := Load(dir)
	if err != nil {
		return nil, err
	}
	if len(cities) == 0 {
		return nil, hint.Wrap(fmt.Errorf("%s holds no %s folder with a conversion", dir, cityPrefix+"<City>"),
			"give the folder that convert wrote to")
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
				city.Err = city.verify(ctx)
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

func (c *City) verify(ctx context.Context) error {
	return checkFiles(ctx, *c, func(ctx context.Context, _ City, notice []byte) (string, error) {
		f, err := os.Open(c.GeoJSON.Path)
		if err != nil {
			return "", err
		}
		defer f.Close()
		hash := safefile.NewDigest()
		ahead := stream.ReadAhead(io.TeeReader(f, hash)) // so that hashing has a core of its own
		found, err := checkData(ctx, ahead, notice)
		ahead.Close()
		if err == nil && (found.Counts != c.Totals || found.Counts != c.Written) {
			err = fmt.Errorf("it holds %s, but %s says TOTAUX %s and GEOJSON %s", found.Counts, recordName, c.Totals, c.Written)
		}
		c.Warnings, c.FirstWarnings = c.Warnings+found.Warnings, append(c.FirstWarnings, found.FirstWarnings...)
		return hash.Sum(), err
	})
}

// CheckData reads a city's GeoJSON back, a line at a time. It checks each shape, and the
// counts against the TOTAUX line of notice, its ODbL.txt.
func CheckData(ctx context.Context, geoJSON io.Reader, notice []byte) (odbl.Counts, error) {
	found, err := checkData(ctx, geoJSON, notice)
	return found.Counts, err
}
