package main

import (
	"fmt"
	"os"
	"slices"
	"testing"

	"github.com/lifeplay-revival/reprise/cmd/reprise/internal/state"
	"github.com/lifeplay-revival/reprise/fixtures"
	"github.com/lifeplay-revival/reprise/internal/testutil/testengine"
	"github.com/lifeplay-revival/reprise/internal/testutil/testkit"
)

var fiveCities = []string{"Agen", "Bern", "Oslo", "Pau", "Riga"}

func fiveToCook(t *testing.T) world {
	t.Helper()
	bases := map[string]string{}
	for _, city := range fiveCities {
		bases[city] = "1.0.0"
	}
	return newWorld(t, bases)
}

func (w world) engineStarts() (cities []string) {
	return slices.DeleteFunc(slices.Clone(fiveCities), func(city string) bool { return w.engineCalls(city) == 0 })
}

func TestThreeLikeFailuresInARowStopTheEngine(t *testing.T) {
	t.Parallel()
	w := fiveToCook(t)
	w.city("Rome.zip", "Rome", 3)
	w.base(fixtures.PackOptions{City: "Rome"})
	w.write(script, "fail")
	testkit.Has(t, w.run(1, night()...), "1 made, 0 already done, 3 failed, 2 remaining")
	if started, counts := w.engineStarts(), w.folderStatus().Counts; len(started) != 3 || counts[state.Failed] != 3 {
		t.Errorf("the engine was started for %v; status has %v", started, counts)
	}

	// Those that failed go last, so three bad cities can't keep the others from the engine.
	w.run(1, night()...)
	if started := w.engineStarts(); len(started) != 5 {
		t.Errorf("after two nights, the engine was started for %v", started)
	}
	w.write(script, "fixed")
	testkit.Has(t, w.run(0, night()...), "5 made")
}

func TestOtherFailuresDoNotStopTheEngine(t *testing.T) {
	for name, c := range map[string]struct {
		faults []string
		want   string
	}{
		"other causes":      {[]string{"fail", "no lpmod", "fail", "fail", ""}, "4 failed, 0 remaining"},
		"a success between": {[]string{"fail", "fail", "", "fail", "fail"}, "4 failed, 0 remaining"},
	} {
		t.Run(name, func(t *testing.T) {
			t.Parallel()
			w := fiveToCook(t)
			for i, city := range fiveCities {
				w.write(workOf(city, testengine.FaultFile), c.faults[i])
			}
			testkit.Has(t, w.run(1, night("--jobs", "1")...), "1 made", c.want)
		})
	}
}

func TestACityThatIsNeverPackedTakesNoPlaceInTheLimit(t *testing.T) {
	t.Parallel()
	w := newWorld(t, map[string]string{"00BathCC": "", "Agen": "1.5.1", "CentralLondon": "", "Oslo": "1.0.1", "Pau": "1.0.1"})
	testkit.Has(t, w.run(0, night("--limit", "1")...), "1 made", "remaining: Pau\n")
	w.is("Oslo", state.Published)
}

func TestAnInputThatIsNotFoundIsAStandingFailureAndErasesNoOther(t *testing.T) {
	for name, lose := range map[string]func(world){
		"missing at the start": func(w world) { w.run(1, "convert", "wed", "thursday", "-o", "night", "--resume", "--report") },
		"moved afterwards": func(w world) {
			testkit.OK(w, writeCity(w.path("thursday/Pau.zip"), "Pau", 3))
			w.run(1, "convert", "wed", "thursday", "-o", "night", "--resume")
			testkit.OK(w, os.Rename(w.path("thursday"), w.path("elsewhere")))
			w.run(0, "report", "night")
		},
	} {
		t.Run(name, func(t *testing.T) {
			t.Parallel()
			w := newWorld(t, nil)
			testkit.OK(t, writeCity(w.path("wed/Oslo.zip"), "Oslo", 3))
			w.write("wed/Lyon.zip", "<html>")
			w.run(1, "convert", "wed", "-o", "night")
			lose(w)
			testkit.Has(t, fmt.Sprint(w.folderStatus().Problems), "thursday")
			w.is("Lyon", state.Failed, "web page")
			w.reportSays("thursday", "web page")
			lacks(t, w.reportTitle(), "no failure")

			testkit.OK(t, writeCity(w.path("thursday/Riga.zip"), "Riga", 3))
			w.run(1, "convert", "wed", "thursday", "-o", "night", "--resume")
			if problems := w.folderStatus().Problems; len(problems) > 0 {
				t.Errorf("with the input back, got %v", problems)
			}
		})
	}
}

func TestAFailureEndsWhenItsCityIsConvertedFromAnotherFile(t *testing.T) {
	t.Parallel()
	w := newWorld(t, nil)
	w.write("wed/Hong Kong.zip", "<html>")
	w.run(1, "convert", "wed", "-o", "night")
	testkit.OK(t, writeCity(w.path("thu/HongKong.zip"), "HongKong", 3))
	w.run(0, "convert", "thu", "-o", "night", "--report")
	if status := w.folderStatus(); len(status.Cities) != 1 || status.Counts[state.Converted] != 1 || len(status.Problems) > 0 {
		t.Errorf("got %+v", status)
	}
	testkit.Has(t, w.reportTitle(), "no failure")
}

func TestADamagedBaseIsNamedAsSuch(t *testing.T) {
	for _, version := range []string{"1.0.0", "1.0.1"} {
		t.Run(version, func(t *testing.T) {
			t.Parallel()
			w := newWorld(t, map[string]string{"Pau": version})
			base := fixtures.PackOptions{City: "Pau", Version: version}
			w.damage("old/" + base.ZipName())
			out := w.run(1, night()...)
			w.is("Pau", state.Failed, base.ZipName(), "damaged")
			lacks(t, out, "the new pack", ".reprise-draft")

			w.base(base)
			lacks(t, w.status()["Pau"].Why, "damaged")
			w.run(0, night("--redo")...)
		})
	}
}

func TestACauseThatAChangeHasMadeObsoleteIsNotShown(t *testing.T) {
	for name, change := range map[string]func(world){
		"source": func(w world) { w.city("Pau.zip", "Pau", 50) },
		"base":   func(w world) { w.base(fixtures.PackOptions{City: "Pau"}) },
		"recipe": func(w world) { w.edit(recipeOf("Pau"), "Personal use. ", "") },
		"option": func(w world) { w.write("reprise.toml", "inputs = ['maps']\noutput = 'night'\nversion = '1.0.3'\n") },
	} {
		t.Run(name, func(t *testing.T) {
			t.Parallel()
			w := newWorld(t, map[string]string{"Pau": "1.0.0"})
			w.write(script, "fail")
			w.run(1, night()...)
			w.is("Pau", state.Failed, "out of shaders")
			change(w)
			lacks(t, w.run(0, "status", "night"), "out of shaders")
		})
	}
}
