package cooked_test

import (
	"path/filepath"
	"testing"

	"github.com/lifeplay-revival/reprise/fixtures"
	"github.com/lifeplay-revival/reprise/internal/pack"
	"github.com/lifeplay-revival/reprise/internal/pack/cooked"
	"github.com/lifeplay-revival/reprise/internal/pack/mount"
	"github.com/lifeplay-revival/reprise/internal/testutil/testkit"
)

// The pack is the worst case: nothing is under Oodle, so every byte is hashed.
func BenchmarkRead(b *testing.B) {
	path := filepath.Join(b.TempDir(), "lyon.zip")
	testkit.OK(b, fixtures.WritePack(path, fixtures.PackOptions{City: "Lyon", PayloadSize: 130e6, Container: &options{}}))
	m, err := mount.Open(path, pack.Name{}, "")
	testkit.OK(b, err)
	defer m.Close()
	b.Run("baseline: CRC only", func(b *testing.B) {
		for b.Loop() {
			testkit.OK(b, m.Verify(b.Context()))
		}
	})
	b.Run("facts", func(b *testing.B) {
		for b.Loop() {
			_, err := cooked.Read(b.Context(), m.ID, cooked.InMount(m))
			testkit.OK(b, err)
		}
	})
	b.Run("engine", func(b *testing.B) {
		for b.Loop() {
			testkit.OK(b, cooked.CheckEngine(b.Context(), cooked.InMount(m), ""))
		}
	})
}
