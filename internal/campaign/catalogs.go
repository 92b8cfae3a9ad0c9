package campaign

import (
	"cmp"
	"errors"
	"fmt"
	"io/fs"
	"maps"
	"path/filepath"
	"slices"

	"github.com/lifeplay-revival/reprise/internal/catalog"
	"github.com/lifeplay-revival/reprise/internal/cli/hint"
	"github.com/lifeplay-revival/reprise/internal/publish"
)

// readCatalogs reads the folder's catalog, and the last copy of the repository's.
func (f *Folder) readCatalogs() (err error) {
	if f.migration != nil && f.migration.Catalog != nil {
		f.Catalog, f.Hosted = f.migration.Catalog, f.migration.Hosted
		return nil
	}
	// A copy that is damaged is as good as none, since the repository has the original.
	f.Hosted, _ = catalog.Read(filepath.Join(f.Dir, hostedCopyName))
	f.Catalog, err = readCatalogAndIndex(filepath.Join(f.Dir, catalog.FileName), filepath.Join(f.Dir, catalog.IndexName))
	if err != nil && f.Hosted != nil && !errors.Is(err, errLostLetters) {
		f.note("", causeOf(err)+"; the repository's catalog takes its place")
		f.Catalog, err = new(catalog.Catalog), nil
	}
	return err
}

var errLostLetters = errors.New("it is not in UTF-8")

// readCatalogAndIndex returns a catalog, with any entry that only the index beside it has, as when someone has copied an index there.
func readCatalogAndIndex(catalogPath, indexPath string) (*catalog.Catalog, error) {
	c, err := catalog.Read(catalogPath)
	hasCatalog := !errors.Is(err, fs.ErrNotExist)
	if !hasCatalog {
		c = new(catalog.Catalog)
	} else if err != nil {
		return nil, hint.New(causeOf(err), "restore it from a backup or from the last bundle; or delete it, and give the links again")
	}
	index, err := catalog.Read(indexPath)
	switch {
	case errors.Is(err, fs.ErrNotExist):
		return c, nil
	case err != nil && hasCatalog:
		// The index is derived from the catalog, so it is simply written again.
		return c, nil
	case err != nil:
		return nil, err
	}
	// The index is about to be written again, which would lose those letters for good.
	known := c.ByIdentity()
	for _, e := range index.Entries {
		if err := e.CheckLetters(); err != nil && known[e.Identity()] == nil {
			return nil, fmt.Errorf("%s: %w: %w", indexPath, errLostLetters, err)
		}
	}
	if !hasCatalog {
		return index, nil
	}
	c.Merge(index)
	return c, nil
}

// live returns what players can get: the repository's catalog with what this folder has since
// learnt of its links, or else the folder's own. It leaves out the entries that no game could use.
func (f *Folder) live() *catalog.Catalog {
	live := cmp.Or(f.Hosted, f.Catalog).Clone()
	live.Entries = slices.DeleteFunc(live.Entries, func(e catalog.Entry) bool { return e.CheckValues() != nil })
	own := f.Catalog.ByIdentity()
	for _, e := range live.Entries {
		ours := own[e.Identity()]
		if ours == nil {
			continue
		}
		for i, link := range e.Links {
			// Players aren't given a link that the repository calls dead, even if it works again.
			if later := ours.Link(link.URL); later != nil && later.Since.After(link.Since) && link.Dead == "" {
				e.Links[i] = *later
			}
		}
	}
	return live
}

// merged returns a copy of the repository's catalog with all that only the folder's has.
func (f *Folder) merged() *catalog.Catalog {
	if f.Hosted == nil {
		own := f.Catalog.Clone()
		own.Address = ""
		return own
	}
	merged := f.Hosted.Clone()
	merged.Merge(f.Catalog)
	f.dropReplacements(merged)
	return merged
}

// dropReplacements takes out of c any other pack of a version that the repository has, since that version is final.
func (f *Folder) dropReplacements(c *catalog.Catalog) {
	if f.Hosted == nil {
		return
	}
	hosted, byCity := f.Hosted.ByIdentity(), f.Hosted.ByCity()
	c.Entries = slices.DeleteFunc(c.Entries, func(e catalog.Entry) bool {
		return hosted[e.Identity()] == nil && slices.ContainsFunc(byCity[e.CityKey()], func(final *catalog.Entry) bool {
			return isSameVersion(final.Version, e.Version) && final.CheckValues() == nil
		})
	})
}

// saveCatalog makes c the folder's catalog, and writes it with the index and the files that go with it.
func (f *Folder) saveCatalog(c *catalog.Catalog, files map[string][]byte) error {
	f.Catalog = c
	if !f.writes {
		return nil
	}
	if err := writeFiles(f.Dir, files); err != nil || len(c.Entries) == 0 {
		return err
	}
	return writeCatalogAndIndex(c, filepath.Join(f.Dir, catalog.FileName), filepath.Join(f.Dir, catalog.IndexName))
}

func writeFiles(dir string, files map[string][]byte) error {
	for _, name := range slices.Sorted(maps.Keys(files)) {
		if err := writeChanged(filepath.Join(dir, name), files[name]); err != nil {
			return err
		}
	}
	return nil
}

// writeCatalogAndIndex writes the catalog before the index, which is derived from it.
func writeCatalogAndIndex(c *catalog.Catalog, catalogPath, indexPath string) error {
	files, err := publish.Lists(c)
	if err == nil {
		err = writeChanged(catalogPath, files[catalog.FileName])
	}
	if err == nil {
		err = writeChanged(indexPath, files[catalog.IndexName])
	}
	return err
}
