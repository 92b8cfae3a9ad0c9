package publish

import (
	"context"
	"fmt"
	"maps"
	"os"
	"path"
	"path/filepath"
	"slices"
	"strings"

	"github.com/lifeplay-revival/reprise/internal/catalog"
	"github.com/lifeplay-revival/reprise/internal/cli/hint"
	"github.com/lifeplay-revival/reprise/internal/names"
	"github.com/lifeplay-revival/reprise/internal/safefile"
	"github.com/lifeplay-revival/reprise/odbl"
)

const licenceFolder = "Data/Licenses"

// Data is the files that players get beside a catalog: the licence texts and the gallery.
// Each is held to the hash that the catalog has for it.
type Data struct {
	Catalog *catalog.Catalog
	Dir     string // the folder of the catalog, which may have copies
	// Repository, if set, has the files that Dir lacks.
	Repository *Repository
	// New holds the files that were added or changed, by path.
	New map[string][]byte
}

// isDataPath reports whether a path is a safe one below Data. A colleague's catalog chooses these paths.
func isDataPath(name string) bool {
	return strings.HasPrefix(name, "Data/") && !slices.ContainsFunc(strings.Split(name, "/"), func(element string) bool { return names.CheckFile(element) != nil })
}

// Put adds a file, and records its hash in the catalog.
func (d *Data) Put(name string, content []byte) {
	if d.New == nil {
		d.New = map[string][]byte{}
	}
	d.New[name] = content
	d.Catalog.SetFile(name, safefile.HashBytes(content))
}

// local returns a file if it is new or Dir has a right copy, and otherwise nil.
func (d *Data) local(name string) []byte {
	if content, isNew := d.New[name]; isNew || !isDataPath(name) {
		return content
	}
	content, err := safefile.ReadSmall(filepath.Join(d.Dir, name), maxFileSize)
	if err != nil || safefile.HashBytes(content) != d.Catalog.Files[name] {
		return nil
	}
	return content
}

// Read returns a file that the catalog names.
func (d *Data) Read(ctx context.Context, name string) ([]byte, error) {
	if content := d.local(name); content != nil {
		return content, nil
	}
	if d.Repository == nil {
		return nil, hint.Wrap(fmt.Errorf("%s is missing, or is not the file that the catalog names", filepath.Join(d.Dir, name)), "run produce, or publish once the repository answers")
	}
	return d.Repository.Fetch(ctx, name, d.Catalog.Files[name])
}

// AtHand returns every file of the catalog that is new or that Dir has, so that a commit can also repair a damaged one.
func (d *Data) AtHand() map[string][]byte {
	files := map[string][]byte{}
	for name := range d.Catalog.Files {
		if content := d.local(name); content != nil {
			files[name] = content
		}
	}
	return files
}

// ReadLicences returns the licence texts that a folder has for a catalog, by their paths beside the catalog.
// The folder must have those that reprise's own entries name.
func ReadLicences(dir string, c *catalog.Catalog) (map[string][]byte, error) {
	entries, err := os.ReadDir(dir)
	if err != nil {
		return nil, hint.Wrap(err, "set licences to the game's Content/"+licenceFolder)
	}
	required := map[string]bool{}
	for _, name := range licencePaths(c) {
		required[name] = false
	}
	for _, l := range odbl.IndexLicences(true) {
		if own, defined := c.Licences[l.Key]; !defined || own.File == l.File {
			required[l.File] = true
		}
	}
	texts := map[string][]byte{}
	for _, name := range slices.Sorted(maps.Keys(required)) {
		i := slices.IndexFunc(entries, func(e os.DirEntry) bool { return strings.EqualFold(e.Name(), path.Base(name)) })
		switch {
		case i >= 0 && isDataPath(name):
			texts[name], err = safefile.ReadSmall(filepath.Join(dir, entries[i].Name()), maxFileSize)
		case required[name]:
			err = hint.Wrap(fmt.Errorf("%s has no %s, which players must be able to read", dir, path.Base(name)), "set licences to the game's Content/"+licenceFolder)
		}
		if err != nil {
			return nil, err
		}
	}
	return texts, nil
}

// licencePaths returns the paths of the texts of the licences that the entries have.
func licencePaths(c *catalog.Catalog) []string {
	paths := map[string]bool{}
	for _, e := range c.Entries {
		for _, key := range e.Licences {
			if l, _ := c.Licence(key); l.File != "" {
				paths[path.Clean(strings.ReplaceAll(l.File, `\`, "/"))] = true
			}
		}
	}
	return slices.Sorted(maps.Keys(paths))
}

// AddLicences adds the text of each licence that an entry has. It takes it from given, or else keeps the
// published one, or else takes the copy in Dir. The error names a text that it found nowhere.
func (d *Data) AddLicences(given map[string][]byte) error {
	var missing error
	for _, name := range licencePaths(d.Catalog) {
		content, isGiven := given[name]
		if !isDataPath(name) {
			return hint.Wrap(fmt.Errorf("a licence of the catalog names the text %q, which is outside Data", name), "give it a path such as "+licenceFolder+"/Text.txt")
		}
		if !isGiven && d.Catalog.Files[name] != "" && d.Catalog.Address != "" {
			continue
		}
		if !isGiven {
			var err error
			content, err = safefile.ReadSmall(filepath.Join(d.Dir, name), maxFileSize)
			if err != nil {
				missing = hint.Wrap(fmt.Errorf("players must be able to read the licence text %s, and it is not there", filepath.Join(d.Dir, name)), "set licences to the game's Content/"+licenceFolder)
				continue
			}
		}
		d.Put(name, content)
	}
	return missing
}
