package convert

import (
	"os"
	"path/filepath"
	"testing"

	"github.com/lifeplay-revival/reprise/fixtures"
	"github.com/lifeplay-revival/reprise/internal/testutil/testkit"
)

func town(seed uint64) fixtures.Map {
	return fixtures.Town(fixtures.TownOptions{Seed: seed, Roads: 6, Buildings: 30, Parks: 2, Waters: 1})
}

func writeZip(t testing.TB, path, asset string, m fixtures.Map) string {
	t.Helper()
	testkit.OK(t, os.MkdirAll(filepath.Dir(path), 0o777))
	testkit.OK(t, fixtures.WriteCityZip(path, m, fixtures.ZipOptions{Asset: fixtures.AssetOptions{Name: asset}, MeshBytes: 2000}))
	return path
}

var dryRun = ConvertOptions{DryRun: true}

func find(t testing.TB, inputs ...string) ([]Found, []Note) {
	t.Helper()
	cities, notes, err := Find(t.Context(), inputs, FindOptions{})
	testkit.OK(t, err)
	return cities, notes
}

// An outcome is a city's conversion, or its failure.
type outcome struct {
	Conversion
	Name, Dir string
	Err       error
}

// run converts each city of the inputs into a folder of its name, below opts.Dir.
func run(t testing.TB, opts ConvertOptions, inputs ...string) []outcome {
	t.Helper()
	cities, _ := find(t, inputs...)
	work := opts.Dir
	var outcomes []outcome
	for _, city := range cities {
		opts.Dir = filepath.Join(work, city.Name)
		conversion, err := city.Convert(t.Context(), opts)
		outcomes = append(outcomes, outcome{conversion, city.Name, opts.Dir, err})
	}
	return outcomes
}

func runOne(t testing.TB, opts ConvertOptions, inputs ...string) outcome {
	t.Helper()
	cities := run(t, opts, inputs...)
	if len(cities) != 1 {
		t.Fatalf("want one city, got %+v", cities)
	}
	return cities[0]
}
