package report

import (
	"bytes"
	"cmp"
	"errors"
	"fmt"
	"path/filepath"
	"slices"
	"strconv"
	"strings"
	"time"

	"github.com/lifeplay-revival/reprise/internal/campaign"
	"github.com/lifeplay-revival/reprise/internal/cli/hint"
	"github.com/lifeplay-revival/reprise/internal/lists"
	"github.com/lifeplay-revival/reprise/internal/safefile"
	"github.com/lifeplay-revival/reprise/odbl"
	"github.com/lifeplay-revival/reprise/recipe"
)

const (
	tableName    = "PRODUCTION.csv"
	maxFileBytes = 64 << 20
)

// A row is a city in the table and in night.json. Status is the city's state. State reduces that to packed, converted or failed.
type row struct {
	City  string         `json:"city"`
	State campaign.State `json:"state"`
	Cause string         `json:"cause,omitempty"` // why it failed, or why it has no pack

	Totals        odbl.Counts `json:"totaux,omitzero"`
	GeoJSONBytes  int64       `json:"geojson_bytes,omitempty"`
	GeoJSONSHA256 string      `json:"geojson_sha256,omitempty"`
	Source        odbl.Source `json:"source,omitzero"`
	Warnings      []string    `json:"warnings,omitempty"`

	Recipe          string `json:"recipe,omitempty"` // its path from the output folder
	Pack            string `json:"pack,omitempty"`
	PackBytes       int64  `json:"pack_bytes,omitempty"`
	PackSHA256      string `json:"pack_sha256,omitempty"`
	Files           int    `json:"files,omitempty"`
	PlainBytes      int64  `json:"plain_bytes,omitempty"`
	CompressedBytes int64  `json:"compressed_bytes,omitempty"`

	Finished time.Time `json:"finished"`
	Seconds  int       `json:"seconds"`

	Published bool           `json:"published,omitempty"`
	Link      string         `json:"link,omitempty"`
	Status    campaign.State `json:"status,omitempty"`
}

func newRow(dir string, c *city) row {
	r := row{
		City: c.Name, State: campaign.Converted, Status: c.Plan.State, Warnings: c.warnings,
		Totals: c.conversion.Totals, GeoJSONBytes: c.conversion.GeoJSON.Bytes, GeoJSONSHA256: c.conversion.GeoJSON.SHA256, Source: c.conversion.Source,
		Pack: c.pack.Zip, PackBytes: c.pack.Bytes, PackSHA256: c.pack.SHA256, Files: c.pack.Files,
		PlainBytes: c.pack.Posed.Plain, CompressedBytes: c.pack.Posed.Compressed,
		Finished: c.Record.Finished, Seconds: c.Record.Seconds, Published: c.pack.IsOffered(),
	}
	switch {
	case c.isFailure():
		r.State, r.Cause = campaign.Failed, hint.New(c.Plan.Why, c.Plan.Next).Error()
	case c.pack.Zip != "":
		r.State = campaign.Packed
	case c.Plan.Why != "":
		r.Cause = "not packed: " + c.Plan.Why
	}
	if path := c.Files.Recipe.Path; path != "" {
		r.Recipe = safefile.Relative(dir, path)
	}
	if r.Published {
		r.Link = cmp.Or(append(c.pack.Entry.URLs(), c.pack.Entry.Page())...)
	}
	return r
}

var columns = []string{
	"ville", "state", "routes", "batiments", "parcs", "eaux", "geojson_bytes", "geojson_sha256",
	"plain_bytes", "compressed_bytes", "ratio", "pack", "pack_bytes", "pack_sha256", "files",
	"source", "source_sha256", "collection", "date", "finished", "seconds", "warnings", "cause",
	"published", "link", "status",
}

func (r row) cells() []string {
	blankUnless := func(known bool, cells ...string) []string {
		if !known {
			clear(cells)
		}
		return cells
	}
	size := func(n int64) string { return strconv.FormatInt(n, 10) }
	t := r.Totals
	// A whole percentage reads the same whatever Excel's decimal separator is.
	ratio := fmt.Sprintf("%.0f%%", 100*recipe.Size{Plain: r.PlainBytes, Compressed: r.CompressedBytes}.Ratio())
	published := "no"
	if r.Published {
		published = "yes"
	}
	return slices.Concat(
		[]string{r.City, string(r.State)},
		blankUnless(r.GeoJSONSHA256 != "", strconv.Itoa(t.Roads), strconv.Itoa(t.Buildings), strconv.Itoa(t.Parks), strconv.Itoa(t.Waters),
			size(r.GeoJSONBytes), r.GeoJSONSHA256),
		blankUnless(r.PlainBytes > 0, size(r.PlainBytes), size(r.CompressedBytes), ratio),
		blankUnless(r.Pack != "", r.Pack, size(r.PackBytes), r.PackSHA256),
		blankUnless(r.Files > 0, strconv.Itoa(r.Files)),
		[]string{r.Source.File, r.Source.SHA256, r.Source.Collection, r.Source.Date},
		blankUnless(!r.Finished.IsZero(), r.Finished.Format(time.DateTime), strconv.Itoa(r.Seconds)),
		[]string{strings.Join(r.Warnings, " / "), r.Cause, published, r.Link, string(r.Status)})
}

// writeTable writes night.json and the table, with a row for each city that has a conversion, a pack or a failure.
// It returns the table's path.
func writeTable(dir string, cities []*city) (string, error) {
	rows, lines := []row{}, [][]string{columns}
	for _, c := range cities {
		if c.isConverted() || c.pack.Zip != "" || c.isFailure() {
			r := newRow(dir, c)
			rows = append(rows, r)
			lines = append(lines, r.cells())
		}
	}
	table := lists.EncodeCSV(lines)
	// night.json goes first, so that a table is known as reprise's own from the moment that it exists.
	ownHashes, err := writeNight(filepath.Join(dir, nightName), rows, safefile.HashBytes(table))
	if err != nil {
		return "", safefile.Explain(err)
	}
	path, err := placeTable(dir, table, ownHashes)
	if err != nil {
		return "", safefile.Explain(err)
	}
	return path, nil
}

// placeTable writes the table as PRODUCTION.csv, or else as PRODUCTION-2.csv and so on. It skips a name
// whose file reprise didn't write, or was edited, or is open in Excel.
func placeTable(dir string, table []byte, ownHashes []string) (string, error) {
	for number := 1; ; number++ {
		path := filepath.Join(dir, tableName)
		if number > 1 {
			path = filepath.Join(dir, fmt.Sprintf("PRODUCTION-%d.csv", number))
		}
		if !safefile.Exists(path) {
			return path, safefile.WriteNew(path, table)
		}
		old, err := safefile.ReadSmall(path, maxFileBytes)
		if err != nil || !slices.Contains(ownHashes, safefile.HashBytes(old)) {
			continue
		}
		if bytes.Equal(old, table) {
			return path, nil
		}
		if err := safefile.Write(path, table); !errors.Is(err, safefile.ErrBusy) {
			return path, err
		}
	}
}
