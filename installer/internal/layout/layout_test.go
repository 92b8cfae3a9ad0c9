package layout

import (
	"errors"
	"path/filepath"
	"testing"

	"github.com/lifeplay-revival/reprise/internal/testutil/testkit"
)

func TestTheGameIsChosenByItsMarks(t *testing.T) {
	dir := t.TempDir()
	for _, file := range []string{
		"LifePlay/LifePlay.exe", "LifePlay/Engine/Binaries/x.dll", "LifePlay/LifePlay/Binaries/Win64/Shipping.exe",
		// Packs unzipped one level too high, and one too deep.
		"LifePlay/Content/Modules/p/x", "LifePlay/LifePlay/LifePlay/Mods/p/Content/Paks/x", "LifePlay/LifePlay/LifePlay/Content/Modules/p/x",
		"Other/x", "Bare/LifePlay/x",
	} {
		testkit.Write(t, filepath.Join(dir, file), "")
	}
	game := filepath.Join(dir, "LifePlay", "LifePlay")
	for _, named := range []string{
		".", "LifePlay", "LifePlay/LifePlay.exe", "LifePlay/Engine/Binaries", "LifePlay/LifePlay",
		"LifePlay/LifePlay/Binaries/Win64/Shipping.exe", "LifePlay/LifePlay/LifePlay", "LifePlay/LifePlay/LifePlay/Mods/p",
	} {
		if f, err := Find(filepath.Join(dir, named), ""); err != nil || f.Game != game || f.Unmarked {
			t.Errorf("%s: %+v, %v", named, f, err)
		}
	}
	for _, named := range []string{"Other", "LifePlay/LifePlay/Mistyped", "Other/x"} {
		if f, err := Find(filepath.Join(dir, named), ""); !errors.Is(err, ErrNoGame) {
			t.Errorf("%s: %+v, %v", named, f, err)
		}
	}
	if f, err := Find(filepath.Join(dir, "Bare"), ""); err != nil || !f.Unmarked {
		t.Errorf("a folder with only the name: %+v, %v", f, err)
	}
	t.Chdir(filepath.Join(game, "LifePlay", "Mods"))
	if f, err := Find("", ""); err != nil || f.Game != game {
		t.Errorf("from the stray folder: %+v, %v", f, err)
	}
}
