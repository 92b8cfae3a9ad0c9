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
	before, lower := w.made(), w.hash(packOf("Pau"))
	w.write(script, "second")
	testkit.Has(t, w.run(0, night("--version", "1.0.2", "--recook", "--until", "2020-01-01 07:00")...), "remaining: Pau")
	w.run(0, night("--version", "1.0.2")...)
	w.holds("1.0.3", 4)
	w.wantFile(packOf("Pau"), lower)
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
		w.run(0, append(produce, "--version", "1.0.2")...)
		if !slices.Equal(w.entry("Oslo").URLs, []string{"https://a.example/3"}) {
			t.Errorf("got %v", w.entry("Oslo").URLs)
		}
	}
	testkit.Has(t, w.read("night/LPCityMaps.json"), `"titre": "By its author."`)
}

func TestEveryViewGoesByTheRememberedOptionsAndTheSettings(t *testing.T) {
	t.Parallel()
	w := newWorld(t, map[string]string{"Oslo": "1.0.1", "Pau": "1.0.1"})
	produce := []string{"produce", "maps", "-o", "night", "--packs", "old"}
	w.run(0, append(produce, "--only", "Oslo", "--sources", "dates.csv")...)
	w.run(0, append(produce, "--only", "Pau", "--version", "1.0.3")...)
	w.edit("dates.csv", "2018", "2019")
	testkit.Has(t, w.run(0, "status", "night"), "run: reprise produce maps -o night --only Oslo --redo\n")
	dates := strings.Replace(w.read("dates.csv"), "2019", "2018", 1)
	w.write("dates.csv", dates+"Lyon.zip;never\n")
	w.is("Oslo", state.Failed, "dates.csv")

	w.write("dates.csv", dates)
	w.write("reprise.toml", "inputs = ['maps']\noutput = 'night'\ncollection = 'Mine'\n")
	testkit.Has(t, w.run(1, "index", "--packs", "night/packs", "--base-url", "https://packs.example", "-o", "other.json"), "Pau: withheld")
	w.run(0, "report", "night")
	if states := w.reportStates(); states["Pau"] != string(state.OutOfDate) {
		t.Errorf("the report has %v", states)
	}
}

// halfReissued has made Oslo's 1.0.3, and left Pau's and Riga's for later.
func halfReissued(t *testing.T, more ...string) world {
	t.Helper()
	w := newWorld(t, map[string]string{"Oslo": "1.0.1", "Pau": "1.0.1", "Riga": "1.0.1"})
	w.write("terms.txt", "New terms.")
	w.run(0, night()...)
	w.run(0, night(append(more, "--version", "1.0.3", "--licence-text", "terms.txt", "--limit", "1")...)...)
	return w
}

func TestAPlainRunGoesOnWithAReissueAndSaysSo(t *testing.T) {
	t.Parallel()
	w := halfReissued(t)
	testkit.Has(t, w.run(0, "status", "night"), "2 cities", "1.0.3", "--version")
	firstLines, _, _ := strings.Cut(w.run(0, plain()...), "VILLE ")
	testkit.Has(t, firstLines, "2 cities", "1.0.3", "--version")
	testkit.Has(t, w.memberOf(packAt("Riga", "1.0.3"), "LICENCE.txt"), "New terms.")
	lacks(t, w.run(0, "status", "night"), "--version")
}

func TestAReissueIsCalledOffWithItsWordingAndGame(t *testing.T) {
	for _, flag := range []string{"--version=1.0.2", "--version="} {
		t.Run(flag, func(t *testing.T) {
			t.Parallel()
			w := halfReissued(t, "--for-game", "2026.11.1")
			testkit.Has(t, w.run(0, plain("--only", "Pau", flag)...), "0 made")
			w.run(0, plain()...)
			w.is("Pau", state.Published)
			w.wantCalls("Pau", 0)
			if pau, riga := w.entry("Pau").Version, w.entry("Riga").Version; pau != "1.0.2" || riga != "1.0.3" {
				t.Errorf("the index has Pau %s and Riga %s", pau, riga)
			}
		})
	}
}

func TestAReissueForAnotherUnrealIsPublished(t *testing.T) {
	t.Parallel()
	w := newWorld(t, map[string]string{"Oslo": "1.0.1", "Pau": "1.0.1"})
	w.run(0, night()...)
	w.write(script, "unreal 5.9")
	w.run(0, night("--only", "Pau", "--version", "1.0.3", "--for-game", "2026.11.1", "--engine-version", "5.9", "--until", "2020-01-01 07:00")...)
	w.run(0, night()...)
	w.is("Oslo", state.Published)
	w.is("Pau", state.Published)
	testkit.Has(t, w.member("Pau", ".uplugin"), "1.0.3", "5.9.0")
	w.viewsAgree(w.status())
	w.run(0, "index", "--packs", "night/packs", "--base-url", "https://packs.example", "-o", "other.json")
	testkit.Has(t, w.read("other.json"), "lpm_city_oslo-1.0.2", "lpm_city_pau-1.0.3")
}

func TestTheLastGameOfAnEntryEndsTheYearOfItsOwn(t *testing.T) {
	t.Parallel()
	w := newWorld(t, map[string]string{"Oslo": "1.0.1", "Pau": "1.0.1"})
	w.run(0, night()...)
	w.run(0, night("--only", "Pau", "--version", "1.0.3", "--for-game", "2027.1.5")...)
	if oslo, pau := w.entry("Oslo").GameMax, w.entry("Pau").GameMax; oslo != "2026.12.99" || pau != "2027.12.99" {
		t.Errorf("jeu_max is %s for Oslo and %s for Pau", oslo, pau)
	}
}
