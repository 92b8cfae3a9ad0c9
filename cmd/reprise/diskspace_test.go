package main

import (
	"strings"
	"testing"

	"github.com/lifeplay-revival/reprise/cmd/reprise/internal/state"
	"github.com/lifeplay-revival/reprise/internal/testutil/testkit"
)

func TestWhatIsPublishedIsNeverCookedTwice(t *testing.T) {
	checkpoints := workOf("Pau", "engine")
	for name, c := range map[string]struct {
		base    string
		deleted []string
		rebuilt bool
	}{
		"a pack without a cook":      {"1.0.1", []string{packOf("Pau")}, true},
		"a pack with its checkpoint": {"1.0.0", []string{packOf("Pau")}, true},
		"a checkpoint":               {"1.0.0", []string{checkpoints}, true},
		"a pack and its checkpoint":  {"1.0.0", []string{packOf("Pau"), checkpoints}, false},
		"those of a new city":        {"", []string{packOf("Pau"), checkpoints}, false},
	} {
		t.Run(name, func(t *testing.T) {
			t.Parallel()
			w := newWorld(t, map[string]string{"Pau": c.base})
			w.run(0, night()...)
			published, calls := w.hash(packOf("Pau")), w.engineCalls("Pau")
			w.remove(c.deleted...)
			w.is("Pau", state.Published)
			for _, args := range [][]string{night(), night("--redo")} {
				testkit.Has(t, w.run(0, args...), "1 published, 0 to upload")
			}
			w.wantCalls("Pau", calls)
			w.viewsAgree(w.status())
			if w.entry("Pau").SHA256 != published || w.exists(packOf("Pau")) != c.rebuilt {
				t.Errorf("the entry changed, or the pack is there: %v", w.exists(packOf("Pau")))
			}
			if pau := w.status()["Pau"]; !c.rebuilt && pau.Why == "" && len(pau.Warnings) == 0 {
				t.Error("status has no note on the pack that is gone")
			}
		})
	}
}

func TestAnEarlierVersionIsNotOfferedForAPublishedPackThatIsGone(t *testing.T) {
	t.Parallel()
	w := newWorld(t, map[string]string{"Pau": "1.0.0"})
	w.run(0, night()...)
	w.run(0, night("--version", "1.0.3", "--for-game", "2026.11.1")...)
	entry := w.entry("Pau")
	w.remove("night/packs/"+entry.Zip, workOf("Pau", "engine"))
	w.run(0, "report", "night")
	if strings.Contains(w.read("night/report.html"), `id="uploads"`) {
		t.Error("the report has a pack to upload")
	}
	testkit.Has(t, w.run(0, night()...), "1 published, 0 to upload")
	w.wantCalls("Pau", 3)
	if got := w.entry("Pau"); got.SHA256 != entry.SHA256 || w.status()["Pau"].Pack != entry.Zip {
		t.Errorf("the index has %s, and status %s", got.Zip, w.status()["Pau"].Pack)
	}
}

func TestWorkThatNeedsAPackThatIsGoneSaysWhereToGetIt(t *testing.T) {
	for name, flags := range map[string][]string{"reissue": {"--version", "1.0.3"}, "redo": {"--collection", "Mine", "--redo"}} {
		for _, way := range []string{"put back", "recooked"} {
			t.Run(name+", "+way, func(t *testing.T) {
				t.Parallel()
				w := newWorld(t, map[string]string{"Pau": "1.0.0"})
				w.run(0, night()...)
				uploaded := w.read(packOf("Pau"))
				w.remove(packOf("Pau"), workOf("Pau", "engine"))
				testkit.Has(t, w.run(1, night(flags...)...), w.entry("Pau").URLs[0])
				w.wantCalls("Pau", 2)
				hint := w.status()["Pau"].Next
				testkit.Has(t, hint, "--recook")
				if way == "recooked" {
					w.follow(hint)
					w.wantCalls("Pau", 4)
					return
				}
				w.write(packOf("Pau"), uploaded)
				testkit.Has(t, w.run(0, night(flags...)...), "1 made")
				w.wantCalls("Pau", 2)
			})
		}
	}
}

func TestAFinishedPackIsItsOwnCheckpoint(t *testing.T) {
	for name, base := range map[string]string{"with a base": "1.0.0", "new": ""} {
		t.Run(name, func(t *testing.T) {
			t.Parallel()
			w := newWorld(t, map[string]string{"Pau": base})
			w.run(0, night()...)
			w.remove(workOf("Pau", "engine"))
			w.edit("dates.csv", "Pau.zip;2018", "Pau.zip;2019")
			w.run(0, night("--redo")...)
			w.wantCalls("Pau", 2)
			if w.read(packOf("Pau")) != w.fresh("Pau", false) {
				t.Error("a fresh folder makes another pack")
			}
			testkit.Has(t, w.run(0, "status", "night"), "packs", "_ancien", "delete")
		})
	}
}

func TestStatusSaysWhatTheCheckpointsTake(t *testing.T) {
	t.Parallel()
	w := newWorld(t, map[string]string{"Pau": "1.0.0"})
	w.run(0, night()...)
	testkit.Has(t, w.run(0, "status", "night"), "checkpoints", "delete")
}

func TestAnEntryIsNotCalledPublishedOnceAnotherPackHasReplacedIt(t *testing.T) {
	t.Parallel()
	w := newWorld(t, map[string]string{"Oslo": "1.0.1"})
	w.run(0, night()...)
	w.write("terms.txt", "New terms.")
	w.run(0, "produce", "maps", "-o", "night", "--licence-text", "terms.txt", "--redo")
	w.remove(packOf("Oslo"))
	w.is("Oslo", state.Converted, "is missing", "the index has")
}
