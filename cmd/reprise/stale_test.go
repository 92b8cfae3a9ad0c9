package main

import (
	"errors"
	"maps"
	"os"
	"runtime"
	"strings"
	"testing"
	"time"

	"github.com/lifeplay-revival/reprise/cmd/reprise/internal/state"
	"github.com/lifeplay-revival/reprise/fixtures"
	"github.com/lifeplay-revival/reprise/internal/safefile"
	"github.com/lifeplay-revival/reprise/internal/testutil/testengine"
	"github.com/lifeplay-revival/reprise/internal/testutil/testkit"
)

func TestAChangedInputIsRefusedUntilRedo(t *testing.T) {
	for name, c := range map[string]struct {
		base   string
		change func(world)
		flags  []string
		why    string
		cooks  int
		edited bool
	}{
		"fixed zip":       {base: "1.0.0", change: func(w world) { w.city("Pau_Fixed.zip", "Pau", 50) }, why: "Pau_Fixed.zip differs", cooks: 2},
		"date":            {base: "1.0.0", change: func(w world) { w.edit("dates.csv", "Pau.zip;2018", "Pau.zip;2019") }, why: `now "2019-08-31"`},
		"date, no base":   {change: func(w world) { w.edit("dates.csv", "Pau.zip;2018", "Pau.zip;2019"); w.write(script, "second") }, why: "date"},
		"template":        {base: "1.0.1", change: func(w world) { w.edit("notice.tmpl", " ", ", ") }, why: "--odbl-template"},
		"replaced base":   {base: "1.0.0", change: func(w world) { w.base(fixtures.PackOptions{City: "Pau", Version: "1.0.0", Seed: 1}) }, why: "its base", cooks: 2},
		"newer base":      {base: "1.0.0", change: func(w world) { w.base(fixtures.PackOptions{City: "Pau"}) }, why: "its base is now"},
		"classic line":    {base: "1.0.0", flags: []string{"--classic-line", "In 3D."}, why: "classic line"},
		"bytes":           {base: "1.0.1", flags: []string{"--bytes", "1:90000"}, why: "range of bytes"},
		"shortened texte": {base: "1.0.1", change: func(w world) { w.edit(recipeOf("Pau"), "Personal use. ", "") }, why: "recipe has changed", edited: true},
		"edited controls": {base: "1.0.1", change: func(w world) {
			w.write(recipeOf("Pau"), sizeControl.ReplaceAllString(w.read(recipeOf("Pau")), `"octets": [1, 90000`))
		}, why: "recipe has changed", edited: true},
		"damaged pack": {base: "1.0.0", change: func(w world) { w.damage(packOf("Pau")) }, why: "changed since it was made"},
	} {
		t.Run(name, func(t *testing.T) {
			t.Parallel()
			w := newWorld(t, map[string]string{"Pau": c.base})
			w.run(0, night()...)
			entry, calls := w.entry("Pau"), w.engineCalls("Pau")
			if c.change != nil {
				c.change(w)
			}
			before := w.made()
			out := w.run(1, night(c.flags...)...)
			testkit.Has(t, out, c.why, "--only Pau --redo")
			if n := strings.Count(out, "is out of date"); n > 2 || strings.Contains(out, "is sound") || strings.Contains(out, "Pau: published") {
				t.Errorf("the cause is given %d times, or the pack is praised:\n%s", n, out)
			}
			w.is("Pau", state.OutOfDate, c.why)
			w.viewsAgree(w.status())
			testkit.Has(t, w.run(0, night(append(c.flags, "--redo", "--dry-run")...)...), "would set aside", "already published", "would make 1 pack")
			if !maps.Equal(before, w.made()) || w.entry("Pau").SHA256 != entry.SHA256 {
				t.Error("the city was touched")
			}

			w.run(0, night(append(c.flags, "--redo")...)...)
			w.lostNothingOf(before)
			w.wantCalls("Pau", calls+c.cooks)
			if w.read(packOf("Pau")) != w.fresh("Pau", c.edited, c.flags...) {
				t.Error("a fresh folder makes another pack")
			}
			// A recipe option that isn't given changes nothing.
			testkit.Has(t, w.run(0, night()...), "0 made, 1 already done, 0 failed, 0 remaining, 1 published, 0 to upload")
		})
	}
}

