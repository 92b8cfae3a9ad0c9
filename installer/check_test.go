package installer

import (
	"os"
	"path/filepath"
	"strings"
	"testing"

	"github.com/lifeplay-revival/reprise/fixtures"
	"github.com/lifeplay-revival/reprise/internal/testutil/testenv"
)

func TestTryPackAcceptsTheReferencePacks(t *testing.T) {
	paths, _ := filepath.Glob(testenv.Shared(t, "packs", "*.zip"))
	if len(paths) == 0 {
		t.Fatal("no reference packs")
	}
	for _, path := range paths {
		name, err := ParsePackName(filepath.Base(path))
		if err != nil {
			t.Fatal(err)
		}
		scratch := t.TempDir()
		info, err := TryPack(t.Context(), path, scratch, CheckOptions{Name: name})
		if err != nil {
			t.Fatal(err)
		}
		if got := (PackName{info.ID, info.Version, info.GameVersion}); got != name || len(info.Files) != 6 {
			t.Errorf("%s: %+v", path, info)
		}
		if left, _ := os.ReadDir(scratch); len(left) > 0 {
			t.Errorf("the scratch game was left: %v", left)
		}
	}
}

func TestCheckPackHoldsThePackToItsName(t *testing.T) {
	path := filepath.Join(t.TempDir(), "draft")
	if err := fixtures.WritePack(path, fixtures.PackOptions{City: "Oslo"}); err != nil {
		t.Fatal(err)
	}
	if info, err := CheckPack(t.Context(), path, CheckOptions{}); err != nil || info.ID != "lpm_city_oslo" || info.Title != "Oslo" {
		t.Errorf("without a name: %+v, %v", info, err)
	}
	for want, opts := range map[string]CheckOptions{
		"is outside LifePlay/Mods/lpm_city_rome/": {Name: PackName{ID: "lpm_city_rome"}},
		`VersionName "1.0.1"`:                     {Name: PackName{Version: "1.0.2"}},
		"needs LifePlay 2026.10.2.2a":             {Name: PackName{GameVersion: "2026.10.2.2"}},
		"would crash the game":                    {EngineVersion: "5.9"},
	} {
		if _, err := CheckPack(t.Context(), path, opts); err == nil || !strings.Contains(err.Error(), want) {
			t.Errorf("%+v: got %v, want %q", opts, err, want)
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
	if _, err := TryPack(t.Context(), path, t.TempDir(), CheckOptions{}); err == nil || !strings.Contains(err.Error(), ".ucas is damaged in the zip") {
		t.Errorf("got %v", err)
	}
}
