package migrate

import (
	"cmp"
	"errors"
	"io/fs"
	"os"
	"path/filepath"
	"slices"

	"github.com/lifeplay-revival/reprise/internal/catalog"
	"github.com/lifeplay-revival/reprise/internal/catalog/gallery"
	"github.com/lifeplay-revival/reprise/internal/cli/hint"
	"github.com/lifeplay-revival/reprise/internal/pack"
	"github.com/lifeplay-revival/reprise/internal/publish/forgejo"
	"github.com/lifeplay-revival/reprise/internal/safefile"
	"github.com/lifeplay-revival/reprise/internal/settings"
)

// migrateCatalogs makes the two catalogs, and writes in the settings what only the index and its record held.
func (m *Migration) migrateCatalogs() error {
	dir := m.opts.Dir
	m.links, _ = readOld[oldLinks](m, filepath.Join(dir, linksName), 1, "its links are unconfirmed, and its withdrawals must be given again unless the repository has them")
	links := m.links
	c := new(catalog.Catalog)
	// A migration that was stopped may have written the catalog already.
	for _, name := range []string{catalog.FileName, catalog.IndexName} {
		switch list, err := catalog.Read(filepath.Join(dir, name)); {
		case err == nil:
			c.Merge(list)
		case !errors.Is(err, fs.ErrNotExist):
			cause, _ := hint.Split(err)
			return hint.New(cause, "restore it from a backup or from the last bundle; or delete it, and give the links again")
		}
	}
	if withdrawn, err := catalog.Parse(links.Withdrawn); err == nil {
		c.Merge(withdrawn)
	}
	m.migrateWithdrawals()
	m.Catalog = m.addFolderFacts(c, m.opts.Settings.Get("", settings.Withdraw))
	if hosted, err := catalog.Parse(links.Hosted.Index); err == nil && links.Hosted.Address != "" {
		hosted.Address = links.Hosted.Address
		m.Hosted = m.addFolderFacts(hosted, links.Hosted.Withdrawn)
	}
	limits := gameMaxByCity(c)
	m.setKey(settings.GameMax, commonValue(limits), limits)
	address, err := catalog.ReadBundleAddress(dir)
	if err != nil || address == "" {
		address = links.Hosted.Address
	}
	if repository, _, ok := forgejo.ParseFileURL(address, catalog.IndexName); ok {
		m.setKey(settings.To, repository.String(), nil)
	}
	return nil
}

// migrateWithdrawals adds the colleagues' withdrawals to the folder's own. It does so even if the settings
// have a list already, because a city that is missing from that list would be offered again.
func (m *Migration) migrateWithdrawals() {
	file, links := m.opts.Settings, m.links
	list := links.Withdraw
	if file.Has("", settings.Withdraw) {
		list = file.Get("", settings.Withdraw)
	}
	for _, city := range links.Hosted.Withdrawn {
		if !catalog.NewWithdrawals(slices.Concat(list, links.Hosted.WithdrawnHere)).HasCity(city) {
			list = append(list, city)
		}
	}
	if len(list) > 0 {
		file.Set("", settings.Withdraw, list...)
	}
}

// addFolderFacts adds to an index what the folder knows of its links, its terms and its files.
func (m *Migration) addFolderFacts(c *catalog.Catalog, withdraw []string) *catalog.Catalog {
	c.SetWithdraw(withdraw)
	for _, e := range c.Entries {
		for i := range e.Links {
			m.links.applyVerdict(&e.Links[i], e)
		}
	}
	folder := os.DirFS(m.opts.Dir)
	// The next night writes again whatever can't be read here.
	data, _ := fs.ReadFile(folder, gallery.FactsFile)
	if cities, err := gallery.Parse(data); err == nil {
		addTerms(c, cities)
	}
	_ = fs.WalkDir(folder, "Data", func(path string, _ fs.DirEntry, _ error) error {
		if !isPublished(c, path) {
			return nil
		}
		if data, err := safefile.ReadSmall(filepath.Join(m.opts.Dir, path), catalog.MaxSize); err == nil {
			c.SetFile(path, safefile.HashBytes(data))
		}
		return nil
	})
	return c
}

// isPublished is false for a file under Data that reprise didn't put there.
func isPublished(c *catalog.Catalog, path string) bool {
	isPicture := func(e catalog.Entry) bool { return path == gallery.Folder+"/"+e.Pack+".png" }
	return path == gallery.FactsFile || slices.Contains(licencePaths(c), path) || slices.ContainsFunc(c.Entries, isPicture)
}

// applyVerdict marks a link as confirmed or dead, as it was last found. The old record spells a proof as catalog.Proof does.
func (old oldLinks) applyVerdict(link *catalog.Link, e catalog.Entry) {
	key, check := old.Keys[link.URL], old.Checks[e.SHA256][link.URL]
	switch {
	case key.Fits != "" && key.Fits == e.SHA256:
		link.Proof, link.Since = catalog.ProofKey, key.Time.UTC()
	case key.Fits != "":
		link.Dead, link.Since = "its key is that of another file, "+key.Zip, key.Time.UTC()
	case check.Verdict == "confirmed":
		link.Proof, link.Since = catalog.Proof(check.By), check.Time.UTC()
	case check.Verdict == "dead":
		link.Dead, link.Since = cmp.Or(check.Cause, "it didn't give the pack"), check.Time.UTC()
	}
}

// gameMaxByCity returns the last game version of each city's newest entry, or "" where that is the default.
func gameMaxByCity(c *catalog.Catalog) map[string]string {
	limits := map[string]string{}
	for _, entries := range c.ByCity() {
		if e := entries[0]; e.City != "" && pack.CheckVersion(e.GameMax) == nil {
			limits[e.City] = unlessDefault(e.GameMax, catalog.DefaultGameMax(e.GameMin))
		}
	}
	return limits
}
