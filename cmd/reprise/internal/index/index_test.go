package index

import (
	"context"
	"errors"
	"fmt"
	"maps"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"testing"
	"time"

	"golang.org/x/sync/errgroup"

	"github.com/lifeplay-revival/reprise/cmd/reprise/internal/hashcache"
	installer "github.com/lifeplay-revival/reprise/cmd/reprise/internal/oldindex"
	"github.com/lifeplay-revival/reprise/cmd/reprise/internal/packfacts"
	"github.com/lifeplay-revival/reprise/fixtures"
	"github.com/lifeplay-revival/reprise/internal/safefile"
	"github.com/lifeplay-revival/reprise/internal/testutil/testkit"
	"github.com/lifeplay-revival/reprise/odbl"
)

type scene struct {
	*testing.T
	Options
	result Result // of the last run
}

func newScene(t *testing.T, packs ...fixtures.PackOptions) *scene {
	s := &scene{T: t, Options: Options{Index: filepath.Join(t.TempDir(), "LPCityMaps.json"), Packs: []string{t.TempDir()}}}
	s.add(packs...)
	return s
}

func (s *scene) add(packs ...fixtures.PackOptions) {
	for _, p := range packs {
		testkit.OK(s, fixtures.WritePack(filepath.Join(s.Packs[0], p.ZipName()), p))
	}
}

// update gives these rows as the only list of links.
func (s *scene) update(links string) (map[string]installer.Entry, string) {
	s.Helper()
	s.LinksFiles = []string{testkit.Write(s, filepath.Join(s.TempDir(), "links.csv"), "ville;lien\n"+links)}
	return s.run()
}

func (s *scene) path(p fixtures.PackOptions) string { return filepath.Join(s.Packs[0], p.ZipName()) }

// legacy returns a pack that ships its data, with a paragraph in its credits.
func legacy(city, version, paragraph string) fixtures.PackOptions {
	module := "LifePlay/Content/Modules/lpm_city_" + strings.ToLower(city) + "/"
	return fixtures.PackOptions{City: city, Version: version, Credits: city + "\r\n" + paragraph + "\r\n", Extra: map[string]string{
		module + "LICENCE.txt": "Free", module + "ODbL/" + city + ".geojson": `{"name":"` + city + `"}`,
		module + "ODbL/ODbL.txt": "TOTAUX routes=1 batiments=1 parcs=0 eaux=0\r\nSOURCE " + city + ".zip\r\n",
	}}
}

// run returns the entries by city, and all that was said.
func (s *scene) run() (map[string]installer.Entry, string) {
	s.Helper()
	result, err := Update(s.Context(), s.Options)
	testkit.OK(s, err)
	s.result = result
	said := strings.Join(result.Notes, "\n")
	for _, p := range result.Packs {
		said += "\n" + p.City + ": " + string(p.State)
		if p.Err != nil {
			said += ": " + p.Err.Error()
		}
	}
	index, err := Read(s.Index)
	testkit.OK(s, err)
	entries := map[string]installer.Entry{}
	for _, e := range index.Entries {
		entries[e.City] = e
	}
	return entries, said
}

func TestEachCityGetsItsNewestPack(t *testing.T) {
	const module = "LifePlay/Content/Modules/lpm_city_sao_paulo/"
	saoPaulo := fixtures.PackOptions{City: "x", ID: "lpm_city_sao_paulo", Version: "1.0.10", Extra: map[string]string{
		module + "LICENCE.txt": "Free", module + "ODbL/S\xe3o Paulo.geojson": `{"type":"FeatureCollection","crs":{"name":"x"},"name":"São Paulo","features":[`,
		module + "ODbL/ODbL.txt": "TOTAUX routes=1 batiments=1 parcs=0 eaux=0\r\nSOURCE S\\u00e3o Paulo.zip, NEW Maps\r\n",
	}}
	s := newScene(t, saoPaulo, fixtures.PackOptions{City: "x", ID: saoPaulo.ID, Version: "1.0.9"},
		fixtures.PackOptions{City: "Paris", Version: "1.5.1", Credits: "Source: paris.osm\r\n"},
		fixtures.PackOptions{City: "Oslo"}, fixtures.PackOptions{City: "Pau"})
	entries, said := s.update("sao-paulo;https://a.example/1\nsao-paulo;https://mega.nz/file/x#y\nSao Paulo;https://b.example/1\n" +
		"PARIS;https://a.example/2\nOslo;https://a.example/3\nLyon;https://a.example/4\n")

	e := entries["São Paulo"]
	sum, size, err := safefile.Hash(t.Context(), filepath.Join(s.Packs[0], saoPaulo.ZipName()))
	testkit.OK(t, err)
	if e.Version != "1.0.10" || e.SHA256 != sum || e.Size != size || e.GameMin != "2026.10.2.2a" || e.GameMax != "2026.12.99" ||
		e.Source != "São Paulo.zip, NEW Maps" || e.Page != "https://mega.nz/file/x#y" ||
		!slices.Equal(e.URLs, []string{"https://a.example/1", "https://b.example/1"}) || !slices.Equal(e.Licences, []string{"osm", "lifeplay_ancienne"}) {
		t.Errorf("got %+v", e)
	}
	if e := entries["PARIS"]; e.Source != "paris.osm" || !slices.Equal(e.Licences, []string{"osm"}) {
		t.Errorf("got %+v", e)
	}
	if len(entries) != 3 || entries["Oslo"].Source != "" {
		t.Errorf("got %+v", entries)
	}
	testkit.Has(t, said, "Pau: to upload", "Lyon: it has a link but no pack", "Oslo: warning", "jeu_max is 2026.12.99")
}

