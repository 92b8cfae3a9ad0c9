package pack

import (
	"context"
	"io"
	"slices"
	"strings"

	"github.com/lifeplay-revival/reprise/internal/geodata"
	"github.com/lifeplay-revival/reprise/internal/safefile"
	"github.com/lifeplay-revival/reprise/odbl"
)

// A CountedGeoJSON is a file that is known to be well formed, and its features.
type CountedGeoJSON struct {
	SHA256 string
	Totals odbl.Counts
}

// checkDataFiles checks that the pack has the files which the ODbL asks of it.
func (c *check) checkDataFiles() error {
	geoJSON := c.find(GeoJSONPart)
	hasNotice := len(c.find(noticePart)) > 0
	c.checked.HasData = len(geoJSON) > 0 && hasNotice
	if c.opts.RequireData || c.checked.Legacy && CompareVersions(c.Version, DataVersion) >= 0 {
		var missing []string
		for _, part := range slices.Concat(TextParts, DataParts) {
			if len(c.find(part)) == 0 {
				missing = append(missing, part.Label)
			}
		}
		if len(missing) > 0 {
			return faultf(BadData, "it is the pack of a legacy map, and lacks %s", strings.Join(missing, " and "))
		}
	}
	if len(geoJSON) > 1 && (c.opts.RequireData || c.checked.Legacy) {
		return faultf(BadData, "a pack holds one GeoJSON, and this one has %s and %s", geoJSON[0].name(), geoJSON[1].name())
	}
	if hasNotice {
		for _, omitted := range odbl.Omissions([]byte(c.checked.Notice)) {
			c.warnf("its ODbL.txt lacks %s", omitted)
		}
	}
	return nil
}

// checkGeoJSON reads the GeoJSON back against the TOTAUX line of ODbL.txt.
func (c *check) checkGeoJSON(ctx context.Context, f File) error {
	if c.opts.SkipGeoJSON {
		return readFile(ctx, f, c.opts.Sink, nil)
	}
	footer, err := odbl.ReadFooter([]byte(c.checked.Notice))
	if err != nil {
		// Another program wrote this data, so it need not have one feature a line.
		if c.checked.HasData {
			c.warnf("its ODbL.txt has no TOTAUX line, so the counts of its GeoJSON were not checked")
		}
		return readFile(ctx, f, c.opts.Sink, func(r io.Reader) error { return badGeoJSON(f, checkJSONObject(r)) })
	}
	totals, err := c.countGeoJSON(ctx, f)
	if err != nil {
		return err
	}
	if totals != footer.Totals {
		return faultf(BadData, "%s holds %s, but ODbL.txt says TOTAUX %s", f.name(), totals, footer.Totals)
	}
	c.checked.Totals = &totals
	return nil
}

func (c *check) countGeoJSON(ctx context.Context, f File) (odbl.Counts, error) {
	sink := c.opts.Sink
	if counted := c.opts.Counted; counted.SHA256 != "" {
		digest := safefile.NewDigest()
		err := readFile(ctx, f, sink, func(r io.Reader) error {
			_, err := safefile.Copy(ctx, digest, r)
			return err
		})
		if err != nil || strings.EqualFold(digest.Sum(), counted.SHA256) {
			return counted.Totals, err
		}
		sink = nil // It has had the file, which is now read a second time.
	}
	var found geodata.Checked
	err := readFile(ctx, f, sink, func(r io.Reader) (err error) {
		found, err = geodata.Check(r)
		return badGeoJSON(f, err)
	})
	return found.Counts, err
}

func badGeoJSON(f File, err error) error {
	if err == nil {
		return nil
	}
	return faultf(BadData, "%s: %w", f.name(), err)
}
