package migrate_test

import (
	"errors"
	"io/fs"
	"strings"
	"testing"

	"github.com/lifeplay-revival/reprise/internal/catalog"
	"github.com/lifeplay-revival/reprise/internal/catalog/gallery"
	"github.com/lifeplay-revival/reprise/internal/migrate"
	"github.com/lifeplay-revival/reprise/internal/publish/forgejo"
	"github.com/lifeplay-revival/reprise/internal/safefile"
	"github.com/lifeplay-revival/reprise/internal/settings"
	"github.com/lifeplay-revival/reprise/internal/testutil/frozen"
	"github.com/lifeplay-revival/reprise/internal/testutil/testkit"
	"github.com/lifeplay-revival/reprise/internal/web"
)

const licenceText = "Data/Licenses/Vinfamy_License.txt"

func repositoryFiles(t *testing.T) map[string]string {
	return testkit.Tree(t, frozen.Release("f627dde").Path(t, "repository", "files"))
}

// takeUp reads a repository that has those files, and that answers some paths with an error.
func takeUp(t *testing.T, files map[string]string, faults map[string]error) (*catalog.Catalog, map[string][]byte, error) {
	address, err := forgejo.ParseAddress(frozen.RepositoryURL)
	testkit.OK(t, err)
	return migrate.Repository(address, func(path string, _ int64) ([]byte, error) {
		content, exists := files[path]
		if !exists {
			return nil, fs.ErrNotExist
		}
		return []byte(content), faults[path]
	})
}

func TestARepositoryIsTakenUpWhole(t *testing.T) {
	files := repositoryFiles(t)
	c, texts, err := takeUp(t, files, nil)
	testkit.OK(t, err)
	hashes := map[string]string{}
	for path, content := range files {
		// The picture of the withdrawn city is no longer in the gallery.
		if strings.HasPrefix(path, "Data/") && !strings.Contains(path, "agen") {
			hashes[path] = safefile.HashBytes([]byte(content))
		}
	}
	same(t, "the files", c.Files, hashes)
	for name, value := range c.Settings {
		if hash, _, isText := strings.Cut(value, " "); isText {
			c.Settings[name] = string(texts[settings.TextPath(hash)][:20])
		}
	}
	same(t, "the settings", c.Settings, map[string]string{
		"city.Graz.licence-text": "Free pack, edited by", "city.Lyon.version": "1.0.4", "city.Lyon.for-game": "2026.11.5",
		"city.Oslo.version": "1.0.3", "city.Oslo.licence-text": "A stand-in for the t", "city.Oslo.inherited-text": "The original map was",
	})
	if len(c.Entries) != 11 || strings.Join(c.Withdraw, ",") != "Agen" {
		t.Errorf("there are %d entries, and %q are withdrawn", len(c.Entries), c.Withdraw)
	}
	for _, e := range c.Entries {
		_, hasTerms := c.TermsOf(e)
		if link := e.Links[0]; !hasTerms || (link.Proof == catalog.ProofHash) == web.IsMega(link.URL) {
			t.Errorf("%s has the terms %q and the link %+v", e.City, e.Terms, link)
		}
	}
}

func TestAReissueOfEveryCityGivesKeysAtTheTop(t *testing.T) {
	files := repositoryFiles(t)
	files[catalog.IndexName] = strings.NewReplacer(`"1.0.0"`, `"1.0.4"`, `"1.0.1"`, `"1.0.4"`, `"1.0.2"`, `"1.0.4"`, `"1.0.3"`, `"1.0.4"`,
		"2026.10.2.2a", "2026.11.5", "2026.12.99", "2027.1.1").Replace(files[catalog.IndexName])
	c, _, err := takeUp(t, files, nil)
	testkit.OK(t, err)
	if s := c.Settings; s["version"] != "1.0.4" || s["for-game"] != "2026.11.5" || s["game-max"] != "2027.1.1" || s["city.Lyon.for-game"] != "" {
		t.Errorf("the settings are %v", s)
	}
}

func TestAPageIsNeverContent(t *testing.T) {
	for _, path := range []string{catalog.IndexName, "withdrawn.json", gallery.FactsFile, licenceText} {
		if _, _, err := takeUp(t, repositoryFiles(t), map[string]error{path: web.ErrPage}); !errors.Is(err, web.ErrPage) {
			t.Errorf("a page in place of %s gives %v", path, err)
		}
	}
}

func TestABadLicenceTextIsLeftOut(t *testing.T) {
	missing, page := repositoryFiles(t), repositoryFiles(t)
	delete(missing, licenceText)
	page[licenceText] = "<!DOCTYPE html><title>Sign in</title>"
	for name, tc := range map[string]struct {
		files map[string]string
		fault error
	}{"missing": {missing, nil}, "a committed page": {page, nil}, "in LFS": {repositoryFiles(t), web.ErrLFSPointer}} {
		c, _, err := takeUp(t, tc.files, map[string]error{licenceText: tc.fault})
		testkit.OK(t, err)
		if c.Files[licenceText] != "" {
			t.Errorf("%s: the text has a hash", name)
		}
	}
}

func TestADamagedGalleryIsRefusedUntilItIsDeleted(t *testing.T) {
	files := repositoryFiles(t)
	files[gallery.FactsFile] = files[gallery.FactsFile][:100]
	_, _, err := takeUp(t, files, nil)
	testkit.Says(t, err, "Data/CityMaps/cities.json can't be read", "undo its last change in the repository", "or delete it there")

	delete(files, gallery.FactsFile)
	c, _, err := takeUp(t, files, nil)
	testkit.OK(t, err)
	if len(c.Entries) != 11 {
		t.Errorf("without the gallery, there are %d entries", len(c.Entries))
	}
}
