package records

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

// A Row is a city in the table. Its State is packed, converted or failed, and its Status any state.
type Row struct {
	City  string `json:"city"`
	State string `json:"state"`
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
	Status    string `json:"status,omitempty"`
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
	n.Memory = s.Memory.stored(s.Work)
	return safefile.Explain(jsonfile.Write(filepath.Join(s.Dir, NightName), n))
}
