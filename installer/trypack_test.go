package installer

import (
	"os"
	"path/filepath"
	"strings"
	"testing"

	"github.com/lifeplay-revival/reprise/fixtures"
	"github.com/lifeplay-revival/reprise/internal/pack"
	"github.com/lifeplay-revival/reprise/internal/testutil/testenv"
)

func TestTryPackAcceptsTheReferencePacks(t *testing.T) {
	paths, _ := filepath.Glob(testenv.Shared(t, "packs", "*.zip"))
	if len(paths) == 0 {
		t.Fatal("no reference packs")
	}
	for _, path := range paths {
		name, err := pack.ParseName(filepath.Base(path))
		if err != nil {
			t.Fatal(err)
		}
		scratch := t.TempDir()
		info, err := TryPack(t.Context(), path, scratch, pack.CheckOptions{Name: name})
		if err != nil {
			t.Fatal(err)
		}
		if info.Name != name || info.Files != 6 || len(info.Warnings) > 0 {
			t.Errorf("%s: %+v", path, info)
		}
		if left, _ := os.ReadDir(scratch); len(left) > 0 {
			t.Errorf("the scratch game was left: %v", left)
		}
	}
}

func TestTryPackFindsDamagedContent(t *testing.T) {
	path := filepath.Join(t.TempDir(), "pack.zip")
	if err := fixtures.WritePack(path, fixtures.PackOptions{City: "Oslo"}); err != nil {
		t.Fatal(err)
	}
	data, _ := os.ReadFile(path)
	data[len(data)/2] ^= 1
	if err := os.WriteFile(path, data, 0o666); err != nil {
		t.Fatal(err)
	}
	if _, err := TryPack(t.Context(), path, t.TempDir(), pack.CheckOptions{}); err == nil || !strings.Contains(err.Error(), ".ucas is damaged in the zip") {
		t.Errorf("got %v", err)
	}
}

// The pack is as large as Tokyo's.
func BenchmarkTryPack(b *testing.B) {
	path, scratch := filepath.Join(b.TempDir(), "pack.zip"), b.TempDir()
	if err := fixtures.WritePack(path, fixtures.PackOptions{City: "Tokyo", PayloadSize: 130e6}); err != nil {
		b.Fatal(err)
	}
	for b.Loop() {
		if _, err := TryPack(b.Context(), path, scratch, pack.CheckOptions{}); err != nil {
			b.Fatal(err)
		}
	}
}
