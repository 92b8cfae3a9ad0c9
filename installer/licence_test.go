package installer_test

import (
	"cmp"
	"fmt"
	"net/http"
	"os"
	"slices"
	"strings"
	"testing"

	"github.com/lifeplay-revival/reprise/fixtures"
	"github.com/lifeplay-revival/reprise/installer"
	"github.com/lifeplay-revival/reprise/internal/catalog"
	"github.com/lifeplay-revival/reprise/internal/catalog/gallery"
	"github.com/lifeplay-revival/reprise/internal/testutil/testhost"
	"github.com/lifeplay-revival/reprise/internal/testutil/testkit"
	"github.com/lifeplay-revival/reprise/odbl"
)

func licencesOfOslo(t *testing.T, in *installer.Installer) []installer.Terms {
	return slices.DeleteFunc(in.Terms(t.Context(), city(t, in, "Oslo")), func(terms installer.Terms) bool { return terms.OfPack })
}

func TestALicenceIsFetchedWhenNeededAndHeldToItsHash(t *testing.T) {
	host := testhost.New(t, t.TempDir())
	host.Bundle("game")
	for i := range 200 {
		host.Catalog.Licences[fmt.Sprint(i)] = catalog.Licence{File: fmt.Sprintf("Data/Licenses/%d.txt", i)}
	}
	host.Add(fixtures.PackOptions{City: "Oslo"})
	in := open(t, asPlayer(host))
	in.AskHosts(t.Context())
	if slices.ContainsFunc(host.Requests(), func(r testhost.Request) bool { return strings.Contains(r.Path, "Licenses") }) {
		t.Errorf("a text was fetched with the list: %v", host.Requests())
	}
	otherText := func(w http.ResponseWriter, _ *http.Request) { fmt.Fprint(w, "All rights reserved.") }
	for _, step := range []struct {
		handler http.HandlerFunc
		want    string
	}{
		{botWall, "Licence text not found"}, {otherText, "Licence text not found"},
		{nil, testhost.LicenceText}, {botWall, testhost.LicenceText},
	} {
		host.Serve(step.handler)
		testkit.Has(t, licencesOfOslo(t, in)[0].Text, step.want)
	}
}

func TestWithoutAHashAPageIsStillNoLicence(t *testing.T) {
	host := testhost.New(t, t.TempDir())
	host.Add(fixtures.PackOptions{City: "Oslo"})
	opts := host.Options()
	opts.Index = host.Server.URL + "/" + catalog.IndexName
	in := open(t, opts)
	host.Serve(botWall)
	testkit.Has(t, licencesOfOslo(t, in)[0].Text, "Licence text not found")
}

func TestTheTextsTogetherHaveALimit(t *testing.T) {
	host := testhost.New(t, t.TempDir())
	host.Write("long.txt", strings.Repeat("x", 1<<20))
	host.Add(fixtures.PackOptions{City: "Oslo"}, func(e *catalog.Entry) {
		for i := range 50 {
			host.Catalog.Licences[fmt.Sprint(i)] = catalog.Licence{File: "long.txt"}
			e.Licences = append(e.Licences, fmt.Sprint(i))
		}
	})
	texts := licencesOfOslo(t, open(t, host.Options()))
	testkit.Has(t, texts[len(texts)-1].Text, "over the limit of 8 MiB")
}

func TestLicenceFiles(t *testing.T) {
	host := testhost.New(t, t.TempDir())
	host.Write("game/LifePlay/Content/both.txt", "\xff\xfeg\x00\xe9\x00")
	host.Write("both.txt", "beside the list")
	host.Write("game/LifePlay/secret.txt", "secret")
	_ = os.Symlink(host.Path("game/LifePlay/secret.txt"), host.Path("game/LifePlay/Content/link.txt"))
	want := map[string]string{`Data\Licenses\osm.txt`: testhost.LicenceText, "./both.txt": "gé"}
	for _, file := range []string{"missing.txt", "../secret.txt", "link.txt", host.Path("both.txt"), "/both.txt", "Data"} {
		want[file] = "Licence text not found: " + file
	}
	host.Add(fixtures.PackOptions{City: "Oslo"}, func(e *catalog.Entry) {
		e.Licences = []string{"undefined", "OSM"}
		for file := range want {
			host.Catalog.Licences[file], e.Licences = catalog.Licence{File: file}, append(e.Licences, file)
		}
	})
	want["undefined (a licence that the list of cities doesn't define)"] = "Licence text not found: undefined"
	want[testhost.LicenceTitle] = testhost.LicenceText
	online := host.Options()
	online.Index = host.Server.URL + "/" + catalog.FileName
	for _, opts := range []installer.Options{host.Options(), online} {
		texts := licencesOfOslo(t, open(t, opts))
		for _, l := range texts {
			if l.Text != want[l.Title] || l.Found == strings.Contains(l.Text, "not found") || len(texts) != len(want) {
				t.Errorf("%s: %+v", opts.Index, l)
			}
		}
	}
}

func TestThePacksOwnTerms(t *testing.T) {
	host := testhost.New(t, t.TempDir())
	facts := gallery.Gallery{}
	for _, c := range []struct{ city, inPack, inCatalog, inGallery, otherHash, title, warning string }{
		{city: "Listed", inPack: "No sale.\r\n", inCatalog: "No sale.", otherHash: "00", title: "The map's own terms"},
		{city: "Known", inPack: "No sale.\r\n", inGallery: "No sale.", title: "The map's own terms"},
		{city: "None", title: testhost.LicenceTitle},
		{city: "Usual", inPack: odbl.PackLicence, inGallery: "Older terms.", otherHash: "00", title: "The usual terms"},
		{city: "Unusual", inPack: "Other terms.", otherHash: "00", title: "The usual terms", warning: "not those that were shown"},
	} {
		pack := fixtures.PackOptions{City: c.city}
		if c.inPack != "" {
			pack.Extra = map[string]string{"LifePlay/Content/Modules/lpm_city_" + strings.ToLower(c.city) + "/LICENCE.txt": c.inPack}
		}
		e := host.Add(pack, func(e *catalog.Entry) {
			if c.inCatalog != "" {
				e.Terms = host.Catalog.AddTerms(c.inCatalog)
			}
		})
		facts[e.Pack] = gallery.City{PackSHA256: cmp.Or(c.otherHash, e.SHA256), Terms: c.inGallery}
		host.Describe(facts)
		in := open(t, host.Options())
		first := in.Terms(t.Context(), city(t, in, c.city))[0]
		if !strings.HasPrefix(first.Title, c.title) || first.OfPack && c.warning == "" && first.Text != strings.TrimSpace(c.inPack) {
			t.Errorf("%s: %+v", c.city, first)
		}
		result, err := in.Install(t.Context(), city(t, in, c.city), installer.GetOptions{})
		if warnings := warningsOf(result.Warnings); err != nil || !strings.Contains(warnings, c.warning) || c.warning == "" && warnings != "" {
			t.Errorf("%s: %+v, %v", c.city, result, err)
		}
	}
	host.Write(gallery.FactsFile, "{")
	in := open(t, host.Options())
	testkit.Has(t, warningsOf(in.Warnings()), gallery.FactsFile, "not a file of city facts")
	testkit.Has(t, in.Terms(t.Context(), city(t, in, "Known"))[0].Title, "The usual terms")
}