func TestAConversionThatWasMovedAwayDoesNotHideAStalePack(t *testing.T) {
	t.Parallel()
	w := newWorld(t, map[string]string{"Oslo": "1.0.1"})
	w.run(0, night()...)
	w.city("Oslo_Fixed.zip", "Oslo", 50)
	testkit.OK(t, os.Rename(w.path("night/work/MAPDL1-Oslo/ODbL"), w.path("ODbL")))
	if got := w.status()["Oslo"].State; isSound(got) {
		t.Errorf("Oslo is %s", got)
	}
	w.run(1, night()...)
	w.edit(recipeOf("Oslo"), "Personal use. ", "")
	w.is("Oslo", state.OutOfDate, "another source")
	testkit.Has(t, w.run(0, night("--redo")...), "edited by hand")
}

func TestIndexWithholdsWhatTheFolderKnowsToBeStaleOrDamaged(t *testing.T) {
	t.Parallel()
	w := newWorld(t, map[string]string{"Oslo": "1.0.1", "Pau": "1.0.1", "Riga": "1.0.1"})
	w.run(0, night()...)
	w.damage(packOf("Oslo"))
	w.city("Pau.zip", "Pau", 50)
	out := w.run(1, "index", "--packs", "night/packs", "--base-url", "https://packs.example", "-o", "other.json")
	if other := w.read("other.json"); strings.Contains(other, "oslo") || strings.Contains(other, "pau") || !strings.Contains(other, "riga") {
		t.Errorf("got %s\n%s", other, out)
	}
}

func TestAFailureStandsUntilItsCitySucceedsOrIsGone(t *testing.T) {
	t.Parallel()
	w := newWorld(t, map[string]string{"Oslo": "1.0.1", "Pau": "1.0.0", "Riga": "1.0.1"})
	w.write(script, "fail")
	w.write("maps/Lyon.zip", "<html>")
	w.run(1, night("--only", "Oslo,Pau,Lyon")...)
	published := w.table()["Oslo"]

	// The next lot deletes nothing.
	w.run(0, night("--only", "Riga")...)
	w.viewsAgree(w.status())
	w.is("Pau", state.Failed, "out of shaders")
	w.is("Lyon", state.Failed, "web page")
	if row := w.table()["Oslo"]; !maps.Equal(row, published) || strings.Contains(w.read("night/report.html"), "no failure") {
		t.Errorf("Oslo's row is %v, want %v; or the report has no failure", row, published)
	}

	w.write(script, "fixed")
	w.run(0, "pack", recipeOf("Pau"), "-o", "night/packs", "--engine", "engine", "--engine-arg", script)
	w.wantCalls("Pau", 4) // a fixed script runs both steps again
	testkit.OK(t, os.Remove(w.path("maps/Lyon.zip")))
	testkit.OK(t, os.Remove(w.path(packOf("Riga"))))
	w.run(0, "report", "night")
	states := w.reportStates()
	if _, stays := w.status()["Lyon"]; stays || states["Pau"] != "packed" || states["Riga"] != "published" {
		t.Errorf("Lyon stays: %v; the report has %v", stays, states)
	}
}

func TestAnOutOfDateCityKeepsItsFactsInTheTable(t *testing.T) {
	t.Parallel()
	w := newWorld(t, map[string]string{"Oslo": "1.0.1"})
	w.run(0, night()...)
	testkit.Has(t, w.run(1, plain("--sources=")...), `"2018-08-31", now none`)
	if row := w.table()["Oslo"]; row["pack_sha256"] != w.hash(packOf("Oslo")) || row["date"] == "" || row["published"] != "yes" || row["cause"] == "" {
		t.Errorf("got %v", row)
	}
}

