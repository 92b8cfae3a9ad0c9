package installer_test

import (
	"cmp"
	"fmt"
	"slices"
	"strings"
	"testing"

	"github.com/lifeplay-revival/reprise/fixtures"
	"github.com/lifeplay-revival/reprise/installer"
	"github.com/lifeplay-revival/reprise/internal/catalog/gallery"
	"github.com/lifeplay-revival/reprise/internal/safefile"
	"github.com/lifeplay-revival/reprise/internal/testutil/testenv"
	"github.com/lifeplay-revival/reprise/internal/testutil/testhost"
	"github.com/lifeplay-revival/reprise/internal/testutil/testkit"
	"github.com/lifeplay-revival/reprise/odbl"
)

func TestEachCityGetsItsNewestEntryOfAllIndexes(t *testing.T) {
	host := testhost.New(t, t.TempDir())
	copyIndexTo := func(dir string) string {
		return testkit.Write(t, host.Path(dir, installer.IndexName), testkit.Read(t, host.Path(installer.IndexName)))
	}
	host.Add(fixtures.PackOptions{City: "HongKong"})
	host.Add(fixtures.PackOptions{City: "Rome", Version: "1.0.3"})
	host.Add(fixtures.PackOptions{City: "Oslo"}, testhost.PageOnly)
	games := copyIndexTo("game/LifePlay/Content/Data")
	host.Index.Entries = host.Index.Entries[2:]
	host.Index.Entries[0].Page = "https://newer.test/"
	host.Add(fixtures.PackOptions{City: "Hong Kong", ID: "lpm_city_hongkong", Version: "1.0.2"})
	host.Add(fixtures.PackOptions{City: "Rome", Version: "1.0.2"})
	players := copyIndexTo("game")

	opts := host.Options()
	opts.Index, opts.ExtraIndex = "", host.Path("gone.json")
	in := open(t, opts)
	var got []string
	for _, c := range in.Cities()[1:] {
		got = append(got, c.Name+" "+c.Version+" "+c.Page)
	}
	if want := []string{"Hong Kong 1.0.2 ", "Oslo 1.0.1 https://newer.test/", "Rome 1.0.3 "}; !slices.Equal(got, want) {
		t.Errorf("got %q", got)
	}
	if !slices.Equal(in.IndexPaths(), []string{players, games}) {
		t.Errorf("read %q", in.IndexPaths())
	}
	testkit.Has(t, strings.Join(in.Warnings(), ""), "passed over", "gone.json")
}

func TestNamesAsPeopleTypeThem(t *testing.T) {
	host := testhost.New(t, t.TempDir())
	host.Add(fixtures.PackOptions{City: "HongKong"})
	host.Add(fixtures.PackOptions{City: "Łódź", ID: "lpm_city_lodz"})
	in := open(t, host.Options())
	for typed, want := range map[string]string{"Hong Kong": "HongKong", "hong-kong": "HongKong", "lodz": "Łódź", "central london": "CentralLondon"} {
		if got := city(t, in, typed).Name; got != want {
			t.Errorf("%s found %s", typed, got)
		}
	}
	_, err := in.City("Honk Kong")
	testkit.Says(t, err, "did you mean HongKong?")
}

func TestACityListedBeforeAChangeIsNotTakenAtItsWord(t *testing.T) {
	host := testhost.New(t, t.TempDir())
	for _, version := range []string{"1.0.1", "1.0.2"} {
		host.Add(fixtures.PackOptions{City: "Oslo", Version: version})
		_, err := install(t, host.Options(), "Oslo")
		testkit.OK(t, err)
	}
	in := open(t, host.Options())
	stale := city(t, in, "Oslo")
	_, err := in.Rollback(t.Context(), stale)
	testkit.OK(t, err)
	if result, err := in.Verify(t.Context(), stale); err != nil || !strings.HasPrefix(result.Message, "Oslo 1.0.1 is intact") {
		t.Errorf("%+v, %v", result, err)
	}
	if result, err := in.Install(t.Context(), stale, installer.GetOptions{}); err != nil || !result.Changed {
		t.Errorf("%+v, %v", result, err)
	}
}

