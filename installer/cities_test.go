package installer_test

import (
	"fmt"
	"slices"
	"strings"
	"testing"

	"github.com/lifeplay-revival/reprise/fixtures"
	"github.com/lifeplay-revival/reprise/installer"
	"github.com/lifeplay-revival/reprise/internal/catalog"
	"github.com/lifeplay-revival/reprise/internal/catalog/gallery"
	"github.com/lifeplay-revival/reprise/internal/safefile"
	"github.com/lifeplay-revival/reprise/internal/testutil/testhost"
	"github.com/lifeplay-revival/reprise/internal/testutil/testkit"
)

func TestStates(t *testing.T) {
	host := testhost.New(t, t.TempDir())
	addAndInstall(t, host, fixtures.PackOptions{City: "Dropped"})
	host.ListOnly()
	host.Add(fixtures.PackOptions{City: "Lyon"})
	for _, pack := range []fixtures.PackOptions{{City: "Oslo"}, {City: "Rome"}, {City: "Agen"}, {City: "Lyon", Version: "1.0.2"}} {
		addAndInstall(t, host, pack)
	}
	host.Add(fixtures.PackOptions{City: "Rome", Version: "1.0.2"})
	host.Add(fixtures.PackOptions{City: "Rome", Version: "1.0.3"}, func(e *catalog.Entry) { e.Fault = "its .ucas is cut" })
	host.Add(fixtures.PackOptions{City: "Zagreb"}, testhost.OnMega)
	host.Add(fixtures.PackOptions{City: "Zagreb", Version: "3", GameVersion: "2026.12"})
	host.Add(fixtures.PackOptions{City: "Évora"}, func(e *catalog.Entry) { e.GameMin, e.GameMax = "2026.11", "2026.11.0" })
	host.Add(fixtures.PackOptions{City: "Past"}, func(e *catalog.Entry) { e.GameMax = "2026.10.99" })
	host.Add(fixtures.PackOptions{City: "Future", GameVersion: "2026.12"})
	host.Add(fixtures.PackOptions{City: "Broken"}, func(e *catalog.Entry) { e.SHA256 = "?" })
	host.Add(fixtures.PackOptions{City: "centrallondon"})
	host.Add(fixtures.PackOptions{City: "Gone"})
	host.Withdraw("Agen", "Gone", "Lyon@1.0.2")
	host.Write("game/LifePlay/Mods/lpm_city_paris/lpm_city_paris.uplugin", `{"VersionName": "1.5.1"}`)
	host.Write("game/LifePlay/Mods/lpm_hair/lpm_hair.uplugin", `{}`)

	in := open(t, withVersion(host, "2026.11"))
	var got []string
	for _, c := range in.Cities() {
		got = append(got, fmt.Sprintf("%s|%s|%s>%s|%v|%.16s", c.Name, c.State, c.InstalledVersion, c.Version, c.Withdrawn, c.Reason))
	}
	want := []string{
		"CentralLondon|base|>|false|it comes with th",
		"Agen|installed|1.0.1>1.0.1|true|it was withdrawn",
		"Dropped|installed|1.0.1>|false|it is not in the",
		"Oslo|installed|1.0.1>1.0.1|false|",
		"paris|installed|1.5.1>|false|it is not in the",
		"Lyon|update available|1.0.2>1.0.1|true|",
		"Rome|update available|1.0.1>1.0.2|false|",
		"Évora|downloadable|>1.0.1|false|",
		"Zagreb|downloadable|>1.0.1|false|",
		"Broken|unavailable|>1.0.1|false|its entry in the",
		"Future|unavailable|>1.0.1|false|it needs LifePla",
		"Gone|unavailable|>1.0.1|false|it was withdrawn",
		"Past|unavailable|>1.0.1|false|it is for LifePl",
	}
	if !slices.Equal(got, want) {
		t.Errorf("got\n%s", strings.Join(got, "\n"))
	}
	before := len(host.Requests())
	for _, c := range []installer.City{city(t, in, "Past"), city(t, in, "Gone"), city(t, in, "CentralLondon"), {Name: "Made up", Pack: ".."}} {
		if _, err := in.Install(t.Context(), c, installer.GetOptions{}); err == nil || len(host.Requests()) > before {
			t.Errorf("%s: %v", c.Name, err)
		}
	}
}

