package index

import (
	"errors"
	"os"
	"path/filepath"
	"strings"
	"testing"

	"github.com/lifeplay-revival/reprise/cmd/reprise/internal/hashcache"
	"github.com/lifeplay-revival/reprise/cmd/reprise/internal/packfacts"
	"github.com/lifeplay-revival/reprise/fixtures"
	"github.com/lifeplay-revival/reprise/internal/testutil/testkit"
	"github.com/lifeplay-revival/reprise/odbl"
)

func (s *scene) damage(p fixtures.PackOptions) {
	data := []byte(testkit.Read(s, s.path(p)))
	data[len(data)/2] ^= 1
	testkit.Write(s, s.path(p), data)
}

func TestADamagedPackIsNeverPublished(t *testing.T) {
	oslo, pau := fixtures.PackOptions{City: "Oslo"}, fixtures.PackOptions{City: "Pau"}
	s := newScene(t, oslo)
	s.BaseURL, s.SameLinks = "https://a.example", true
	before, _ := s.run()
	s.add(pau, fixtures.PackOptions{City: "Pau", Version: "1.0.0"})
	s.damage(oslo)
	s.damage(pau)
	after, said := s.run()
	testkit.Has(t, said, "Oslo: failed", "Pau: failed", ".ucas is damaged (zip: checksum error)")
	if len(after) != 1 || after["Oslo"].SHA256 != before["Oslo"].SHA256 || s.result.ToUploadFile != "" {
		t.Errorf("got %+v", after)
	}
}

func TestAPackOnRecordIsNotReadAgain(t *testing.T) {
	oslo := fixtures.PackOptions{City: "Oslo"}
	s := newScene(t, oslo)
	s.BaseURL, s.Hashes, s.Facts = "https://a.example", hashcache.Open(t.TempDir()), packfacts.Open("")
	s.run()
	info, err := os.Stat(s.path(oslo))
	testkit.OK(t, err)
	s.damage(oslo)
	testkit.OK(t, os.Chtimes(s.path(oslo), info.ModTime(), info.ModTime()))
	_, said := s.run()
	testkit.Has(t, said, "Oslo: published")
	testkit.OK(t, os.Chtimes(s.path(oslo), info.ModTime(), info.ModTime().AddDate(0, 0, 1)))
	_, said = s.run()
	testkit.Has(t, said, "Oslo: failed")
}

func TestALegacyPackShipsExactlyItsData(t *testing.T) {
	oslo, pau := legacy("Oslo", "1.0.2", odbl.InheritedMap), legacy("Pau", "1.0.2", odbl.InheritedMap)
	delete(oslo.Extra, "LifePlay/Content/Modules/lpm_city_oslo/LICENCE.txt")
	pau.Extra["LifePlay/Content/Modules/lpm_city_pau/ODbL/Pô.geojson"] = "{}"
	s := newScene(t, oslo, pau, legacy("Riga", "1.0.2", odbl.InheritedMap))
	s.BaseURL = "https://a.example"
	entries, said := s.run()
	testkit.Has(t, said, "lacks LICENCE.txt", "holds 2 GeoJSON files", "Riga: published")
	if len(entries) != 1 {
		t.Errorf("got %+v", entries)
	}
}

func TestAWithheldPackChangesNothing(t *testing.T) {
	s := newScene(t, fixtures.PackOptions{City: "Oslo", Version: "1.0.0"})
	s.update("Oslo;https://a.example/1")
	before := testkit.Tree(t, filepath.Dir(s.Index))
	s.add(fixtures.PackOptions{City: "Oslo"}, fixtures.PackOptions{City: "Oslo", Version: "1.0.2"}, fixtures.PackOptions{City: "Pau", Version: "1.0.2"})
	s.Verdicts = func(path string) Verdict {
		if strings.Contains(filepath.Base(path), "1.0.2") {
			return Verdict{Withheld: errors.New("out of date")}
		}
		return Verdict{}
	}
	_, said := s.update("Oslo;https://a.example/2")
	testkit.Has(t, said+"\n", "Oslo: withheld", "Pau: withheld")
	if after := testkit.Tree(t, filepath.Dir(s.Index)); len(after) != 1 || after["LPCityMaps.json"] != before["LPCityMaps.json"] {
		t.Errorf("got %v", after)
	}
}

func TestFactsOnRecordGiveTheSameResult(t *testing.T) {
	s := newScene(t, legacy("Oslo", "1.0.3", "By Zoé."), legacy("Pau", "1.0.2", odbl.InheritedMap), fixtures.PackOptions{City: "Riga", EngineVersion: "5.9"})
	s.BaseURL, s.InheritedTexts, s.Hashes = "https://a.example", []string{"By Zoé."}, hashcache.Open(t.TempDir())
	dir := t.TempDir()
	s.Facts = packfacts.Open(dir)
	_, first := s.run()
	index := testkit.Read(t, s.Index)
	testkit.OK(t, os.Remove(s.Index))
	s.Facts = packfacts.Open(dir)
	if _, again := s.run(); again != first || testkit.Read(t, s.Index) != index || len(packfacts.Open(dir).Packs()) != 3 {
		t.Errorf("first:\n%s\nthen:\n%s", first, again)
	}
}

func TestNewEntriesMustFitTheEngine(t *testing.T) {
	s := newScene(t, fixtures.PackOptions{City: "Oslo"}, fixtures.PackOptions{City: "Pau", EngineVersion: "5.9.0"},
		fixtures.PackOptions{City: "Riga", Extra: map[string]string{"LifePlay/Mods/lpm_city_riga/lpm_city_riga.uplugin": `{"VersionName":"1.0.1"}`}})
	s.BaseURL = "https://a.example"
	_, said := s.run()
	testkit.Has(t, said, "Oslo: published", "Pau: failed", "5.9.0 and the game's is 5.8", "--engine-version", "has no EngineVersion", "lpm_city_riga: published")
	s.add(fixtures.PackOptions{City: "Lyon"})
	s.EngineVersion = "5.9"
	_, said = s.run()
	testkit.Has(t, said, "Oslo: published", "Pau: published", "Lyon: failed")
}

func TestCollectionName(t *testing.T) {
	for text, want := range map[string]string{
		`{"type":"FeatureCollection","name":"Orl\u00e9ans","features":[`: "Orléans",
		`{"features":[],"name":"Late"}`:                                  "",
		`{"name":5}`:                                                     "",
		`{"name":"a\nb"}`:                                                "",
		`["name","x"]`:                                                   "",
		`{}"name""x"`:                                                    "",
		`{"x":"` + strings.Repeat("x", 1<<20) + `","name":"Far"}`: "",
	} {
		if got := collectionName(strings.NewReader(text)); got != want {
			t.Errorf("%.60s: got %q", text, got)
		}
	}
}
