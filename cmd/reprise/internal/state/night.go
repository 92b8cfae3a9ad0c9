package state

import (
	"path/filepath"
	"time"

	"github.com/lifeplay-revival/reprise/internal/jsonfile"
	"github.com/lifeplay-revival/reprise/internal/safefile"
	"github.com/lifeplay-revival/reprise/odbl"
)

const nightFormat = 1

// A Night is night.json, which marks a folder of produce: where its work folder is, and its table as last written.
type Night struct {
	Format int      `json:"format"`
	Work   string   `json:"work"` // from the file's folder
	Notes  []string `json:"notes,omitempty"`
	Cities []Row    `json:"cities"`
	// Tables are the hashes of the tables that we wrote: only those may be replaced.
	Tables []string `json:"table_sha256,omitempty"`
	// Memory is a copy of state.json, so that deleting the work folder loses no option.
	Memory *storedMemory `json:"state,omitempty"`
}

// A Row is a city in the table. Its State is Packed, Converted or Failed, and its Status any State.
type Row struct {
	City  string `json:"city"`
	State State  `json:"state"`
	Cause string `json:"cause,omitempty"` // of a failure, or of having no pack

	Totals        odbl.Counts `json:"totaux,omitzero"`
	GeoJSONBytes  int64       `json:"geojson_bytes,omitempty"`
	GeoJSONSHA256 string      `json:"geojson_sha256,omitempty"`
	Source        odbl.Source `json:"source,omitzero"`
	Warnings      []string    `json:"warnings,omitempty"`

	Recipe          string `json:"recipe,omitempty"` // from the file's folder
	Pack            string `json:"pack,omitempty"`
	PackBytes       int64  `json:"pack_bytes,omitempty"`
	PackSHA256      string `json:"pack_sha256,omitempty"`
	Files           int    `json:"files,omitempty"`
	PlainBytes      int64  `json:"plain_bytes,omitempty"`
	CompressedBytes int64  `json:"compressed_bytes,omitempty"`

	Finished time.Time `json:"finished"`
	Seconds  int       `json:"seconds"`

	Published bool   `json:"published,omitempty"`
	Link      string `json:"link,omitempty"`
	Status    State  `json:"status,omitempty"`
}

func readNight(dir string) (Night, error) {
	return jsonfile.Read[Night](filepath.Join(dir, NightName), nightFormat)
}

// WriteNight writes the folder's night.json, with s.Night and all that the folder remembers.
func (s *Store) WriteNight() error {
	s.mu.Lock()
	defer s.mu.Unlock()
	n := s.Night
	n.Format, n.Work, n.Cities = nightFormat, safefile.Relative(s.Dir, s.Work), append([]Row{}, n.Cities...)
	n.Memory = s.memory.stored(s.Work)
	return safefile.Explain(jsonfile.Write(filepath.Join(s.Dir, NightName), n))
}

// Rows returns the cities that have a conversion, a pack or a failure.
func (v *View) Rows() (rows []Row) {
	for _, c := range v.Cities {
		from, made := c.Conversion, c.Pack()
		r := Row{
			City: c.Name, State: Converted, Status: c.State, Finished: c.Finished, Seconds: c.Seconds, Warnings: c.Warnings,
			Totals: from.Totals, GeoJSONBytes: from.GeoJSON.Bytes, GeoJSONSHA256: from.GeoJSON.SHA256, Source: from.Source,
			PackBytes: made.Bytes, PackSHA256: made.SHA256, Files: made.Files, PlainBytes: made.Posed.Plain, CompressedBytes: made.Posed.Compressed,
		}
		switch {
		case c.Failure.Cause != "":
			r.State, r.Cause = Failed, c.Failure.Err().Error()
		case c.Newest != nil && c.Newest.Done:
			r.State = Packed
		case from.Err != nil && made.Path == "":
			continue
		case c.Target.Choice.Skip != "":
			r.Cause = "not packed: " + c.Target.Choice.Skip
		default:
			r.Cause = c.Reasons()
		}
		if made.Path != "" {
			r.Pack = filepath.Base(made.Path)
		}
		if saved := c.Recipe(); saved != nil {
			r.Recipe = safefile.Relative(v.Dir, saved.Path())
		}
		if r.Published = c.InIndex; r.Published {
			r.Link = c.Link()
		}
		rows = append(rows, r)
	}
	return rows
}
