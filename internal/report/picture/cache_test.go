package picture

import (
	"os"
	"path/filepath"
	"testing"

	"github.com/lifeplay-revival/reprise/convert"
	"github.com/lifeplay-revival/reprise/fixtures"
	"github.com/lifeplay-revival/reprise/internal/testutil/testkit"
)

// converted converts a town into dir.
func converted(t testing.TB, dir string, town fixtures.TownOptions) convert.Conversion {
	t.Helper()
	zip := filepath.Join(t.TempDir(), "Oslo.zip")
	testkit.OK(t, fixtures.WriteCityZip(zip, fixtures.Town(town), fixtures.ZipOptions{Asset: fixtures.AssetOptions{Name: "Oslo"}}))
	found, _, err := convert.Find(t.Context(), []string{zip}, convert.FindOptions{})
	testkit.OK(t, err)
	city, err := found[0].Convert(t.Context(), convert.ConvertOptions{Dir: dir})
	testkit.OK(t, err)
	return city
}

var village = fixtures.TownOptions{Roads: 4, Buildings: 20}

func TestAPictureThatAPowerCutDamagedIsDrawnAgain(t *testing.T) {
	dir := t.TempDir()
	city := converted(t, dir, village)
	set, err := Prepare(t.Context(), dir, dir, city)
	testkit.OK(t, err)
	_, recordPath := setOf(city)
	for _, name := range append(set.paths(), recordPath) {
		path := filepath.Join(dir, name)
		whole := testkit.Read(t, path)
		half := whole[:len(whole)/2]
		for _, damaged := range []string{"", half, half + string(make([]byte, len(whole)-len(half)))} {
			testkit.Write(t, path, damaged)
			if _, found := Find(dir, city); found {
				t.Errorf("%s passes for whole with %d of its %d bytes", name, len(damaged), len(whole))
			}
		}
		again, err := Prepare(t.Context(), dir, dir, city)
		if err != nil || again != set || testkit.Read(t, path) != whole {
			t.Errorf("%s was not drawn again: %v", name, err)
		}
	}
}

func TestAGeoJSONThatHasChangedIsNotDrawn(t *testing.T) {
	dir := t.TempDir()
	city := converted(t, dir, village)
	path := city.GeoJSON.Path(dir)
	testkit.Write(t, path, collection(square("park", 0, 0, 1)))
	_, err := Prepare(t.Context(), dir, dir, city)
	testkit.Says(t, err, "has changed since it was converted")
	testkit.OK(t, os.Remove(path))
	_, err = Prepare(t.Context(), dir, dir, city)
	testkit.Says(t, err, "is missing")
}

func TestPruneKeepsTheWantedPicturesAndTheUsersFiles(t *testing.T) {
	dir := t.TempDir()
	city := converted(t, dir, village)
	_, err := Prepare(t.Context(), dir, dir, city)
	testkit.OK(t, err)
	testkit.Write(t, filepath.Join(dir, folder, "mine.png"), "mine")
	testkit.Write(t, filepath.Join(dir, folder, "d65bac22df9a096bd6461978-1.png"), "of an earlier release")
	Prune(dir, []convert.Conversion{city})
	left := testkit.Tree(t, filepath.Join(dir, folder))
	if _, found := Find(dir, city); !found || len(left) != 5 || left["mine.png"] == "" {
		t.Errorf("found %v, and %d files are left", found, len(left))
	}
}

func BenchmarkPrepareTokyo(b *testing.B) {
	cityDir := b.TempDir()
	city := converted(b, cityDir, fixtures.TownOptions{Roads: 18_340, Buildings: 129_240, Parks: 900})
	b.ReportAllocs()
	for b.Loop() {
		_, err := Prepare(b.Context(), b.TempDir(), cityDir, city)
		testkit.OK(b, err)
	}
}
