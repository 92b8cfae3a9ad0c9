package recipe

import (
	"context"
	"encoding/json"
	"errors"
	"io/fs"
	"path/filepath"
	"slices"

	"github.com/lifeplay-revival/reprise/internal/jsonfile"
	"github.com/lifeplay-revival/reprise/internal/pack"
	"github.com/lifeplay-revival/reprise/internal/safefile"
)

const (
	recordFormat = 1
	recordPrefix = "made-"
	// Earlier entries stay, since a record is written before the file that it tells of replaces another.
	recordedEntries = 8
)

// A record is made-<version>.json: what the recipe beside it, and its packs, were made from. Newest come last.
type record struct {
	Format int           `json:"format"`
	Builds []buildRecord `json:"recipes,omitempty"`
	Packs  []packRecord  `json:"packs,omitempty"`
	// UnrecordedSource is the source that a recipe from before these records cited, which names its checkpoints.
	UnrecordedSource string `json:"unrecorded_source,omitempty"`

	damage string // the warning for a file that couldn't be read, until it has been given
}

// A buildRecord is a recipe as it was built, and what its steps can't tell.
type buildRecord struct {
	Recipe        string   `json:"recipe_sha256"`
	EngineVersion string   `json:"engine_version,omitempty"`
	Bytes         [2]int64 `json:"bytes,omitzero"`
	// MapSource is an earlier source, which the cooked map of its base may be from.
	MapSource string `json:"map_source_sha256,omitempty"`
}

type packRecord struct {
	Path            string     `json:"path"` // from the record's folder
	SHA256          string     `json:"sha256"`
	Recipe          string     `json:"recipe_sha256"`
	Bytes           int64      `json:"bytes"`
	Files           int        `json:"files"`
	PlainBytes      int64      `json:"plain_bytes"`
	CompressedBytes int64      `json:"compressed_bytes"`
	EngineVersion   string     `json:"engine_version,omitempty"` // as its .uplugin says
	Warnings        []string   `json:"warnings,omitempty"`
	Cook            cookRecord `json:"cook,omitzero"`
}

// A cookRecord is the engine's output in a pack.
type cookRecord struct {
	Checkpoint string            `json:"checkpoint,omitempty"`
	Inputs     string            `json:"inputs_sha256,omitempty"`
	Engine     string            `json:"engine_sha256,omitempty"`
	Files      map[string]string `json:"engine_files,omitempty"` // their hashes, by path from the record's folder
	Edited     []editedFile      `json:"edited,omitempty"`
}

func recordPath(dir, version string) string { return filepath.Join(dir, recordPrefix+version+".json") }

// readRecord fails only for a later format: all that a record holds can be done without.
func readRecord(dir, version string) (record, error) {
	if pack.CheckVersion(version) != nil {
		return record{}, nil //nolint:nilerr // it is among the recipe's own problems
	}
	r, err := jsonfile.Read[record](recordPath(dir, version), recordFormat)
	switch {
	case err == nil || errors.Is(err, jsonfile.ErrNewer):
		return r, err
	case errors.Is(err, fs.ErrNotExist):
		return record{}, nil
	}
	return record{damage: recordPath(dir, version) + " is damaged, and is made again from the recipe and the pack"}, nil
}

// tellDamage warns of a damaged record, once.
func (r *Recipe) tellDamage(made *Pack) {
	made.warn(r.record.damage)
	r.record.damage = ""
}

func (r *Recipe) writeRecord() error {
	r.record.Format = recordFormat
	return jsonfile.Write(recordPath(r.dir(), r.stored.Version), r.record)
}

// digest is the hash of what a recipe does: its layout and the places where files were last seen don't count.
func (r *Recipe) digest() string {
	plain := *r.stored
	plain.Source.Path, plain.Steps = "", slices.Clone(plain.Steps)
	for i := range plain.Steps {
		plain.Steps[i].Hint = ""
	}
	data, _ := json.Marshal(plain) // only strings and numbers
	return safefile.HashBytes(data)
}

// build returns how the recipe with that digest was built. For an edited one it returns false, and the last build.
func (r record) build(digest string) (last buildRecord, unedited bool) {
	for _, b := range slices.Backward(r.Builds) {
		if b.Recipe == digest {
			return b, true
		}
	}
	if len(r.Builds) > 0 {
		last = r.Builds[len(r.Builds)-1]
	}
	return last, false
}

func (r *record) addBuild(b buildRecord) { r.Builds = append(newest(r.Builds), b) }

func newest[T buildRecord | packRecord](entries []T) []T {
	return entries[max(len(entries)+1-recordedEntries, 0):]
}

// describePack completes the entry of a pack.
func (r *Recipe) describePack(made Pack, entry packRecord) packRecord {
	entry.Path, entry.SHA256, entry.Recipe = safefile.Relative(r.dir(), made.Path), made.SHA256, r.digest()
	entry.Bytes, entry.Files, entry.Warnings = made.Bytes, made.Files, made.Warnings()
	entry.PlainBytes, entry.CompressedBytes = made.Posed.Plain, made.Posed.Compressed
	return entry
}

// recordPack adds a pack to the record. Beside a recipe that may not be written to there is
// none, and the pack is later judged by its content.
func (r *Recipe) recordPack(entry packRecord) error {
	r.record.Packs = append(newest(r.record.Packs), entry)
	if err := r.writeRecord(); !safefile.IsReadOnly(err) {
		return err
	}
	return nil
}

// lastPack returns the newest entry that matches.
func (r record) lastPack(matches func(packRecord) bool) (packRecord, bool) {
	for _, entry := range slices.Backward(r.Packs) {
		if matches(entry) {
			return entry, true
		}
	}
	return packRecord{}, false
}

// A hashFunc is the Hash of some options, which may be nil.
type hashFunc func(ctx context.Context, paths ...string) (string, error)

func (hash hashFunc) of(ctx context.Context, path string) (string, error) {
	if hash != nil {
		return hash(ctx, path)
	}
	sum, _, err := safefile.Hash(ctx, path)
	return sum, err
}
