package produce

import (
	"bytes"
	"encoding/csv"
	"errors"
	"fmt"
	"path/filepath"
	"regexp"
	"slices"
	"strconv"
	"strings"
	"time"

	"github.com/lifeplay-revival/reprise/internal/cli"
	"github.com/lifeplay-revival/reprise/internal/jsonfile"
	"github.com/lifeplay-revival/reprise/internal/safefile"
	"github.com/lifeplay-revival/reprise/recipe"
)

const tableName = "PRODUCTION.csv"

var columns = []string{
	"ville", "state", "routes", "batiments", "parcs", "eaux", "geojson_bytes", "geojson_sha256",
	"plain_bytes", "compressed_bytes", "ratio", "pack", "pack_bytes", "pack_sha256", "files",
	"source", "source_sha256", "collection", "date", "finished", "seconds", "warnings", "cause",
}

func (r row) cells() []string {
	when := func(known bool, cells ...string) []string {
		if !known {
			clear(cells)
		}
		return cells
	}
	whole := func(n int64) string { return strconv.FormatInt(n, 10) }
	t := r.Totals
	// A whole percentage reads the same whatever Excel's decimal separator is.
	ratio := fmt.Sprintf("%.0f%%", 100*recipe.Size{Plain: r.PlainBytes, Compressed: r.CompressedBytes}.Ratio())
	return slices.Concat(
		[]string{r.City, r.State},
		when(r.GeoJSONSHA256 != "", strconv.Itoa(t.Roads), strconv.Itoa(t.Buildings), strconv.Itoa(t.Parks), strconv.Itoa(t.Waters),
			whole(r.GeoJSONBytes), r.GeoJSONSHA256),
		when(r.Pack != "", whole(r.PlainBytes), whole(r.CompressedBytes), ratio, r.Pack, whole(r.PackBytes), r.PackSHA256, strconv.Itoa(r.Files)),
		[]string{r.Source.File, r.Source.SHA256, r.Source.Collection, r.Source.Date},
		[]string{r.Finished.Format(time.DateTime), strconv.Itoa(r.Seconds), strings.Join(r.Warnings, " / "), r.Cause})
}

// table returns PRODUCTION.csv as a French Excel opens it: semicolons, and a BOM for the accents.
func table(rows []row) ([]byte, error) {
	out := bytes.NewBufferString("\ufeff")
	w := csv.NewWriter(out)
	w.Comma, w.UseCRLF = ';', true
	lines := [][]string{columns}
	for _, r := range rows {
		cells := r.cells()
		for i, cell := range cells {
			cells[i] = escapeFormula(cell)
		}
		lines = append(lines, cells)
	}
	err := w.WriteAll(lines)
	return out.Bytes(), err
}

// An Excel that splits on commas instead starts a cell after each comma too.
var formulaStart = regexp.MustCompile(`(^ *|,"*)([=+@-])`)

// escapeFormula keeps a spreadsheet from taking text for a formula.
func escapeFormula(cell string) string { return formulaStart.ReplaceAllString(cli.Line(cell), "$1'$2") }

// save writes night.json and the table. A table that we didn't write, that was edited or
// that Excel holds open stays as it is, and ours takes the next name.
func (n *Night) save() (tablePath string, err error) {
	data, err := table(n.record.Cities)
	if err != nil {
		return "", err
	}
	if sum := safefile.HashBytes(data); !slices.Contains(n.record.Tables, sum) {
		const remembered = 20
		n.record.Tables = append(n.record.Tables[max(len(n.record.Tables)-remembered, 0):], sum)
	}
	// The record goes first, so that a table is known as ours whenever it exists.
	if err := jsonfile.Write(filepath.Join(n.opts.Dir, recordName), n.record); err != nil {
		return "", err
	}
	for try := 1; ; try++ {
		path := tablePathFor(n.opts.Dir, try)
		if !safefile.Exists(path) {
			return path, safefile.WriteNew(path, data)
		}
		if !n.ownsTable(path) {
			continue
		}
		if err := safefile.Write(path, data); !errors.Is(err, safefile.ErrBusy) {
			return path, err
		}
	}
}

func tablePathFor(dir string, try int) string {
	if try == 1 {
		return filepath.Join(dir, tableName)
	}
	return filepath.Join(dir, fmt.Sprintf("PRODUCTION-%d.csv", try))
}

func (n *Night) ownsTable(path string) bool {
	const maxTableBytes = 16 << 20
	data, err := safefile.ReadSmall(path, maxTableBytes)
	return err == nil && slices.Contains(n.record.Tables, safefile.HashBytes(data))
}
