package bundle

import (
	"maps"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"testing"
	"time"

	"github.com/lifeplay-revival/reprise/internal/safefile"
	"github.com/lifeplay-revival/reprise/internal/testutil/testkit"
	"github.com/lifeplay-revival/reprise/odbl"
)

var indexText = `{"licences":{"osm":{"fichier":"Data\\Licenses\\OSM.txt"},"trees":{"fichier":"trees.txt"}},"villes":[{"ville":"Oslo",
	"pack":"lpm_city_oslo","version":"1.0.2","zip":"o.zip","octets":1,"sha256":"` + strings.Repeat("a", 64) + `",
	"urls":["https://a.example/o"],"licences":["osm","trees"]},{"ville":"Pau"}]}`

func newOptions(t *testing.T) Options {
	opts := Options{Dir: t.TempDir(), Output: filepath.Join(t.TempDir(), "out", "CityMaps.zip"), Program: filepath.Join(t.TempDir(), "build.exe")}
	for _, name := range []string{
		"Data/Licenses/osm.txt", "Data/Licenses/Thumbs.db", "Data/CityMaps/cities.json", "Data/CityMaps/.reprise-draft-1", "trees.txt", "to-upload.csv",
	} {
		testkit.Write(t, filepath.Join(opts.Dir, name), name)
	}
	testkit.Write(t, filepath.Join(opts.Dir, "LPCityMaps.json"), indexText)
	testkit.Write(t, opts.Program, "MZ")
	for _, prefix := range []string{"citymaps-", "reprise-", ""} {
		testkit.Write(t, filepath.Join(filepath.Dir(opts.Program), prefix+"THIRD-PARTY-LICENSES.txt"), prefix+"notices")
	}
	return opts
}

func TestABundleHasWhatPlayersNeedAndTheSameBytesEachTime(t *testing.T) {
	opts := newOptions(t)
	opts.DryRun = true
	planned, err := Write(t.Context(), opts)
	if err != nil || safefile.Exists(filepath.Dir(opts.Output)) {
		t.Fatalf("the dry run wrote, or gave %v", err)
	}
	opts.DryRun = false
	for range 2 {
		made, err := Write(t.Context(), opts)
		testkit.OK(t, err)
		if sum := safefile.HashBytes([]byte(testkit.Read(t, opts.Output))); sum != planned.SHA256 || sum != made.SHA256 || made.Cities != 1 {
			t.Errorf("got %s and %+v, planned %+v", sum, made, planned)
		}
		testkit.OK(t, os.Chtimes(opts.Program, time.Time{}, time.Now().Add(-time.Hour)))
	}
	files := testkit.Unzip(t, opts.Output)
	want := []string{"Data/CityMaps/cities.json", "Data/Licenses/OSM.txt", "LPCityMaps.json", "README.txt", "citymaps-THIRD-PARTY-LICENSES.txt", ProgramName, "trees.txt"}
	if got := slices.Sorted(maps.Keys(files)); !slices.Equal(got, want) || files["LPCityMaps.json"] != indexText || files[ProgramName] != "MZ" {
		t.Errorf("got %q", got)
	}
	testkit.Has(t, files["README.txt"], odbl.Attribution, "citymaps.exe")
	testkit.Has(t, strings.Join(planned.Notes, "\n"), "Pau: players will see it as unavailable")
}

func TestGeoNamesIsCreditedWhereItsDataIsShipped(t *testing.T) {
	for facts, want := range map[string]bool{`"country": "Norway"`: true, `"buildings": 9`: false} {
		opts := newOptions(t)
		testkit.Write(t, filepath.Join(opts.Dir, "Data/CityMaps/cities.json"), `{"format": 1, "cities": {"lpm_city_oslo": {`+facts+`}}}`)
		_, err := Write(t.Context(), opts)
		testkit.OK(t, err)
		if got := strings.Contains(testkit.Unzip(t, opts.Output)["README.txt"], "GeoNames (geonames.org), CC BY 4.0"); got != want {
			t.Errorf("with %s, credited: %v", facts, got)
		}
	}
}

func TestAnIncompleteBundleIsNotWritten(t *testing.T) {
	for want, change := range map[string][2]string{
		"gone.txt is missing":  {"trees.txt", "gone.txt"},
		"won't open":           {"trees.txt", "../trees.txt"},
		"doesn't define":       {`"trees":`, `"bushes":`},
		"no city that players": {`"octets":1`, `"octets":0`},
		"not a city index":     {"{", "["},
	} {
		opts := newOptions(t)
		testkit.Write(t, filepath.Join(opts.Dir, "LPCityMaps.json"), strings.Replace(indexText, change[0], change[1], 1))
		_, err := Write(t.Context(), opts)
		testkit.Says(t, err, want)
		if safefile.Exists(opts.Output) {
			t.Errorf("%s: it was written", want)
		}
	}
	opts := newOptions(t)
	opts.Program = ""
	_, err := Write(t.Context(), opts)
	testkit.Says(t, err, ProgramName, "--program")
}

func TestOnlyABundleIsReplaced(t *testing.T) {
	opts := newOptions(t)
	testkit.Write(t, opts.Output, testkit.Zip(t, testkit.File("Oslo.uasset", "map")))
	_, err := Write(t.Context(), opts)
	testkit.Says(t, err, "is no bundle")
	if testkit.Unzip(t, opts.Output)["Oslo.uasset"] != "map" {
		t.Error("it was replaced")
	}
}
