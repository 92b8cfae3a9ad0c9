package window

import (
	"fmt"
	"os"
	"path/filepath"
	"strings"
	"testing"
	"time"

	"github.com/lifeplay-revival/reprise/fixtures"
	"github.com/lifeplay-revival/reprise/installer"
	"github.com/lifeplay-revival/reprise/internal/testutil/testhost"
	"github.com/lifeplay-revival/reprise/internal/testutil/testkit"
)

func TestTheChosenGameAndOneNearby(t *testing.T) {
	dir := t.TempDir()
	for _, name := range []string{"chosen", "turned down", "new"} {
		testkit.OK(t, fixtures.WriteGame(filepath.Join(dir, name)))
	}
	s := Setup{Game: filepath.Join(dir, "chosen", "LifePlay"), InsteadOf: filepath.Join(dir, "turned down", "LifePlay")}
	for from, want := range map[string]string{".": "", "chosen": "", "turned down": "", "new": filepath.Join(dir, "new", "LifePlay")} {
		t.Chdir(filepath.Join(dir, from))
		if got := s.OtherGame(); got != want {
			t.Errorf("from %s: %q", from, got)
		}
	}
}

func TestAnEarlierSetupsVersionMovesIntoItsGame(t *testing.T) {
	for savedAfterBuild, want := range map[time.Duration]string{time.Hour: "2026.10", -time.Hour: ""} {
		host := testhost.New(t, t.TempDir())
		host.UpdateGame("a build")
		path := testkit.Write(t, host.Path("citymaps.json"), fmt.Sprintf(`{"format": 1, "game": %q, "game_version": "2026.10", "no_live_index": true}`, host.Path("game")))
		testkit.OK(t, os.Chtimes(path, time.Time{}, time.Now().Add(savedAfterBuild)))
		for range 2 {
			s, warnings := ReadSetup(path)
			in, err := s.Open(t.Context(), s.Apply(installer.Options{Saved: host.Path("saved")}))
			testkit.OK(t, err)
			if in.Game().Version != want || !s.NoLiveIndex || len(warnings) > 0 || strings.Contains(testkit.Read(t, path), "game_version") {
				t.Errorf("saved %v after the build: %+v, %s", savedAfterBuild, in.Game(), testkit.Read(t, path))
			}
		}
	}
}
