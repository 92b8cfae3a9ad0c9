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

func run(t testing.TB, opts Options, inputs ...string) []City {
	t.Helper()
	plan, err := Find(t.Context(), inputs, FindOptions{})
	testkit.OK(t, err)
	cities, err := Run(t.Context(), plan, opts)
	testkit.OK(t, err)
	return cities
}

func runOne(t testing.TB, opts Options, inputs ...string) City {
	t.Helper()
	cities := run(t, opts, inputs...)
	if len(cities) != 1 {
		t.Fatalf("want one city, got %+v", cities)
	}
	return cities[0]
}