func TestAnEntryCantNameAFolderThatIsNoCitys(t *testing.T) {
	for _, list := range []string{catalog.FileName, catalog.IndexName} {
		host := testhost.New(t, t.TempDir())
		host.Add(fixtures.PackOptions{City: "Oslo"}, func(e *catalog.Entry) { e.Pack = "vin_Base" })
		host.Add(fixtures.PackOptions{City: "Rome"}, func(e *catalog.Entry) { e.Pack = "MyMod" })
		kept := []string{"game/LifePlay/Content/Modules/vin_Base/vin_Base.lpmod", "game/LifePlay/Mods/MyMod/MyMod.uplugin"}
		for _, path := range kept {
			host.Write(path, `{"VersionName": "1.0.0"}`)
		}
		opts := host.Options()
		opts.Index = host.Path(list)
		in := open(t, opts)
		for i, name := range []string{"Oslo", "Rome"} {
			c := city(t, in, name)
			_, installErr := in.Install(t.Context(), c, installer.GetOptions{})
			testkit.Says(t, installErr, "lpm_city_")
			_, err := in.Uninstall(t.Context(), c)
			if c.State != installer.StateUnavailable || err == nil || !safefile.Exists(host.Path(kept[i])) {
				t.Errorf("%s: %+v, %v", list, c, err)
			}
		}
	}
}

func TestNamesAsPeopleTypeThem(t *testing.T) {
	host := testhost.New(t, t.TempDir())
	for _, name := range []string{"HongKong", "LA", "NYC", "WestNewYork", "AllentownPA", "Bali", "LebanonPA", "LebanonOH", "Cambridge", "CambridgeMA"} {
		host.Add(fixtures.PackOptions{City: name, PayloadSize: 100})
	}
	host.Add(fixtures.PackOptions{City: "Łódź", ID: "lpm_city_lodz"})
	host.Describe(gallery.Gallery{"lpm_city_bali": {Place: "Denpasar"}})
	in := open(t, host.Options())
	for typed, want := range map[string]string{
		"hong-kong": "Hong Kong", "HongKong": "Hong Kong", "lodz": "Łódź", "central london": "Central London", "LPM_CITY_LA": "Los Angeles",
		"Los Angeles": "Los Angeles", "la": "Los Angeles", "New York": "New York City", "allentown": "Allentown, PA", "Allentown, PA": "Allentown, PA",
		"Denpasar": "Bali", "Cambridge": "Cambridge",
	} {
		if got := city(t, in, typed).Title; got != want {
			t.Errorf("%s found %s", typed, got)
		}
	}
	_, err := in.City("Honk Kong")
	testkit.Says(t, err, "did you mean Hong Kong?")
	_, err = in.City("Lebanon")
	testkit.Says(t, err, `could be "Lebanon, OH" or "Lebanon, PA"`)
}

func TestACityListedBeforeAChangeIsReadAgain(t *testing.T) {
	host := testhost.New(t, t.TempDir())
	addAndInstall(t, host, fixtures.PackOptions{City: "Oslo"})
	addAndInstall(t, host, fixtures.PackOptions{City: "Oslo", Version: "1.0.2"})
	in := open(t, host.Options())
	stale := city(t, in, "Oslo")
	_, err := in.Rollback(t.Context(), stale, "")
	testkit.OK(t, err)
	if result, err := in.Verify(t.Context(), stale); err != nil || !strings.HasPrefix(result.Message, "Oslo 1.0.1 is intact") {
		t.Errorf("%+v, %v", result, err)
	}
	host.Withdraw("Oslo@1.0.2")
	_, err = in.Install(t.Context(), stale, installer.GetOptions{})
	testkit.Says(t, err, "it was withdrawn")
	host.Withdraw()
	if result, err := in.Install(t.Context(), stale, installer.GetOptions{}); err != nil || !result.Changed {
		t.Errorf("%+v, %v", result, err)
	}
}

// The time for each city must not grow with the catalog, its licences or _ancien.
func BenchmarkCities(b *testing.B) {
	for _, n := range []int{100, 10_000} {
		b.Run(fmt.Sprint(n), func(b *testing.B) {
			host := testhost.New(b, b.TempDir())
			e := host.Add(fixtures.PackOptions{City: "Oslo"})
			for i := range n - 1 {
				e.City, e.Pack = fmt.Sprint("Town ", i), fmt.Sprint("lpm_city_", i)
				host.Catalog.Entries = append(host.Catalog.Entries, e)
				if i%50 == 0 {
					host.Catalog.Licences[e.Pack] = catalog.Licence{Title: e.City}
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
