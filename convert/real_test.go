package convert

import (
	"cmp"
	"flag"
	"fmt"
	"math/rand/v2"
	"os"
	"os/exec"
	"path/filepath"
	"reflect"
	"slices"
	"strings"
	"testing"

	"github.com/paulmach/orb/geojson"

	"github.com/lifeplay-revival/reprise/internal/safefile"
	"github.com/lifeplay-revival/reprise/internal/testutil/testenv"
	"github.com/lifeplay-revival/reprise/internal/testutil/testkit"
)

func convertShared(t *testing.T) []outcome {
	t.Helper()
	cities := run(t, ConvertOptions{Dir: t.TempDir()}, testenv.Shared(t, "maps", "editor"), testenv.Shared(t, "maps", "NEW Maps"))
	if len(cities) != 10 {
		t.Fatalf("%d cities, want 10", len(cities))
	}
	return cities
}

func byKind(features []*geojson.Feature) []*geojson.Feature {
	slices.SortStableFunc(features, func(a, b *geojson.Feature) int {
		return cmp.Compare(a.Properties.MustString("kind"), b.Properties.MustString("kind"))
	})
	return features
}

func TestRealMapsGiveTheirExpectedFeatures(t *testing.T) {
	cities := convertShared(t)
	for _, city := range cities {
		testkit.OK(t, city.Err)
		text := testkit.Read(t, city.GeoJSON.Path(city.Dir))
		collection, err := geojson.UnmarshalFeatureCollection([]byte(text))
		testkit.OK(t, err)
		var want []*geojson.Feature
		for line := range strings.Lines(testkit.Read(t, testenv.Shared(t, "maps", "expected", city.Name+".jsonl"))) {
			f, err := geojson.UnmarshalFeature([]byte(line))
			testkit.OK(t, err)
			want = append(want, f)
		}
		if !reflect.DeepEqual(byKind(collection.Features), byKind(want)) {
			t.Errorf("%s differs from its expected features", city.Name)
		}
		if shipped := text + testkit.Read(t, city.Notice.Path(city.Dir)); strings.Contains(shipped, "shared") || strings.Contains(shipped, ".osm") {
			t.Errorf("%s ships a local path", city.Name)
		}
		_, err = Verify(t.Context(), city.Dir, city.Conversion)
		testkit.OK(t, err)
	}
}

func TestGDALSeesTheSameCountsInLocalMetres(t *testing.T) {
	ogrinfo := testenv.Program(t, "ogrinfo")
	cities := convertShared(t)
	for _, city := range cities {
		out, err := exec.Command(ogrinfo, "-ro", "-al", "-geom=NO", city.GeoJSON.Path(city.Dir)).CombinedOutput()
		testkit.OK(t, err)
		kinds := func(kind string) int { return strings.Count(string(out), "kind (String) = "+kind+"\n") }
		got := fmt.Sprintf("routes=%d batiments=%d parcs=%d eaux=%d", kinds("road"), kinds("building"), kinds("park"), kinds("water"))
		if got != city.Totals.String() || !strings.Contains(string(out), `["LifePlay local"`) || strings.Contains(string(out), "WGS 84") {
			t.Errorf("%s: ogrinfo counts %s, want %s, in:\n%.800s", city.Name, got, city.Totals, out)
		}
	}
}

func TestUnknownArraysAreWarnedOf(t *testing.T) {
	fork := runOne(t, dryRun, testenv.Shared(t, "faults", "Fork.uasset"))
	testkit.Has(t, strings.Join(fork.Cautions(), "\n"), `"Railways"`, `"MiscWays"`, "not converted")
	if fork.Err != nil || fork.Warnings != 2 || len(fork.Cautions()) != 2 {
		t.Errorf("got %+v", fork)
	}
	// This one has Nodes.
	if munich := runOne(t, dryRun, testenv.Shared(t, "maps", "editor", "Munich.uasset")); munich.Warnings != 0 {
		t.Errorf("got %q", munich.Cautions())
	}
}

func TestVerifyWarnsOfOutlinesThatMeetThemselves(t *testing.T) {
	dir := t.TempDir()
	converted := runOne(t, ConvertOptions{Dir: dir}, testenv.Shared(t, "faults", "Kinks.uasset"))
	verified, err := Verify(t.Context(), converted.Dir, converted.Conversion)
	testkit.OK(t, err)
	testkit.Has(t, strings.Join(verified.Cautions(), "\n"), "building 0, on line", "crosses or touches itself")
	if converted.Warnings != 0 || verified.Warnings != 2 {
		t.Errorf("converted with %q, and verified with %q", converted.Cautions(), verified.Cautions())
	}
}

func TestRealPackagesSayWhatTheyAre(t *testing.T) {
	for file, says := range map[string]string{
		"Basic_Floor_Tile_1.uasset":      "it is a mesh",
		"SM_Large_Gate_Forcefield.uexp":  "it is a mesh",
		"CentralLondon.uasset":           "a redirector to /Game/Heavy/StreetMap/CentralLondon",
		"DefaultVirtualJoysticks.uasset": "TouchInterface",
	} {
		testkit.Says(t, runOne(t, ConvertOptions{DryRun: true}, testenv.Shared(t, "maps", "not-maps", file)).Err, says, "not a city map")
	}
}

// A zip's CRC covers its map, so any output must be the right one. A loose file has no
// checksum: a changed number can't be seen, but the output must still be whole and sound.
func TestDamagedRealMapsGiveTheRightOutputOrAClearError(t *testing.T) {
	for _, name := range []string{"NEW Maps/Seoul.zip", "editor/Munich.uasset", "editor/Ue5Town.uasset"} {
		original := testkit.Read(t, testenv.Shared(t, "maps", filepath.FromSlash(name)))
		input := testkit.Write(t, filepath.Join(t.TempDir(), filepath.Base(name)), original)
		features := func(c outcome) string {
			_, features, _ := strings.Cut(testkit.Read(t, c.GeoJSON.Path(c.Dir)), "\n")
			return features
		}
		want := features(runOne(t, ConvertOptions{Dir: t.TempDir()}, input))
		random := rand.New(rand.NewPCG(1, 2))
		for try := range *damageTries {
			data, offset, cut := []byte(original), random.IntN(len(original)), try%3 == 0
			data[offset] ^= byte(1 + random.IntN(255))
			if cut {
				data = data[:offset]
			}
			dir := filepath.Join(filepath.Dir(input), "out")
			for _, city := range run(t, ConvertOptions{Dir: dir}, testkit.Write(t, input, data)) {
				checkDamaged(t, fmt.Sprintf("%s, offset %d, cut %v", name, offset, cut), input, city, func() bool {
					return !cut && !strings.HasSuffix(name, ".zip") || features(city) == want
				})
			}
			testkit.OK(t, os.RemoveAll(dir))
		}
	}
}

var damageTries = flag.Int("damage", 45, "how many cuts and corruptions of each real map to try")

func checkDamaged(t *testing.T, what, input string, city outcome, isRight func() bool) {
	t.Helper()
	if city.Err != nil {
		testkit.Says(t, city.Err, input, "; ")
		if safefile.Exists(city.Dir) {
			t.Errorf("%s: the failed city left a folder", what)
		}
		return
	}
	if _, err := Verify(t.Context(), city.Dir, city.Conversion); err != nil || !isRight() {
		t.Errorf("%s: wrong output (%v)", what, err)
	}
}
