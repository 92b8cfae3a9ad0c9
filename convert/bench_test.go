package convert

import (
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
		testkit.OK(b, runOne(b, Options{Dir: b.TempDir()}, zip).Err)
	}
}
