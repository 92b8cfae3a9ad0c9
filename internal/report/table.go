// Package table writes PRODUCTION.csv, a row for each city, for Excel.
package table

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"path/filepath"
	"slices"
	"strconv"
	"strings"
	"time"

	"github.com/lifeplay-revival/reprise/cmd/reprise/internal/records"
	"github.com/lifeplay-revival/reprise/cmd/reprise/internal/state"
	"github.com/lifeplay-revival/reprise/internal/lists"
	"github.com/lifeplay-revival/reprise/internal/safefile"
	"github.com/lifeplay-revival/reprise/recipe"
)

var columns = []string{
	"ville", "state", "routes", "batiments", "parcs", "eaux", "geojson_bytes", "geojson_sha256",
	"plain_bytes", "compressed_bytes", "ratio", "pack", "pack_bytes", "pack_sha256", "files",
	"source", "source_sha256", "collection", "date", "finished", "seconds", "warnings", "cause",
	"published", "link", "status",
}

func cells(r records.Row) []string {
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
	published := "no"
	if r.Published {
		published = "yes"
	}
	return slices.Concat(
		[]string{r.City, r.State},
		when(r.GeoJSONSHA256 != "", strconv.Itoa(t.Roads), strconv.Itoa(t.Buildings), strconv.Itoa(t.Parks), strconv.Itoa(t.Waters),
			whole(r.GeoJSONBytes), r.GeoJSONSHA256),
		when(r.Pack != "", whole(r.PlainBytes), whole(r.CompressedBytes), ratio, r.Pack, whole(r.PackBytes), r.PackSHA256, strconv.Itoa(r.Files)),
		[]string{r.Source.File, r.Source.SHA256, r.Source.Collection, r.Source.Date},
		when(!r.Finished.IsZero(), r.Finished.Format(time.DateTime), strconv.Itoa(r.Seconds)),
		[]string{strings.Join(r.Warnings, " / "), r.Cause, published, r.Link, r.Status})
}

func encode(rows []records.Row) []byte {
	lines := [][]string{columns}
	for _, r := range rows {
		lines = append(lines, cells(r))
	}
	return lists.EncodeCSV(lines)
}

// Write writes night.json and the table. A table that we didn't write, that was edited or
// that Excel holds open stays as it is, and ours takes the next name.
func Write(ctx context.Context, store *records.Store, view *state.View) (tablePath string, err error) {
	night := &store.Night
	night.Cities, night.Notes = rows(view), view.Notes
	data := encode(night.Cities)
	if sum := safefile.HashBytes(data); !slices.Contains(night.Tables, sum) {
		const remembered = 20
		night.Tables = append(night.Tables[max(len(night.Tables)-remembered, 0):], sum)
	}
	// The records go first, so that a table is known as ours whenever it exists.
	store.Remember(func(m *records.Memory) { m.Tables = night.Tables })
	if err := cmp.Or(store.WriteNight(), store.Save(ctx)); err != nil {
		return "", err
	}
	for try := 1; ; try++ {
		path := pathFor(view.Dir, try)
		if !safefile.Exists(path) {
			return path, safefile.WriteNew(path, data)
		}
		if !isOurs(*night, path) {
			continue
		}
		if err := safefile.Write(path, data); !errors.Is(err, safefile.ErrBusy) {
			return path, err
		}
	}
}

func pathFor(dir string, try int) string {
	if try == 1 {
		return filepath.Join(dir, records.TableName)
	}
	return filepath.Join(dir, fmt.Sprintf("PRODUCTION-%d.csv", try))
}

func isOurs(night records.Night, path string) bool {
	const maxTableBytes = 16 << 20
	data, err := safefile.ReadSmall(path, maxTableBytes)
	return err == nil && slices.Contains(night.Tables, safefile.HashBytes(data))
}

// Check says if the table will have to take another name, or returns "".
func Check(store *records.Store) string {
	if path := pathFor(store.Dir, 1); safefile.Exists(path) && !isOurs(store.Night, path) {
		return path + " is not as reprise wrote it, and is left as it is; the table will take the next free name"
	}
	return ""
}