func TestThePacksOwnTerms(t *testing.T) {
	host := testhost.New(t, t.TempDir())
	facts := gallery.Gallery{}
	for _, c := range []struct{ city, inPack, inGallery, otherHash, title, warning string }{
		{city: "Known", inPack: "No sale.\r\n", inGallery: "No sale.", title: "The pack's own terms"},
		{city: "None", title: testhost.LicenceTitle},
		{city: "Usual", inPack: odbl.PackLicence, inGallery: "Older terms.", otherHash: "00", title: "The usual terms"},
		{city: "Unusual", inPack: "Other terms.", otherHash: "00", title: "The usual terms", warning: "not those that were shown"},
	} {
		pack := fixtures.PackOptions{City: c.city}
		if c.inPack != "" {
			pack.Extra = map[string]string{"LifePlay/Content/Modules/lpm_city_" + strings.ToLower(c.city) + "/LICENCE.txt": c.inPack}
		}
		e := host.Add(pack)
		facts[e.Pack] = gallery.City{Country: "Peru", PackSHA256: cmp.Or(c.otherHash, e.SHA256), Terms: c.inGallery}
		host.Describe(facts)
		online := host.Options()
		online.Index = host.Server.URL + "/" + installer.IndexName
		in := open(t, online)
		if first := in.Terms(t.Context(), city(t, in, c.city))[0]; !strings.HasPrefix(first.Title, c.title) || first.OfPack && c.warning == "" && first.Text != strings.TrimSpace(c.inPack) {
			t.Errorf("%s: %+v", c.city, first)
		}
		result, err := in.Install(t.Context(), city(t, in, c.city), installer.GetOptions{})
		if err != nil || !strings.Contains(result.Warning, c.warning) || c.warning == "" && result.Warning != "" {
			t.Errorf("%s: %+v, %v", c.city, result, err)
		}
		all, err := in.Facts(t.Context())
		if _, errPicture := in.Picture(t.Context(), e.Pack); err != nil || errPicture != nil || all[e.Pack] != (installer.Facts{Country: "Peru", HasPicture: true}) {
			t.Errorf("%s: %+v, %v, %v", c.city, all, err, errPicture)
		}
	}
	host.Write(gallery.FactsFile, "{")
	in := open(t, host.Options())
	_, err := in.Facts(t.Context())
	testkit.Says(t, err, gallery.FactsFile, "not a file of city facts")
	testkit.Has(t, in.Terms(t.Context(), city(t, in, "Known"))[0].Title, "The usual terms")
}

func TestAPackWithoutEngineVersionIsInstalledWithAWarning(t *testing.T) {
	host := testhost.New(t, t.TempDir())
	host.Add(fixtures.PackOptions{City: "Oslo"}, func(e *installer.Entry) {
		data := testkit.Read(t, testenv.Shared(t, "faults", e.Zip))
		host.Write("packs/"+e.Zip, data)
		e.SHA256, e.Size = safefile.HashBytes([]byte(data)), int64(len(data))
	})
	result, err := install(t, host.Options(), "Oslo")
	testkit.OK(t, err)
	testkit.Has(t, result.Warning, "has no EngineVersion")
}

// The time for each city must not grow with the index, its licences or _ancien.
func BenchmarkCities(b *testing.B) {
	for _, n := range []int{100, 10_000} {
		b.Run(fmt.Sprint(n), func(b *testing.B) {
			host := testhost.New(b, b.TempDir())
			e := host.Add(fixtures.PackOptions{City: "Oslo"})
			for i := range n - 1 {
				e.City, e.Pack = fmt.Sprint("Town ", i), fmt.Sprint("lpm_city_", i)
				host.Index.Entries = append(host.Index.Entries, e)
				if i%50 == 0 {
					host.Index.Licences[e.Pack] = installer.Licence{Title: e.City}
					host.Write("saved/Downloads/_ancien/"+e.Pack+"-20261002-120000/Mods/"+e.Pack+"/x", "")
				}
			}
			host.Publish()
			in, err := installer.Open(b.Context(), host.Options())
			testkit.OK(b, err)
			for b.Loop() {
				in.Cities()
			}
			b.ReportMetric(float64(b.Elapsed().Microseconds())/float64(b.N*n), "µs/city")
		})
	}
}