func TestAnIndexFailureIsAFailure(t *testing.T) {
	t.Parallel()
	w := newWorld(t, map[string]string{"Oslo": "1.0.1"})
	w.run(1, night("--game-max", "2020.1")...)
	w.is("Oslo", state.Failed, "left out of the index")
	w.viewsAgree(w.status())
	w.run(0, night()...)
	w.is("Oslo", state.Published)
}

func TestACityThatWasRefusedForBeingDoneIsNotFailed(t *testing.T) {
	t.Parallel()
	w := newWorld(t, map[string]string{"Oslo": "", "Pau": ""})
	w.run(0, "convert", "maps", "-o", "night", "--only", "Oslo")
	w.run(1, "convert", "maps", "-o", "night", "--only", "Oslo")
	w.is("Oslo", state.Converted)
	w.is("Pau", state.NotStarted)

	recipe := []string{"recipe", "Oslo", "--work", "night", "--new", "--game-version", "2026.1"}
	w.run(0, recipe...)
	w.city("Oslo.zip", "Oslo", 50)
	w.is("Oslo", state.OutOfDate, "differs")
	testkit.Has(t, w.run(1, "convert", "maps", "-o", "night", "--resume"), "reprise convert maps -o night --only Oslo --redo")
	before := w.made()
	w.run(0, "convert", "maps", "-o", "night", "--redo")
	testkit.Has(t, w.run(1, recipe...), "another source", "--redo")
	w.run(0, append(recipe, "--redo")...)
	w.lostNothingOf(before)
	w.is("Oslo", state.Converted)
}

func TestARenamedLooseMapIsOutOfDate(t *testing.T) {
	t.Parallel()
	w := newWorld(t, map[string]string{"Munich": "1.0.1"})
	header, body := fixtures.Asset(fixtures.Town(fixtures.TownOptions{Buildings: 3}), fixtures.AssetOptions{Name: "Munich"})
	w.write("loose/munich.uasset", string(header))
	w.write("loose/munich.uexp", string(body))
	w.run(0, "convert", "loose", "-o", "night/work")
	for _, ext := range []string{".uasset", ".uexp"} {
		// In two steps, since Wine ignores a rename that changes only the case.
		testkit.OK(t, errors.Join(os.Rename(w.path("loose/munich"+ext), w.path("between")), os.Rename(w.path("between"), w.path("loose/Munich"+ext))))
	}
	produce := []string{"produce", "loose", "-o", "night", "--packs", "old"}
	testkit.Has(t, w.run(1, produce...), "spelled munich")
	w.run(0, append(produce, "--redo")...)
	w.is("Munich", state.Packed)
}

func TestRecookRunsTheEngineAgainAndAPlainRunGoesOn(t *testing.T) {
	t.Parallel()
	w := newWorld(t, map[string]string{"Oslo": "1.0.1", "Pau": "1.0.0", "Riga": ""})
	w.run(0, night()...)
	w.write(script, "second")
	testkit.Has(t, w.run(0, night()...), "script has changed", "3 already done")
	testkit.Has(t, w.table()["Pau"]["warnings"], "lost over half its size", "script has changed")
	before := w.made()
	testkit.Has(t, w.run(0, night("--recook", "--limit", "1")...), "already published", "remaining: Pau, Riga", "1 made, 0 already done, 0 failed, 2 remaining")
	testkit.Has(t, w.run(0, night()...), "2 made, 1 already done")
	w.lostNothingOf(before)
	w.wantCalls("Oslo", 2)
	w.wantCalls("Pau", 4)
	w.wantCalls("Riga", 4)
}

