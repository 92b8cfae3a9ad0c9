package convert

import (
	"context"
	"errors"
	"fmt"
	"io"
	"os"
	"path/filepath"
	"slices"

	"github.com/lifeplay-revival/reprise/internal/cli/hint"
	"github.com/lifeplay-revival/reprise/internal/geodata"
	"github.com/lifeplay-revival/reprise/internal/names"
	"github.com/lifeplay-revival/reprise/internal/parallel/stream"
	"github.com/lifeplay-revival/reprise/internal/safefile"
	"github.com/lifeplay-revival/reprise/odbl"
)

const maxNoticeBytes = 16 << 20

var errChanged = errors.New("it has changed since it was converted")

// Verify reads back the conversion in dir, the city's folder, a line at a time. It checks the
// syntax, the rings, the counts and the hashes, and that DataFolder holds nothing else.
// It returns c's facts, with a warning added for each outline that crosses or touches itself.
func Verify(ctx context.Context, dir string, c Conversion) (Facts, error) {
	for _, output := range []Output{c.GeoJSON, c.Notice} {
		if !safefile.IsFile(output.Path(dir)) {
			return Facts{}, fmt.Errorf("%s is missing", output.Path(dir))
		}
	}
	notice, err := safefile.ReadSmall(c.Notice.Path(dir), maxNoticeBytes)
	if err != nil {
		return Facts{}, err
	}
	if safefile.HashBytes(notice) != c.Notice.SHA256 {
		return Facts{}, fmt.Errorf("%s: %w", c.Notice.Path(dir), errChanged)
	}
	checked, err := verifyGeoJSON(ctx, c.GeoJSON.Path(dir), c, notice)
	if err != nil {
		return Facts{}, fmt.Errorf("%s: %w", c.GeoJSON.Path(dir), err)
	}
	facts := c.Facts
	facts.Warnings += checked.Warnings
	facts.FirstWarnings = slices.Concat(facts.FirstWarnings, checked.FirstWarnings)
	return facts, checkOnlyOutputs(dir, c)
}

func verifyGeoJSON(ctx context.Context, path string, c Conversion, notice []byte) (geodata.Checked, error) {
	f, err := os.Open(path)
	if err != nil {
		return geodata.Checked{}, err
	}
	defer f.Close()
	digest := safefile.NewDigest()
	ahead := stream.ReadAhead(io.TeeReader(f, digest)) // This gives the hashing a core of its own.
	checked, err := checkData(ctx, ahead, notice)
	ahead.Close()
	switch {
	case err != nil:
		return checked, err
	case checked.Counts != c.Totals || checked.Counts != c.Written:
		return checked, fmt.Errorf("it holds %s, but its conversion had TOTAUX %s and GEOJSON %s", checked.Counts, c.Totals, c.Written)
	case digest.Sum() != c.GeoJSON.SHA256:
		return checked, errChanged
	}
	return checked, nil
}

func checkOnlyOutputs(dir string, c Conversion) error {
	data := filepath.Join(dir, DataFolder)
	entries, err := os.ReadDir(data)
	for _, entry := range entries {
		name := entry.Name()
		if !names.IsSystemFile(name) && names.Compare(name, c.Notice.Name) != 0 && names.Compare(name, c.GeoJSON.Name) != 0 {
			return hint.Wrapf(fmt.Errorf("%s holds %s beside its two files", data, name), "move it up into %s", dir)
		}
	}
	return err
}

// checkData checks each shape of a GeoJSON, and its counts against the TOTAUX line of its ODbL.txt.
func checkData(ctx context.Context, geoJSON io.Reader, notice []byte) (geodata.Checked, error) {
	footer, err := odbl.ReadFooter(notice)
	if err != nil {
		return geodata.Checked{}, fmt.Errorf("%s: %w", noticeName, err)
	}
	checked, err := geodata.Check(safefile.Reader(ctx, geoJSON))
	if err == nil && checked.Counts != footer.Totals {
		err = fmt.Errorf("it holds %s, but %s says TOTAUX %s", checked.Counts, noticeName, footer.Totals)
	}
	return checked, err
}
