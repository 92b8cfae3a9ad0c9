package index

import (
	"maps"
	"path/filepath"
	"slices"
	"strings"
	"testing"

	"github.com/lifeplay-revival/reprise/fixtures"
	"github.com/lifeplay-revival/reprise/internal/testutil/testkit"
)

func (s *scene) fill(list, city, link string) string {
	s.Helper()
	text := testkit.Read(s, list)
	testkit.Has(s, text, city+";;")
	testkit.Write(s, list, strings.Replace(text, city+";;", city+";"+link+";", 1))
	return testkit.Read(s, list)
}

func (s *scene) wantFiles(want ...string) {
	s.Helper()
	if got := slices.Sorted(maps.Keys(testkit.Tree(s, filepath.Dir(s.Index)))); !slices.Equal(got, want) {
		s.Fatalf("got the files %q, want %q", got, want)
	}
}

func TestUploadListsOverSeveralLots(t *testing.T) {
	s := newScene(t, fixtures.PackOptions{City: "Oslo"}, fixtures.PackOptions{City: "=Pau", ID: "lpm_city_pau"})
	s.DryRun = true
	s.run()
	s.wantFiles()
	s.DryRun = false
	s.run()
	s.wantFiles("to-upload.csv")
	first := s.result.ToUploadFile
	testkit.Has(t, testkit.Read(t, first), "\ufeffville;lien;zip;octets;sha256\r\nOslo;;lpm_city_oslo-1.0.1-", "\n'=Pau;;", s.result.ToUpload[0].SHA256)

	// Partly filled, it is still the list to go on with.
	s.LinksFiles = []string{first}
	edited := s.fill(first, "Oslo", "https://a.example/oslo-1")
	_, said := s.run()
	testkit.Has(t, said, "Oslo: published", "=Pau: to upload")
	s.wantFiles("LPCityMaps.json", "to-upload.csv")

	// The next lot has a new city, and a new pack of one that is published.
	s.add(fixtures.PackOptions{City: "Riga"}, fixtures.PackOptions{City: "Oslo", Version: "1.0.2"})
	entries, said := s.run()
	testkit.Has(t, said, "Oslo: to upload", "left out https://a.example/oslo-1")
	s.wantFiles("LPCityMaps.json", "to-upload-2.csv", "to-upload.csv")
	second := s.result.ToUploadFile
	if entries["Oslo"].Version != "1.0.1" || testkit.Read(t, first) != edited {
		t.Fatalf("got %+v", entries)
	}
	s.fill(second, "Oslo", "https://a.example/oslo-2")
	s.fill(second, "Riga", "https://a.example/riga")
	s.fill(first, "'=Pau", "https://a.example/pau")
	// The old row must not come back as a mirror in a later run, whatever its flags.
	for _, s.SameLinks = range []bool{false, false, true} {
		entries, said = s.run()
		if e := entries["Oslo"]; e.Version != "1.0.2" || !slices.Equal(e.URLs, []string{"https://a.example/oslo-2"}) ||
			entries["=Pau"].Zip == "" || len(entries) != 3 || s.result.ToUploadFile != "" {
			t.Fatalf("got %+v\n%s", entries, said)
		}
	}
}

func TestARowOfARemadePackPublishesNothing(t *testing.T) {
	oslo := fixtures.PackOptions{City: "Oslo"}
	s := newScene(t, oslo)
	s.run()
	s.LinksFiles = []string{s.result.ToUploadFile}
	s.fill(s.LinksFiles[0], "Oslo", "https://a.example/o")
	s.Packs, s.SameLinks, oslo.Seed = []string{t.TempDir()}, true, 1
	s.add(oslo)
	entries, said := s.run()
	testkit.Has(t, said, "Oslo: to upload", "sha256 of another pack")
	if len(entries) != 0 || filepath.Base(s.result.ToUploadFile) != "to-upload-2.csv" {
		t.Errorf("got %+v, and %s", entries, s.result.ToUploadFile)
	}
}

func TestAFileReplacedInPlaceKeepsItsRow(t *testing.T) {
	s := newScene(t, fixtures.PackOptions{City: "Oslo"})
	s.LinksFiles = []string{filepath.Join(filepath.Dir(s.Index), ToUploadName)} // before it exists
	s.run()
	s.fill(s.LinksFiles[0], "Oslo", "https://a.example/o")
	s.run()
	s.add(fixtures.PackOptions{City: "Oslo", Version: "1.0.2"})
	for _, s.SameLinks = range []bool{true, false} {
		if entries, said := s.run(); entries["Oslo"].Version != "1.0.2" || !strings.Contains(said, "Oslo: published") {
			t.Errorf("got %+v\n%s", entries, said)
		}
	}
}

func TestABlankListFollowsThePacks(t *testing.T) {
	s := newScene(t, fixtures.PackOptions{City: "Oslo"}, fixtures.PackOptions{City: "Pau"})
	s.update("")
	s.update("Oslo;https://a.example/o")
	if text := testkit.Read(t, s.result.ToUploadFile); strings.Contains(text, "Oslo") || !strings.Contains(text, "Pau;;") {
		t.Errorf("got %s", text)
	}
	s.update("Pau;https://a.example/p")
	s.wantFiles("LPCityMaps.json")
}
