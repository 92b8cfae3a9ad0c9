package main

import (
	"os"
	"slices"
	"strings"
	"testing"

	"github.com/lifeplay-revival/reprise/cmd/reprise/internal/state"
	"github.com/lifeplay-revival/reprise/fixtures"
	"github.com/lifeplay-revival/reprise/internal/testutil/testkit"
)

func reissued(t *testing.T) world {
	t.Helper()
	w := newWorld(t, map[string]string{"Pau": "1.0.0"})
	w.write("terms.txt", "New terms.")
	w.write("author.txt", "By its author.")
	w.run(0, night()...)
	w.run(0, night("--version", "1.0.3", "--licence-text", "terms.txt", "--inherited-text", "author.txt")...)
	return w
}

// holds checks that Pau is published as that version, with the new wording and after so many engine steps in all.
func (w world) holds(version string, calls int) {
	w.Helper()
	w.is("Pau", state.Published)
	name := w.status()["Pau"].Pack
	files := testkit.Unzip(w, w.path("night/packs/"+name))
	const module = "LifePlay/Content/Modules/lpm_city_pau/"
	testkit.Has(w, name+files[module+"LICENCE.txt"]+files[module+"CREDITS.txt"], version, "New terms.", "By its author.")
	w.wantCalls("Pau", calls)
}

func TestAChangeBelowAReissueReachesIt(t *testing.T) {
	for name, c := range map[string]struct {
		change func(world)
		why    string
		calls  int
	}{
		"replaced base": {func(w world) { w.base(fixtures.PackOptions{City: "Pau", Version: "1.0.0", Seed: 1}) }, "the 1.0.2 pack", 4},
		"newer base":    {func(w world) { w.base(fixtures.PackOptions{City: "Pau"}) }, "the 1.0.2 pack", 2},
		"source":        {func(w world) { w.city("Pau.zip", "Pau", 50) }, "differs", 4},
	} {
		t.Run(name, func(t *testing.T) {
			t.Parallel()
			w := reissued(t)
			c.change(w)
			testkit.OK(t, os.Remove(w.path(packOf("Pau"))))
			w.is("Pau", state.OutOfDate, c.why)
			w.run(0, night("--version", "1.0.4", "--redo")...)
			w.holds("1.0.4", c.calls)
		})
	}
}

func TestRecookingAReissueCooksItsOwnVersion(t *testing.T) {
	t.Parallel()
	w := reissued(t)
	before := w.made()
	testkit.Has(t, w.run(0, night("--version", "1.0.2", "--recook", "--until", "2020-01-01 07:00")...), "remaining: Pau")
	w.run(0, night("--version", "1.0.2")...)
	w.holds("1.0.3", 4)
	w.lostNothingOf(before)
}

func TestAFailedReissueStaysFailedAndIsTakenLast(t *testing.T) {
	t.Parallel()
	w := newWorld(t, map[string]string{"Agen": "1.0.1", "Oslo": "1.0.1"})
	w.run(0, night("--only", "Agen")...)
	w.write(script, "fail")
	w.run(1, night("--only", "Agen", "--version", "1.0.3", "--for-game", "2026.11.1")...)
	testkit.Has(t, w.run(0, night("--limit", "1")...), "1 made", "remaining: Agen")
	w.is("Agen", state.Failed, "out of shaders")
}

func TestALinkOfAnEarlierVersionNeverComesBack(t *testing.T) {
	t.Parallel()
	w := newWorld(t, map[string]string{"Oslo": "1.0.1", "Pau": "1.0.1"})
	produce := []string{"produce", "maps", "-o", "night", "--packs", "old", "--only", "Oslo", "--links", "links.csv"}
	w.write("links.csv", "Oslo;https://a.example/2\n")
	w.run(0, produce...)
	w.write("author.txt", "By its author.")
	w.run(0, append(produce, "--version", "1.0.3", "--inherited-text", "author.txt")...)
	if list := w.read("night/to-upload.csv"); !strings.Contains(list, "oslo-1.0.3") || strings.Contains(list, "pau") {
		t.Errorf("to upload: %s", list)
	}
	w.write("links.csv", "Oslo;https://a.example/2\nOslo;https://a.example/3\n")
	for range 2 {
		if w.run(0, append(produce, "--version", "1.0.2")...); !slices.Equal(w.entry("Oslo").URLs, []string{"https://a.example/3"}) {
			t.Errorf("got %v", w.entry("Oslo").URLs)
		}
	}
	testkit.Has(t, w.read("night/LPCityMaps.json"), `"titre": "By its author."`)
}

func TestEveryViewGoesByTheSettingsAndByEachLotsOwnCommand(t *testing.T) {
	t.Parallel()
	w := newWorld(t, map[string]string{"Oslo": "1.0.1", "Pau": "1.0.1"})
	produce := []string{"produce", "maps", "-o", "night", "--packs", "old"}
	w.run(0, append(produce, "--only", "Oslo", "--sources", "dates.csv")...)
	w.run(0, append(produce, "--only", "Pau", "--version", "1.0.3")...)
	w.edit("dates.csv", "2018", "2019")
	testkit.Has(t, w.run(0, "status", "night"), "--packs old --sources dates.csv --only Oslo --redo\n")
	w.write("dates.csv", w.read("dates.csv")+"Lyon.zip;never\n")
	w.is("Oslo", state.Failed, "dates.csv")

	w.write("reprise.toml", "inputs = ['maps']\noutput = 'night'\ncollection = 'Mine'\n")
	testkit.Has(t, w.run(1, "index", "--packs", "night/packs", "--base-url", "https://packs.example", "-o", "other.json"), "Pau: withheld")
	w.run(0, "report", "night")
	if states := w.reportStates(); states["Pau"] != string(state.OutOfDate) {
		t.Errorf("the report has %v", states)
	}
}
