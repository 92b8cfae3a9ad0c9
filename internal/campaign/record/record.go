// Package record reads and writes city.json, which says what was made for a city, and from what.
package record

import (
	"os"
	"path/filepath"
	"strings"
	"time"

	"github.com/lifeplay-revival/reprise/convert"
	"github.com/lifeplay-revival/reprise/internal/geo"
	"github.com/lifeplay-revival/reprise/internal/jsonfile"
	"github.com/lifeplay-revival/reprise/internal/safefile"
	"github.com/lifeplay-revival/reprise/recipe"
)

const (
	// FolderPrefix and a city's name give the name of its folder, in the work folder.
	FolderPrefix = "MAPDL1-"
	// FileName is the name of the record, in the city's folder.
	FileName = "city.json"

	format = 1
	// maxPacks bounds the record. Published packs are in the catalog too, so none of those is forgotten.
	maxPacks = 8
)

// A City is the content of city.json. The zero City has had nothing made.
type City struct {
	Format int    `json:"format"`
	Name   string `json:"city"`
	// FirstSource is the hash of the first zip that was converted. An earlier pack that states no source counts as made from it.
	FirstSource string `json:"first_source,omitempty"`

	Convert *Convert `json:"convert,omitempty"`
	Cook    *Cook    `json:"cook,omitempty"`
	// Recipes holds the digest of the recipe that reprise wrote, by version. A recipe with another digest was edited.
	Recipes map[string]string `json:"recipes,omitempty"`
	// Packs are in the order in which they were made.
	Packs []Pack `json:"packs,omitempty"`
	// Recook is set from the start of a --recook until its pack is made, so that a plain run goes on with it.
	Recook  bool     `json:"recook,omitempty"`
	Failure *Failure `json:"failure,omitempty"`
	// Changed names the inputs that differed from the pack's when a night last compared them.
	// One that can't be read any more, such as a zip that was moved away, still counts as changed.
	Changed  []string  `json:"changed,omitempty"`
	Location *Location `json:"location,omitempty"`

	// Finished is when a night last worked on the city, and Seconds is how long that took.
	Finished time.Time `json:"finished,omitzero"`
	Seconds  int       `json:"seconds,omitempty"`
}

// Convert is the step that wrote the city's GeoJSON and ODbL.txt.
type Convert struct {
	Inputs Inputs `json:"inputs"`
	// Path is where the source was, from the city's folder.
	Path string `json:"path"`
	convert.Conversion
}

// Cook is the last time that the engine finished cooking the city.
type Cook struct {
	Inputs     Inputs `json:"inputs"`
	Checkpoint string `json:"checkpoint"` // its file's name, which holds the hash of the inputs
	// Engine is the digest of the engine's command. A later change to it gives a warning, and no new cook.
	Engine string `json:"engine,omitempty"`
}

// A Pack is a pack that was made, whether or not its file is still there.
type Pack struct {
	Inputs Inputs `json:"inputs"`
	Zip    string `json:"zip"` // its file's name
	SHA256 string `json:"sha256"`
	Bytes  int64  `json:"bytes"`
	Files  int    `json:"files"`
	// Posed is the size of the files that its recipe poses.
	Posed recipe.Size `json:"posed"`
	// Paragraph is what its credits say of the inherited map, unless that is the built-in text. The next version replaces it.
	Paragraph string   `json:"paragraph,omitempty"`
	Warnings  []string `json:"warnings,omitempty"`
}

// A Failure is why the last try at a step failed.
type Failure struct {
	Step  string `json:"step"`
	Cause string `json:"cause"`
	Next  string `json:"next,omitempty"`
	// Wanted is a digest of all that was wanted then. The failure counts only while the same is wanted.
	// It is empty for a failure of an earlier release, which counts until the next try.
	Wanted string `json:"inputs"`
}

// A Location is where on Earth the map of one source is.
type Location struct {
	Source string `json:"source_sha256"`
	geo.Location
}

// Folders returns the names of the cities' folders in a work folder, which may not exist yet.
func Folders(work string) []string {
	var folders []string
	entries, _ := os.ReadDir(work)
	for _, e := range entries {
		if e.IsDir() && strings.HasPrefix(e.Name(), FolderPrefix) {
			folders = append(folders, e.Name())
		}
	}
	return folders
}

// Read returns the record in a city's folder.
func Read(cityDir string) (City, error) {
	return jsonfile.Read[City](filepath.Join(cityDir, FileName), format)
}

// Write replaces the record in a city's folder, durably.
func (c City) Write(cityDir string) error {
	c.Format, c.Packs = format, c.Packs[max(len(c.Packs)-maxPacks, 0):]
	if err := os.MkdirAll(cityDir, 0o777); err != nil {
		return safefile.Explain(err)
	}
	return safefile.Explain(jsonfile.Write(filepath.Join(cityDir, FileName), c))
}

// LocationOf returns what is known of the map with that source, or the zero Location.
func (c City) LocationOf(source string) geo.Location {
	if c.Location == nil || c.Location.Source != source || c.Location.Check() != nil {
		return geo.Location{}
	}
	return c.Location.Location
}
