package convert

import (
	"fmt"
	"path/filepath"
	"testing"

	"github.com/lifeplay-revival/reprise/fixtures"
	"github.com/lifeplay-revival/reprise/internal/testutil/testkit"
)

// BenchmarkTokyo is for profiles, with -cpuprofile. tools/bench gives the ratios to the baselines.
func BenchmarkTokyo(b *testing.B) {
	zip := filepath.Join(b.TempDir(), "Tokyo.zip")
	tokyo := fixtures.Town(fixtures.TownOptions{Roads: 18_340, Buildings: 129_240, Parks: 900})
	testkit.OK(b, fixtures.WriteCityZip(zip, tokyo, fixtures.ZipOptions{MeshBytes: 100_000_000}))
	b.ReportAllocs()
	for b.Loop() {
		testkit.OK(b, runOne(b, ConvertOptions{Dir: b.TempDir()}, zip).Err)
	}
}

// BenchmarkFind is what a night with nothing to do spends on the whole collection.
func BenchmarkFind(b *testing.B) {
	dir := b.TempDir()
	m := fixtures.Town(fixtures.TownOptions{Roads: 200, Buildings: 1000})
	for i := range 279 {
		name := fmt.Sprint("Town", i)
		opts := fixtures.ZipOptions{Asset: fixtures.AssetOptions{Name: name}, MeshBytes: 100_000}
		testkit.OK(b, fixtures.WriteCityZip(filepath.Join(dir, name+".zip"), m, opts))
	}
	b.ReportAllocs()
	for b.Loop() {
		find(b, dir)
	}
}
