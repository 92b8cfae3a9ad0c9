package migrate

import (
	"errors"
	"fmt"
	"io/fs"
	"maps"
	"path"
	"slices"
	"strings"

	"github.com/lifeplay-revival/reprise/internal/catalog"
	"github.com/lifeplay-revival/reprise/internal/catalog/gallery"
	"github.com/lifeplay-revival/reprise/internal/cli/hint"
	"github.com/lifeplay-revival/reprise/internal/jsonfile"
	"github.com/lifeplay-revival/reprise/internal/publish/forgejo"
	"github.com/lifeplay-revival/reprise/internal/safefile"
	"github.com/lifeplay-revival/reprise/internal/web"
)

const withdrawnName = "withdrawn.json"

// A readFunc returns a file of a repository, or an error that matches fs.ErrNotExist.
type readFunc = func(path string, limit int64) ([]byte, error)

// Repository returns the catalog of the repository at address, which has an LPCityMaps.json and no catalog.json.
// The catalog's Settings are inferred from its entries. Texts holds the files that those settings name, by settings.TextPath.
func Repository(address forgejo.Address, read readFunc) (c *catalog.Catalog, texts map[string][]byte, err error) {
	data, err := read(catalog.IndexName, catalog.MaxSize)
	if err != nil {
		return nil, nil, err
	}
	c, err = catalog.Parse(data)
	if err != nil {
		return nil, nil, unreadable(catalog.IndexName, err, undoChange)
	}
	for _, add := range []func(*catalog.Catalog, readFunc) error{addWithdrawn, addGallery, addLicenceTexts} {
		if err := add(c, read); err != nil {
			return nil, nil, err
		}
	}
	for _, e := range c.Entries {
		// f627dde read each upload back before the index named it.
		tag := forgejo.Pack{ID: e.Pack, Version: e.Version, SHA256: e.SHA256}.Tag()
		if link := e.Link(address.AssetURL(tag, e.Zip)); link != nil {
			link.Proof = catalog.ProofHash
		}
	}
	c.Settings, texts = sharedSettings(c)
	return c, texts, nil
}

const undoChange = "undo its last change in the repository, or use a newer reprise"

// unreadable replaces the next step of a parser's error, which is meant for a file on the disk.
func unreadable(name string, err error, next string) error {
	cause, _ := hint.Split(err)
	return hint.Wrap(fmt.Errorf("its %s can't be read, and is left as it is: %s", name, cause), next)
}

func addWithdrawn(c *catalog.Catalog, read readFunc) error {
	data, err := read(withdrawnName, catalog.MaxSize)
	if errors.Is(err, fs.ErrNotExist) {
		return nil
	} else if err != nil {
		return err
	}
	withdrawn, err := jsonfile.Decode[struct{ Cities []string }](data, 1)
	if err != nil {
		return unreadable(withdrawnName, err, undoChange)
	}
	c.SetWithdraw(withdrawn.Cities)
	return nil
}

// addGallery takes the pictures' hashes from cities.json, so that no picture is downloaded.
// A damaged cities.json is an error, because only it tells which licence each pack has.
func addGallery(c *catalog.Catalog, read readFunc) error {
	data, err := read(gallery.FactsFile, gallery.MaxFactsSize)
	if errors.Is(err, fs.ErrNotExist) {
		return nil
	} else if err != nil {
		return err
	}
	cities, err := gallery.Parse(data)
	if err != nil {
		return unreadable(gallery.FactsFile, err,
			"undo its last change in the repository; or delete it there, and then publish from the folder that made the packs, which knows their licence-text")
	}
	c.SetFile(gallery.FactsFile, safefile.HashBytes(data))
	for _, city := range cities {
		if city.Picture.File != "" {
			c.SetFile(gallery.Folder+"/"+city.Picture.File, city.Picture.SHA256)
		}
	}
	addTerms(c, cities)
	return nil
}

func addTerms(c *catalog.Catalog, cities gallery.Gallery) {
	for i, e := range c.Entries {
		if terms, known := cities[e.Pack].TermsOf(e.SHA256); known {
			c.Entries[i].Terms = c.AddTerms(terms)
		}
	}
}

// addLicenceTexts leaves out a text that the repository lacks or holds in a wrong form. The next publish then puts it right.
func addLicenceTexts(c *catalog.Catalog, read readFunc) error {
	for _, name := range licencePaths(c) {
		data, err := read(name, catalog.MaxSize)
		switch {
		case errors.Is(err, fs.ErrNotExist) || errors.Is(err, web.ErrLFSPointer) || errors.Is(err, web.ErrTooLarge):
		case err != nil:
			return err
		case len(data) > 0 && !web.IsPage(nil, data):
			// f627dde could commit a web page that it had been sent in place of the text.
			c.SetFile(name, safefile.HashBytes(data))
		}
	}
	return nil
}

func licencePaths(c *catalog.Catalog) []string {
	paths := map[string]bool{}
	for _, l := range c.Licences {
		if name := path.Clean(strings.ReplaceAll(l.File, `\`, "/")); strings.HasPrefix(name, "Data/") {
			paths[name] = true
		}
	}
	return slices.Sorted(maps.Keys(paths))
}