func TestADeadDownloadIsNeverPublished(t *testing.T) {
	const old, fresh = "https://mega.nz/file/old#key", "https://a.example/new"
	for name, c := range map[string]struct {
		links, version, said string
		sameLinks            bool
		addresses            int
	}{
		"unchanged link":       {"Oslo;" + old, "1.0.1", "old entry is kept", false, 1},
		"replaced in place":    {"Oslo;" + old, "1.0.2", "published", true, 1},
		"no link":              {"Pau;" + fresh, "1.0.1", "Oslo: to upload", false, 1},
		"one mirror forgotten": {"Oslo;" + old + "\nOslo;" + fresh, "1.0.2", "left out " + old, false, 1},
		"the old zip's name":   {"Oslo;https://a.example/" + fixtures.PackOptions{City: "Oslo"}.ZipName(), "1.0.1", "old entry is kept", false, 1},
	} {
		t.Run(name, func(t *testing.T) {
			s := newScene(t, fixtures.PackOptions{City: "Oslo"})
			s.update("Oslo;" + old)
			s.add(fixtures.PackOptions{City: "Oslo", Version: "1.0.2"})
			s.SameLinks = c.sameLinks
			entries, said := s.update(c.links)
			testkit.Has(t, said, c.said)
			if e := entries["Oslo"]; e.Version != c.version || len(strings.Fields(e.Page))+len(e.URLs) != c.addresses {
				t.Errorf("got %+v", e)
			}
		})
	}
}

func TestRewritingKeepsWhatItDoesNotKnow(t *testing.T) {
	s := newScene(t, fixtures.PackOptions{City: "Oslo"}, fixtures.PackOptions{City: "Pau", GameVersion: "2027.2"})
	testkit.Write(t, s.Index, `{"format":1,"motd":"hi","licences":{"trees":{"titre":"T","fichier":"t.txt"}},"villes":[
		{"ville":"Lyon","pack":"lpm_city_lyon","lien":"https://a.example/l"},
		{"ville":"Oslo","pack":"lpm_city_oslo","version":"1.0.0","licences":["trees"],"stars":5}]}`)
	s.BaseURL, s.LicencesDir = "https://a.example/packs/", t.TempDir()
	_, err := Update(t.Context(), s.Options)
	testkit.Says(t, err, "OpenStreetMap_Geodata_License.txt")

	testkit.Write(t, filepath.Join(s.LicencesDir, "openstreetmap_geodata_license.txt"), "osm")
	testkit.Write(t, filepath.Join(s.LicencesDir, "Vinfamy_License.txt"), "mit")
	s.GameMax = "2026.12.99"
	entries, said := s.update("Oslo;https://b.example/o")
	testkit.Has(t, testkit.Read(t, s.Index), `"motd": "hi"`, `"stars": 5`, "https://a.example/l", "https://a.example/packs/lpm_city_oslo-1.0.1", "00BathCC")
	testkit.Has(t, said, "Pau: failed", "later than jeu_max 2026.12.99", "--game-max 2027.12.99")
	if got := entries["Oslo"].Licences; !slices.Equal(got, []string{"trees", "osm", "lifeplay_ancienne"}) || len(entries) != 2 {
		t.Errorf("licences %v, in %d entries", got, len(entries))
	}
	testkit.Has(t, testkit.Read(t, filepath.Dir(s.Index), "Data", "Licenses", "OpenStreetMap_Geodata_License.txt"), "osm")
}

func TestAnIndexThatCannotBeReadIsLeftAlone(t *testing.T) {
	s := newScene(t, fixtures.PackOptions{City: "Oslo"})
	s.BaseURL = "https://a.example"
	testkit.Write(t, s.Index, `{"format":2}`)
	_, err := Update(t.Context(), s.Options)
	testkit.Says(t, err, s.Index, "left as it is")
	if data, _ := os.ReadFile(s.Index); string(data) != `{"format":2}` {
		t.Errorf("it became %s", data)
	}
}

