package setup

import (
	"path/filepath"
	"testing"

	"github.com/lifeplay-revival/reprise/fixtures"
	"github.com/lifeplay-revival/reprise/installer"
	"github.com/lifeplay-revival/reprise/internal/testutil/testkit"
)

func TestRecall(t *testing.T) {
	dir := t.TempDir()
	for _, name := range []string{"chosen", "turned down", "new"} {
		testkit.OK(t, fixtures.WriteGame(filepath.Join(dir, name)))
	}
	path, chosen := filepath.Join(dir, "config", "citymaps.json"), filepath.Join(dir, "chosen", "LifePlay")
	t.Chdir(filepath.Join(dir, "turned down"))
	testkit.OK(t, Save(path, Setup{Game: chosen, Index: "https://index.test/", GameVersion: "2026.10"}))
	remembered := installer.Options{Game: chosen, ExtraIndex: "https://index.test/", GameVersion: "2026.10"}
	for _, c := range []struct {
		from       string
		opts, want installer.Options
	}{
		{from: ".", want: remembered},
		{from: "chosen", want: remembered},
		{from: "turned down", want: remembered},
		{from: "new"},
		{".", installer.Options{Game: "named"}, installer.Options{Game: "named"}},
	} {
		t.Chdir(filepath.Join(dir, c.from))
		if _, err := Recall(path, &c.opts); err != nil || c.opts != c.want {
			t.Errorf("from %s: %+v, %v", c.from, c.opts, err)
		}
	}
}
