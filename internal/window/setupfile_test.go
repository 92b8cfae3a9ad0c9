package window

import (
	"path/filepath"
	"testing"

	"github.com/lifeplay-revival/reprise/fixtures"
	"github.com/lifeplay-revival/reprise/installer"
	"github.com/lifeplay-revival/reprise/internal/testutil/testkit"
)

func TestTheChosenGameAndOneNearby(t *testing.T) {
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
		other      string
	}{
		{from: ".", want: remembered},
		{from: "chosen", want: remembered},
		{from: "turned down", want: remembered},
		{from: "new", want: remembered, other: filepath.Join(dir, "new", "LifePlay")},
		{from: "new", opts: installer.Options{Game: "named"}, want: installer.Options{Game: "named"}},
	} {
		t.Chdir(filepath.Join(dir, c.from))
		if s, err := Read(path, c.opts); err != nil || s.Apply(c.opts) != c.want || s.OtherGame() != c.other {
			t.Errorf("from %s: %+v, %q, %v", c.from, s.Apply(c.opts), s.OtherGame(), err)
		}
	}
}