func TestANightIsBounded(t *testing.T) {
	t.Parallel()
	w := newWorld(t, map[string]string{"Oslo": "1.0.1", "Pau": "1.0.0", "Hong Kong": "1.0.1"})
	w.write("lot.txt", "Pau\nhongkong\nOslo\n")
	testkit.Has(t, w.run(0, night("--lot", "lot.txt", "--until", "2020-01-01 07:00")...), "remaining: Pau, Hong Kong, Oslo", "0 made")
	testkit.Has(t, w.run(0, night("--lot", "lot.txt", "--limit", "2", "--dry-run")...), "to pack: 2", "would make 2 packs")
	testkit.Has(t, w.run(0, night("--lot", "lot.txt", "--limit", "1")...), "remaining: Hong Kong, Oslo")
	testkit.Has(t, w.run(0, night("--limit", "1")...), "remaining: Oslo\n", "1 made, 1 already done")
	w.is("Oslo", state.NotStarted)

	// A city that can't get a pack takes no place, and costs no conversion.
	w.city("Agen.zip", "Agen", 3)
	testkit.Has(t, w.run(1, "produce", "maps", "-o", "night", "--packs", "old", "--only", "Agen,Oslo", "--limit", "1"), "1 made, 0 already done, 1 failed")
	w.is("Agen", state.Failed, "no earlier pack")
	if safefile.Exists(w.path("night/work/MAPDL1-Agen")) {
		t.Error("Agen was converted")
	}
}

func TestTheReportIsWrittenAfterCtrlC(t *testing.T) {
	t.Parallel()
	if runtime.GOOS == "windows" {
		t.Skip("a test can't send Ctrl-C to one process on Windows")
	}
	w := newWorld(t, map[string]string{"Pau": "1.0.0"})
	w.write(script, "hang")
	cmd := w.command(night()...)
	testkit.OK(t, cmd.Start())
	for deadline := time.Now().Add(time.Minute); w.engineCalls("Pau") < 2 && time.Now().Before(deadline); {
		time.Sleep(10 * time.Millisecond)
	}
	testkit.OK(t, cmd.Process.Signal(os.Interrupt))
	testkit.Says(t, cmd.Wait(), "exit status 1")
	w.is("Pau", state.Converted)
	w.viewsAgree(w.status())
	testkit.Has(t, w.read("night/report.html"), "interrupted")
}

func TestASourceThatChangesDuringACookGivesNoPack(t *testing.T) {
	t.Parallel()
	w := newWorld(t, map[string]string{"Pau": "1.0.0"})
	w.write("night/work/MAPDL1-Pau/"+testengine.FaultFile, "touch source")
	testkit.Has(t, w.run(1, night()...), "while the engine worked")
	if safefile.Exists(w.path(packOf("Pau"))) {
		t.Error("it got a pack")
	}
}

func TestAnInputThatChangesDuringTheNightIsNotPublished(t *testing.T) {
	t.Parallel()
	w := newWorld(t, map[string]string{"Pau": "1.0.0"})
	w.write("night/work/MAPDL1-Pau/"+testengine.FaultFile, "touch template")
	testkit.Has(t, w.run(1, night()...), "changed during the night", "0 made", "0 published")
	w.is("Pau", state.OutOfDate)
}

func TestAReissueOnAPackOfAnotherSourceIsCooked(t *testing.T) {
	t.Parallel()
	w := newWorld(t, map[string]string{"Oslo": "1.0.1", "Pau": "1.0.0"})
	w.run(0, night()...)
	w.city("Oslo.zip", "Oslo", 50)
	w.city("Pau.zip", "Pau", 50)
	w.run(0, night("--version", "1.0.3", "--redo")...)
	w.hasOneSource("Oslo", packAt("Oslo", "1.0.3"))
	w.hasOneSource("Pau", packAt("Pau", "1.0.3"))
	w.wantCalls("Oslo", 2)
	w.wantCalls("Pau", 4)
	w.is("Oslo", state.Published)
	w.is("Pau", state.Published)
}
