package produce

import (
	"errors"
	"fmt"
	"path/filepath"
	"slices"
	"strconv"
	"strings"
	"time"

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

func cells(r state.Row) []string {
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
		[]string{r.City, string(r.State)},
		when(r.GeoJSONSHA256 != "", strconv.Itoa(t.Roads), strconv.Itoa(t.Buildings), strconv.Itoa(t.Parks), strconv.Itoa(t.Waters),
			whole(r.GeoJSONBytes), r.GeoJSONSHA256),
		when(r.Pack != "", whole(r.PlainBytes), whole(r.CompressedBytes), ratio, r.Pack, whole(r.PackBytes), r.PackSHA256, strconv.Itoa(r.Files)),
		[]string{r.Source.File, r.Source.SHA256, r.Source.Collection, r.Source.Date},
		when(!r.Finished.IsZero(), r.Finished.Format(time.DateTime), strconv.Itoa(r.Seconds)),
		[]string{strings.Join(r.Warnings, " / "), r.Cause, published, r.Link, string(r.Status)})
}

func table(rows []state.Row) []byte {
	lines := [][]string{columns}
	for _, r := range rows {
		lines = append(lines, cells(r))
	}
	return lists.EncodeCSV(lines)
}

// writeTable writes night.json and the table. A table that we didn't write, that was edited or
// that Excel holds open stays as it is, and ours takes the next name.
func writeTable(store *state.Store, view *state.View) (tablePath string, err error) {
	night := &store.Night
	night.Cities, night.Notes = view.Rows(), view.Notes
	data := table(night.Cities)
	if sum := safefile.HashBytes(data); !slices.Contains(night.Tables, sum) {
		const remembered = 20
		night.Tables = append(night.Tables[max(len(night.Tables)-remembered, 0):], sum)
	}
	// The record goes first, so that a table is known as ours whenever it exists.
	if err := store.WriteNight(); err != nil {
		return "", err
	}
	for try := 1; ; try++ {
		path := tablePathFor(view.Dir, try)
		if !safefile.Exists(path) {
			return path, safefile.WriteNew(path, data)
		}
		if !ownsTable(*night, path) {
			continue
		}
		if err := safefile.Write(path, data); !errors.Is(err, safefile.ErrBusy) {
			return path, err
		}
	}
}

func tablePathFor(dir string, try int) string {
	if try == 1 {
		return filepath.Join(dir, state.TableName)
	}
	return filepath.Join(dir, fmt.Sprintf("PRODUCTION-%d.csv", try))
}

func ownsTable(night state.Night, path string) bool {
	const maxTableBytes = 16 << 20
	data, err := safefile.ReadSmall(path, maxTableBytes)
	return err == nil && slices.Contains(night.Tables, safefile.HashBytes(data))
}