func TestRunsAtOnceAllLand(t *testing.T) {
	dir := t.TempDir()
	var runs errgroup.Group
	for i := range 8 {
		s := newScene(t, fixtures.PackOptions{City: fmt.Sprint("Town", i), PayloadSize: 1})
		s.Index, s.BaseURL = filepath.Join(dir, installer.IndexName), "https://a.example"
		runs.Go(func() error {
			_, err := Update(t.Context(), s.Options)
			return err
		})
	}
	testkit.OK(t, runs.Wait())
	index, err := Read(filepath.Join(dir, installer.IndexName))
	testkit.OK(t, err)
	if files := testkit.Tree(t, dir); len(index.Entries) != 8 || len(files) != 1 {
		t.Errorf("%d entries, and the files %v", len(index.Entries), slices.Collect(maps.Keys(files)))
	}
}

func TestARunWaitsForTheLock(t *testing.T) {
	s := newScene(t, fixtures.PackOptions{City: "Oslo"})
	s.BaseURL = "https://a.example"
	unlock, err := safefile.LockFile(t.Context(), s.Index)
	testkit.OK(t, err)
	defer unlock()
	ctx, stop := context.WithTimeout(t.Context(), 200*time.Millisecond)
	defer stop()
	if _, err := Update(ctx, s.Options); !errors.Is(err, context.DeadlineExceeded) || safefile.Exists(s.Index) {
		t.Errorf("got %v", err)
	}
}

func TestAnUnchangedIndexIsNotRewritten(t *testing.T) {
	s := newScene(t, fixtures.PackOptions{City: "Oslo"})
	s.update("Oslo;https://a.example/o")
	past := time.Now().Add(-time.Hour).Truncate(time.Second)
	testkit.OK(t, os.Chtimes(s.Index, past, past))
	s.run()
	if info, err := os.Stat(s.Index); err != nil || !info.ModTime().Equal(past) || s.result.Changed {
		t.Errorf("it was written again (%v)", err)
	}
}

func TestTheIndexNeverOutgrowsWhatPlayersRead(t *testing.T) {
	s := newScene(t, fixtures.PackOptions{City: "Oslo"})
	s.BaseURL = "https://a.example"
	full := `{"villes":[` + strings.Repeat(`{"ville":"x"},`, 9_999) + `{"ville":"y"}]}`
	testkit.Write(t, s.Index, full)
	_, err := Update(t.Context(), s.Options)
	testkit.Says(t, err, "left as it is", "citymaps couldn't read", "10000 entries")
	if testkit.Read(t, s.Index) != full {
		t.Error("it changed")
	}
}

func TestAReissueSaysWhoLosesTheMap(t *testing.T) {
	s := newScene(t, fixtures.PackOptions{City: "Oslo"})
	s.update("Oslo;https://a.example/1")
	s.add(fixtures.PackOptions{City: "Oslo", Version: "1.0.4", GameVersion: "2026.11.1"})
	_, said := s.run()
	testkit.Has(t, said, "older than 2026.11.1, such as 2026.10.2.2a, will lose this map")
	_, said = s.update("Oslo;https://a.example/2")
	testkit.Has(t, said, "older than 2026.11.1, such as 2026.10.2.2a, lose this map", "Oslo: published")
	if _, said = s.run(); strings.Contains(said, "lose") {
		t.Errorf("said again: %s", said)
	}
}

// BenchmarkUpdate has nothing to do, and a warm cache. Its time for a pack must not grow with their number.
func BenchmarkUpdate(b *testing.B) {
	for _, n := range []int{280, 2800} {
		b.Run(fmt.Sprint(n), func(b *testing.B) {
			dir := b.TempDir()
			links := "ville;lien\n"
			for i := range n {
				p := legacy(fmt.Sprint("Town", i), "1.0.2", odbl.InheritedMap)
				p.PayloadSize = 1
				testkit.OK(b, fixtures.WritePack(filepath.Join(dir, p.ZipName()), p))
				links += fmt.Sprintf("%s;https://a.example/%d\n", p.City, i)
			}
			opts := Options{
				Index: filepath.Join(dir, installer.IndexName), Packs: []string{dir}, Hashes: hashcache.Open(dir), Facts: packfacts.Open(dir),
				LinksFiles: []string{testkit.Write(b, filepath.Join(dir, "links.csv"), links)},
			}
			update := func() {
				if result, err := Update(b.Context(), opts); err != nil || result.Entries != n {
					b.Fatal(result.Entries, err)
				}
			}
			for update(); b.Loop(); {
				update()
			}
			b.ReportMetric(float64(b.Elapsed().Microseconds())/float64(b.N*n), "µs/pack")
		})
	}
}
