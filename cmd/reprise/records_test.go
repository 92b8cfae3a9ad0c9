package main

import (
	"encoding/json"
	"path"
	"strings"
	"testing"

	"github.com/lifeplay-revival/reprise/cmd/reprise/internal/state"
	"github.com/lifeplay-revival/reprise/internal/testutil/testengine"
	"github.com/lifeplay-revival/reprise/internal/testutil/testkit"
)

func TestALostRecordIsSaidAndMadeAgainAndHidesNothing(t *testing.T) {
	harms := map[string]func(world, string){
		"missing": func(w world, name string) { w.remove(name) },
		"empty":   func(w world, name string) { w.write(name, "") },
		"damaged": func(w world, name string) { w.write(name, w.read(name)[:len(w.read(name))/2]) },
	}
	for _, files := range [][]string{
		{"night/night.json"},
		{"night/work/state.json"},
		{"night/work/hashes.json"},
		{workOf("Pau", "made-1.0.2.json"), workOf("Oslo", "made-1.0.2.json")},
		{workOf("Pau", "conversion.json"), workOf("Oslo", "conversion.json")},
	} {
		record := path.Base(files[0])
		for name, harm := range harms {
			t.Run(record+" "+name, func(t *testing.T) {
				t.Parallel()
				// Pau is current, and Oslo out of date.
				w := newWorld(t, map[string]string{"Oslo": "1.0.1", "Pau": "1.0.0"})
				w.run(0, night("--collection", "Mine")...)
				pau := w.hash(packOf("Pau"))
				w.edit("dates.csv", "Oslo.zip;2018", "Oslo.zip;2019")
				for _, file := range files {
					harm(w, file)
				}

				if got := w.status()["Oslo"].State; isSound(got) {
					t.Errorf("Oslo is %s", got)
				}
				w.run(1, "index", "--packs", "night/packs", "--base-url", "https://packs.example", "-o", "other.json")
				if w.exists("other.json") && strings.Contains(w.read("other.json"), "lpm_city_oslo") {
					t.Error("index published Oslo")
				}

				testkit.Has(t, w.run(1, plain()...), record)
				w.is("Oslo", state.OutOfDate)
				w.is("Pau", state.Published)
				w.wantFile(packOf("Pau"), pau)
				w.wantCalls("Pau", 2)
				if !json.Valid([]byte(w.read(files[0]))) {
					t.Errorf("%s wasn't made again", record)
				}
				lacks(t, w.run(0, plain("--only", "Pau")...), files[0])
			})
		}
	}
}

func TestLosingTheWorkFolderLosesNoOptionAndNoCook(t *testing.T) {
	t.Parallel()
	w := newWorld(t, map[string]string{"Oslo": "1.0.1", "Pau": "1.0.0"})
	w.write("terms.txt", "New terms.")
	w.run(0, night("--collection", "Mine", "--licence-text", "terms.txt", "--lot", testkit.Write(t, w.path("lot.txt"), "Pau\nOslo\n"), "--limit", "1")...)
	pau := w.hash(packOf("Pau"))
	w.remove("night/work")
	w.run(0, plain()...)
	w.wantFile(packOf("Pau"), pau)
	w.wantCalls("Pau", 0)
	testkit.Has(t, w.memberOf(packOf("Oslo"), "ODbL.txt"), "Mine (2018-08-31)")
	testkit.Has(t, w.memberOf(packOf("Oslo"), "LICENCE.txt"), "New terms.")
}

func TestAConvertDuringACookKeepsItsFailures(t *testing.T) {
	t.Parallel()
	w := newWorld(t, map[string]string{"Pau": "1.0.0"})
	w.write("more/Lyon.zip", "<html>")
	cmd := w.startUntilCook("Pau", night()...)
	testkit.Has(t, w.run(1, "convert", "more", "-o", "night/work"), "web page")
	w.remove(workOf("Pau", testengine.FaultFile))
	testkit.OK(t, cmd.Wait())
	w.is("Lyon", state.Failed, "web page")
	w.is("Pau", state.Published)
}

func TestACopyOfARecipeIsNoVersion(t *testing.T) {
	for _, name := range []string{"recette-1.0.2 - Copy.json", "recette-1.0.2 (2).json", "recette-1.0.2.old.json"} {
		t.Run(name, func(t *testing.T) {
			t.Parallel()
			w := newWorld(t, map[string]string{"Oslo": "1.0.1"})
			w.run(0, night()...)
			w.write(workOf("Oslo", name), w.read(recipeOf("Oslo")))
			copied := w.hash(workOf("Oslo", name))
			w.is("Oslo", state.Published)
			testkit.Has(t, w.run(0, night()...), "0 made, 1 already done")
			w.edit("dates.csv", "Oslo.zip;2018", "Oslo.zip;2019")
			w.run(0, night("--redo")...)
			testkit.Has(t, w.memberOf(packOf("Oslo"), "ODbL.txt"), "2019-08-31")
			w.wantFile(workOf("Oslo", name), copied)
		})
	}
}
