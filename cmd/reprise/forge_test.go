package main

import (
	"fmt"
	"io"
	"net/http"
	"slices"
	"strings"
	"testing"

	"github.com/lifeplay-revival/reprise/cmd/reprise/internal/forgejo"
	"github.com/lifeplay-revival/reprise/cmd/reprise/internal/index"
	installer "github.com/lifeplay-revival/reprise/cmd/reprise/internal/oldindex"
	"github.com/lifeplay-revival/reprise/internal/catalog/gallery"
	"github.com/lifeplay-revival/reprise/internal/safefile"
	"github.com/lifeplay-revival/reprise/internal/testutil/testforge"
	"github.com/lifeplay-revival/reprise/internal/testutil/testkit"
)

// A repository is one of a forge, as a test looks at it from outside.
type repository struct {
	*testing.T
	forge    *testforge.Forge
	url, api string
}

func newRepository(t *testing.T, forge *testforge.Forge, name string) repository {
	url, err := forge.NewRepository(name)
	testkit.OK(t, err)
	t.Cleanup(func() { forge.SetHook(nil) })
	return repository{t, forge, url, "/repos/" + testforge.Owner + "/" + name}
}

// newPublisher returns a maintainer who has the forge's token.
func (r repository) newPublisher(cities ...string) world {
	w := newMaintainer(r.T, cities...)
	w.env = []string{"SSL_CERT_FILE=" + r.forge.CertFile, forgejo.TokenVariable + "=" + r.forge.Token}
	return w
}

// newMaintainer returns a folder with a 1.0.1 base for each city, and the licence texts.
func newMaintainer(t *testing.T, cities ...string) world {
	bases := map[string]string{}
	for _, city := range cities {
		bases[city] = "1.0.1"
	}
	w := newWorld(t, bases)
	w.write("texts/OpenStreetMap_Geodata_License.txt", "ODbL\r\n")
	w.write("texts/Vinfamy_License.txt", "Inherited\r\n")
	return w
}

func (w world) produce(code int, more ...string) string {
	w.Helper()
	return w.run(code, append([]string{"produce", "maps", "-o", "night", "--packs", "old", "--licences", "texts"}, more...)...)
}

func (r repository) publishArgs(more ...string) []string {
	return append([]string{"publish", "night", "--to", r.url}, more...)
}

// download reads an address as a player would. It returns nil if there is no such file.
func (r repository) download(url string) []byte {
	r.Helper()
	resp, err := r.forge.Client.Get(url)
	testkit.OK(r, err)
	defer resp.Body.Close()
	data, err := io.ReadAll(resp.Body)
	testkit.OK(r, err)
	if resp.StatusCode != http.StatusOK {
		return nil
	}
	return data
}

func (r repository) file(path string) []byte { return r.download(r.url + "/raw/branch/main/" + path) }

// offers checks that the hosted index has just these cities, and that each file that it names is there.
func (r repository) offers(cities ...string) {
	r.Helper()
	x := &installer.Index{}
	if data := r.file(installer.IndexName); data != nil {
		var err error
		x, err = installer.ParseIndex(data)
		testkit.OK(r, err)
	}
	var got []string
	for _, e := range x.Entries {
		got = append(got, e.City)
		for _, link := range e.URLs {
			if safefile.HashBytes(r.download(link)) != e.SHA256 {
				r.Errorf("%s is not the pack of %s", link, e.City)
			}
		}
		if len(index.Links(e)) == 0 {
			r.Errorf("%s has no link", e.City)
		}
	}
	for _, licence := range x.Licences {
		if r.file(licence.File) == nil {
			r.Errorf("%s is missing", licence.File)
		}
	}
	if !slices.Equal(got, cities) {
		r.Errorf("the hosted index has %v, want %v", got, cities)
	}
}

// pictures checks that the hosted gallery has a picture of each of these cities, and no other.
func (r repository) pictures(cities ...string) {
	r.Helper()
	facts, err := gallery.Parse(r.file(gallery.FactsFile))
	testkit.OK(r, err)
	for _, city := range cities {
		picture := facts["lpm_city_"+strings.ToLower(city)].Picture
		if safefile.HashBytes(r.file(gallery.Folder+"/"+picture.File)) != picture.SHA256 {
			r.Errorf("there is no picture of %s", city)
		}
	}
	if len(facts) != len(cities) {
		r.Errorf("the hosted gallery has %d cities, want %v", len(facts), cities)
	}
}

func (r repository) releases() (all []forgejo.Release) {
	r.Helper()
	for page := 1; ; page++ {
		var some []forgejo.Release
		testkit.OK(r, r.forge.API(http.MethodGet, fmt.Sprint(r.api, "/releases?limit=50&page=", page), "", &some))
		if len(some) == 0 {
			return all
		}
		all = append(all, some...)
	}
}

func (r repository) hasAssets(want int) {
	r.Helper()
	got := 0
	for _, release := range r.releases() {
		got += len(release.Assets)
	}
	if got != want {
		r.Errorf("the releases have %d files, want %d", got, want)
	}
}

func (r repository) commits() int {
	var commits []struct{}
	testkit.OK(r, r.forge.API(http.MethodGet, r.api+"/commits?stat=false&verification=false&files=false", "", &commits))
	return len(commits)
}

// deleteAsset deletes an entry's file, and returns its release.
func (r repository) deleteAsset(e installer.Entry) (release forgejo.Release) {
	r.Helper()
	testkit.OK(r, r.forge.API(http.MethodGet, r.api+"/releases/tags/"+index.ReleaseTag(e), "", &release))
	testkit.OK(r, r.forge.API(http.MethodDelete, fmt.Sprint(r.api, "/releases/", release.ID, "/assets/", release.Assets[0].ID), "", nil))
	return release
}

func isUpload(r *http.Request) bool {
	return r.Method == http.MethodPost && strings.HasSuffix(r.URL.Path, "/assets")
}

func isCommit(r *http.Request) bool {
	return r.Method == http.MethodPost && strings.HasSuffix(r.URL.Path, "/contents")
}
