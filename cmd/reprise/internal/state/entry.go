package state

import (
	"cmp"
	"context"
	"os"
	"path/filepath"

	"github.com/lifeplay-revival/reprise/cmd/reprise/internal/hashcache"
	"github.com/lifeplay-revival/reprise/cmd/reprise/internal/index"
	installer "github.com/lifeplay-revival/reprise/cmd/reprise/internal/oldindex"
	"github.com/lifeplay-revival/reprise/cmd/reprise/internal/options"
	"github.com/lifeplay-revival/reprise/cmd/reprise/internal/records"
	"github.com/lifeplay-revival/reprise/internal/lists"
	"github.com/lifeplay-revival/reprise/internal/pack"
)

// EntryPack returns the path of the very zip that a city's entry of the index names, among
// the folder's packs or beside the city's earlier pack, or "" if it is not there.
func (v *View) EntryPack(ctx context.Context, c *City, hashes *hashcache.Cache) string {
	if own := c.Pack(); own.Path != "" && own.SHA256 == c.Entry.SHA256 {
		return own.Path
	}
	paths := []string{filepath.Join(v.Dir, records.PacksFolder, filepath.Base(c.Entry.Zip))}
	if c.external != "" {
		paths = append(paths, c.external, filepath.Join(filepath.Dir(c.external), filepath.Base(c.Entry.Zip)))
	}
	for _, path := range paths {
		if info, err := os.Stat(path); err != nil || info.Size() != c.Entry.Size {
			continue
		}
		if sum, err := hashes.Hash(ctx, path); err == nil && sum == c.Entry.SHA256 {
			return path
		}
	}
	return ""
}

func (v *View) uploads() (uploads []lists.Upload) {
	for _, c := range v.ToUpload() {
		uploads = append(uploads, lists.Upload{City: c.Name, Zip: c.PackName, Size: c.Pack().Bytes, SHA256: c.Pack().SHA256})
	}
	return uploads
}

func (r *reader) findEntry(ctx context.Context, c *City) {
	entry := c.Entry
	c.PackName, c.InIndex = entry.Zip, entry.Check() == nil && c.Standing.Unreachable == ""
	if own := c.Pack(); own.Path != "" {
		c.PackName, c.InIndex = filepath.Base(own.Path), c.InIndex && entry.SHA256 == own.SHA256
		return
	}
	if c.external == "" || pack.CompareVersions(entry.Version, versionOf(c.external)) > 0 {
		return
	}
	c.PackName = filepath.Base(c.external)
	if info, err := os.Stat(c.external); err != nil || info.Size() != entry.Size {
		c.InIndex = false
	} else if c.InIndex {
		sum, _ := r.Hashes.Hash(ctx, c.external) // one that can't be read isn't the entry's
		c.InIndex = sum == entry.SHA256
	}
}

// readIndex gives each city its entry, and adds the cities that only the index tells of.
func (r *reader) readIndex() error {
	if !r.Produced {
		return nil
	}
	x, err := index.List(r.Dir, r.call.Given().IfGiven(options.Withdraw))
	r.listing = x
	entries := map[string]installer.Entry{}
	for _, e := range x.Entries {
		key := pack.IDKey(e.Pack)
		c := cmp.Or(r.byKey[key], r.byKey[pack.CityKey(e.City)])
		if c == nil {
			c = r.add(cmp.Or(e.City, e.Pack))
		} else if c.unnamed && pack.CityKey(e.City) == key {
			c.Name = e.City
		}
		entries[pack.CityKey(c.Name)] = e
	}
	for _, name := range x.Base {
		if r.byKey[pack.CityKey(name)] == nil {
			r.add(name)
		}
	}
	for _, c := range r.cities {
		c.Entry, c.Standing = x.Of(c.Name, entries[pack.CityKey(c.Name)])
	}
	return err
}
