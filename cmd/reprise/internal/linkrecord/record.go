// Package linkrecord keeps, beside an index, what is known of its links: what each Mega key was
// proved for, what the last check of each link found, the entries of withdrawn cities, and the
// hosted index as it was last seen. It uses no network.
package linkrecord

import (
	"context"
	"errors"
	"fmt"
	"io/fs"
	"path/filepath"
	"strings"
	"time"

	installer "github.com/lifeplay-revival/reprise/cmd/reprise/internal/oldindex"
	"github.com/lifeplay-revival/reprise/internal/jsonfile"
	"github.com/lifeplay-revival/reprise/internal/safefile"
)

const (
	format = 1
	// saveEvery bounds the work that a kill loses, and the writing of a long run.
	saveEvery = time.Second
)

// Content is the stored file.
type Content struct {
	Format int                         `json:"format"`
	Keys   map[string]Key              `json:"keys,omitempty"`   // by Mega link
	Checks map[string]map[string]Check `json:"checks,omitempty"` // by the pack's hash, then by link
	// Withdraw are the cities that this folder withdraws, and Withdrawn the entries that were taken out of the index.
	Withdraw  []string `json:"withdraw,omitempty"`
	Withdrawn Index    `json:"withdrawn,omitzero"`
	Hosted    Hosted   `json:"hosted,omitzero"`
}

// Hosted is what publish last saw in the repository.
type Hosted struct {
	Address string            `json:"address"` // of its index
	Index   Index             `json:"index,omitzero"`
	Texts   map[string]string `json:"texts,omitempty"` // git's hash of each licence text, by path
	// Withdrawn are the cities that any folder has withdrawn from it, and WithdrawnHere those that this one has.
	Withdrawn     []string `json:"withdrawn,omitempty"`
	WithdrawnHere []string `json:"withdrawn_here,omitempty"`
	// FromOthers are the hashes of the packs that other folders have published.
	FromOthers []string `json:"from_others,omitempty"`
}

// An Index is an index inside the record. It may be nil.
type Index struct{ *installer.Index }

// MarshalJSON writes it as LPCityMaps.json is written.
func (x Index) MarshalJSON() ([]byte, error) { return x.Encode() }

// UnmarshalJSON undoes MarshalJSON.
func (x *Index) UnmarshalJSON(data []byte) (err error) {
	x.Index, err = installer.ParseIndex(data)
	return err
}

// All returns its entries.
func (x Index) All() []installer.Entry {
	if x.Index == nil {
		return nil
	}
	return x.Entries
}

// A Record is the file, with the changes that are not saved yet. Change it only through Change.
type Record struct {
	Content
	Damage string // says that the file couldn't be read, or is ""

	path    string
	dryRun  bool
	unsaved []func(*Content)
	savedAt time.Time
}

// Path returns that of the record of an index: LPCityMaps.links.json for LPCityMaps.json.
func Path(index string) string { return strings.TrimSuffix(index, filepath.Ext(index)) + ".links.json" }

// Open reads the record of the index at a path. One that is missing or damaged is empty. In a dry run it is never saved.
func Open(index string, dryRun bool) (*Record, error) {
	r := &Record{path: Path(index), dryRun: dryRun, savedAt: time.Now()}
	switch content, err := jsonfile.Read[Content](r.path, format); {
	case err == nil:
		r.Content = content
	case errors.Is(err, jsonfile.ErrNewer):
		return nil, err
	case !errors.Is(err, fs.ErrNotExist):
		r.Damage = fmt.Sprintf("%s is damaged, so its links are unconfirmed again; publish --check confirms them", r.path)
	}
	return r, nil
}

// Change changes the record now, and again as it is on the disk when it is saved.
func (r *Record) Change(change func(*Content)) {
	change(&r.Content)
	r.unsaved = append(r.unsaved, change)
}

// Save writes the changes, and keeps what another run has saved meanwhile. It outlives Ctrl-C.
func (r *Record) Save(ctx context.Context) error {
	if r.dryRun || len(r.unsaved) == 0 {
		return nil
	}
	unlock, err := safefile.LockFile(context.WithoutCancel(ctx), r.path)
	if err != nil {
		return err
	}
	defer unlock()
	if stored, err := jsonfile.Read[Content](r.path, format); err == nil {
		r.Content = stored
		for _, change := range r.unsaved {
			change(&r.Content)
		}
	}
	r.Format = format
	if err := jsonfile.Write(r.path, r.Content); err != nil {
		return safefile.Explain(err)
	}
	r.unsaved, r.savedAt = nil, time.Now()
	return nil
}

// SaveSoon is Save for each step of a long run: it does nothing if the last was just now.
func (r *Record) SaveSoon(ctx context.Context) error {
	if time.Since(r.savedAt) < saveEvery {
		return nil
	}
	return r.Save(ctx)
}

func now() time.Time { return time.Now().Truncate(time.Second) }
