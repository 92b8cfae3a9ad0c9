package produce

import (
	"context"
	"errors"
	"io/fs"
	"path/filepath"
	"slices"
	"time"

	"github.com/lifeplay-revival/reprise/cmd/reprise/internal/index"
	"github.com/lifeplay-revival/reprise/internal/jsonfile"
	"github.com/lifeplay-revival/reprise/internal/safefile"
	"github.com/lifeplay-revival/reprise/internal/winname"
	"github.com/lifeplay-revival/reprise/odbl"
)

const (
	recordName   = "night.json"
	recordFormat = 1
)

// The states of a city in PRODUCTION.csv and the report.
const (
	statePacked    = "packed"
	stateConverted = "converted"
	stateFailed    = "failed"
)

// A record is night.json: what all the nights into one folder have made.
type record struct {
	Format int      `json:"format"`
	Work   string   `json:"work"` // from the record's folder
	Notes  []string `json:"notes,omitempty"`
	Cities []row    `json:"cities"`
	// Tables are the hashes of the tables that we wrote: only those may be replaced.
	Tables []string `json:"table_sha256,omitempty"`
}

type row struct {
	City  string `json:"city"`
	State string `json:"state"`
	Cause string `json:"cause,omitempty"` // of a failure, or of having no pack

	Totals        odbl.Counts `json:"totaux,omitzero"`
	GeoJSONBytes  int64       `json:"geojson_bytes,omitempty"`
	GeoJSONSHA256 string      `json:"geojson_sha256,omitempty"`
	Source        odbl.Source `json:"source,omitzero"`
	Warnings      []string    `json:"warnings,omitempty"`

	Recipe          string `json:"recipe,omitempty"` // from the record's folder
	Pack            string `json:"pack,omitempty"`
	PackBytes       int64  `json:"pack_bytes,omitempty"`
	PackSHA256      string `json:"pack_sha256,omitempty"`
	Files           int    `json:"files,omitempty"`
	PlainBytes      int64  `json:"plain_bytes,omitempty"`
	CompressedBytes int64  `json:"compressed_bytes,omitempty"`

	Finished time.Time `json:"finished"`
	Seconds  int       `json:"seconds"`
}

func readRecord(dir string) (record, error) {
	r, err := jsonfile.Read[record](filepath.Join(dir, recordName), recordFormat)
	if errors.Is(err, fs.ErrNotExist) {
		return record{}, nil
	}
	return r, err
}

// WorkDir returns the folder of conversions that goes with dir: dir itself, unless produce wrote it.
func WorkDir(dir string) string {
	if r, err := readRecord(dir); err == nil && r.Work != "" {
		return safefile.Resolve(dir, r.Work)
	}
	return dir
}

func newRow(dir string, c City) row {
	from := c.Conversion
	r := row{
		City: c.Name, State: statePacked, Finished: c.finished.Truncate(time.Second), Seconds: int(c.Elapsed.Round(time.Second).Seconds()),
		Totals: from.Totals, GeoJSONBytes: from.GeoJSON.Bytes, GeoJSONSHA256: from.GeoJSON.SHA256, Source: from.Source, Warnings: from.Cautions(),
	}
	if c.Recipe != nil {
		r.Recipe = safefile.Relative(dir, c.Recipe.Path())
	}
	switch {
	case c.Err != nil:
		r.State, r.Cause = stateFailed, c.Err.Error()
	case c.Skip != "":
		r.State, r.Cause = stateConverted, "not packed: "+c.Skip
	default:
		r.Pack, r.PackBytes, r.PackSHA256, r.Files = filepath.Base(c.Pack.Path), c.Pack.Bytes, c.Pack.SHA256, c.Pack.Files
		r.PlainBytes, r.CompressedBytes = c.Pack.Posed.Plain, c.Pack.Posed.Compressed
	}
	return r
}

// update takes in a night. The cities of earlier lots stay, but not the failures of inputs that gave no city.
func (r *record) update(opts Options, result Result, nightErr error) {
	r.Format, r.Work, r.Notes = recordFormat, safefile.Relative(opts.Dir, opts.Work), nil
	r.Cities = slices.DeleteFunc(r.Cities, func(old row) bool { return old.State == stateFailed && old.GeoJSONSHA256 == "" })
	for _, city := range result.Cities {
		now := newRow(opts.Dir, city)
		place, found := slices.BinarySearchFunc(r.Cities, city.Name, func(old row, name string) int { return winname.Compare(old.City, name) })
		if !found {
			r.Cities = slices.Insert(r.Cities, place, now)
			continue
		}
		if old := r.Cities[place]; city.Pack.Existed && old.PackSHA256 == now.PackSHA256 {
			now.Finished, now.Seconds = old.Finished, old.Seconds
		}
		r.Cities[place] = now
	}
	if errors.Is(nightErr, context.Canceled) {
		r.Notes = append(r.Notes, "the night was interrupted; run it again to do the rest")
	} else if nightErr != nil {
		r.Notes = append(r.Notes, "the night did not finish: "+nightErr.Error())
	}
	if result.Index == nil {
		return
	}
	for _, p := range result.Index.Packs {
		switch p.State {
		case index.ToUpload:
			r.Notes = append(r.Notes, p.City+": to upload: "+p.Zip)
		case index.Failed:
			r.Notes = append(r.Notes, p.City+": left out of the index: "+p.Err.Error())
		}
	}
	r.Notes = append(r.Notes, result.Index.Notes...)
}
