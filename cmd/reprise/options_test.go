package main

import (
	"testing"

	"github.com/lifeplay-revival/reprise/cmd/reprise/internal/state"
	"github.com/lifeplay-revival/reprise/internal/testutil/testkit"
)

func TestAnOptionStaysUntilAnEmptyValueClearsIt(t *testing.T) {
	for _, c := range []struct{ flag, value, file, with, without string }{
		{"--sources", "dates.csv", "ODbL.txt", "2018-08-31", "NEW Maps"},
		{"--collection", "Mine", "ODbL.txt", "Mine", "NEW Maps"},
		{"--collection-url", "https://maps.example/mine", "ODbL.txt", "maps.example", "NEW Maps"},
		{"--odbl-template", "notice.tmpl", "ODbL.txt", "Our notice.", "OpenStreetMap"},
		{"--licence-text", "terms.txt", "LICENCE.txt", "New terms.", "Personal use."},
		{"--inherited-text", "author.txt", "CREDITS.txt", "By its author.", "not recorded"},
		{"--classic-line", "In 3D.", "CREDITS.txt", "In 3D.", "classic 3D buildings"},
	} {
		t.Run(c.flag, func(t *testing.T) {
			t.Parallel()
			w := newWorld(t, map[string]string{"Pau": "1.0.0"})
			w.write("notice.tmpl", "Our notice. {{.Credit}} {{.LicenceURI}}")
			w.write("terms.txt", "New terms.")
			w.write("author.txt", "By its author.")
			w.run(0, plain("--packs", "old", c.flag, c.value)...)
			w.agreesWithDryRun(w.status())
			testkit.Has(t, w.run(0, plain("--redo")...), "0 made, 1 already done")
			testkit.Has(t, w.memberOf(packOf("Pau"), c.file), c.with)

			w.run(1, plain(c.flag+"=")...)
			w.is("Pau", state.OutOfDate)
			w.follow(w.status()["Pau"].Next)
			text := w.memberOf(packOf("Pau"), c.file)
			testkit.Has(t, text, c.without)
			lacks(t, text, c.with)
			w.wantCalls("Pau", 2)
		})
	}
}

func TestProvenanceCountsForTheFolderAndWordingForTheChosenCities(t *testing.T) {
	t.Parallel()
	w := newWorld(t, map[string]string{"Oslo": "1.0.1", "Pau": "1.0.1", "Riga": "1.0.1"})
	w.write("terms.txt", "New terms.")
	w.write("riga.csv", "zip;date\nRiga.zip;2020-02-02\n")
	w.run(0, night("--only", "Oslo", "--collection", "Mine", "--licence-text", "terms.txt")...)
	w.run(0, plain("--only", "Riga", "--sources", "riga.csv")...)
	w.run(0, plain()...)
	for city, want := range map[string][]string{
		"Oslo": {"Mine (2018-08-31)", "New terms."}, "Pau": {"Mine (2018-08-31)", "Personal use."}, "Riga": {"Mine (2020-02-02)", "Personal use."},
	} {
		testkit.Has(t, w.memberOf(packOf(city), "ODbL.txt")+w.memberOf(packOf(city), "LICENCE.txt"), want...)
	}
}

func TestAnOptionThatCannotApplyIsSaid(t *testing.T) {
	t.Parallel()
	w := newWorld(t, map[string]string{"Oslo": "1.0.1"})
	w.write("terms.txt", "New terms.")
	w.run(0, night("--version", "1.0.4")...)
	made := w.hash(packAt("Oslo", "1.0.4"))
	out, _ := w.command(night("--version", "1.0.3", "--licence-text", "terms.txt")...).CombinedOutput()
	testkit.Has(t, string(out), "--licence-text", "1.0.3", "1.0.4")
	w.wantFile(packAt("Oslo", "1.0.4"), made)
}

func TestRedoKeepsTheWordingAndGameThatARecipeHas(t *testing.T) {
	made := workOf("Pau", "made-1.0.2.json")
	for name, lose := range map[string]func(world){
		"its record is gone": func(w world) { w.remove(made) },
		"it was edited": func(w world) {
			w.write(recipeOf("Pau"), sizeControl.ReplaceAllString(w.read(recipeOf("Pau")), `"octets": [1, 90000`))
			w.run(0, night("--redo")...)
		},
		"its wording was edited in a folder of the first release": func(w world) {
			w.edit(recipeOf("Pau"), "New terms.", "New terms. By hand.")
			w.remove("night/work/state.json", "night/night.json")
		},
		"a folder of the first release": func(w world) {
			w.remove(made, "night/work/state.json", "night/work/hashes.json")
			w.write("night/night.json", `{"format": 1, "work": "work", "cities": []}`)
		},
	} {
		t.Run(name, func(t *testing.T) {
			t.Parallel()
			w := newWorld(t, map[string]string{"Pau": "1.0.0"})
			w.write("terms.txt", "New terms.")
			w.write("author.txt", "By its author.")
			w.run(0, night("--licence-text", "terms.txt", "--inherited-text", "author.txt", "--classic-line", "In 3D.", "--for-game", "2026.11.1")...)
			lose(w)
			licence := licenceText.FindString(w.read(recipeOf("Pau")))
			w.edit("dates.csv", "Pau.zip;2018", "Pau.zip;2019")
			w.run(0, night("--redo")...)
			w.is("Pau", state.Published)
			testkit.Has(t, w.member("Pau", "ODbL.txt"), "2019-08-31")
			testkit.Has(t, w.member("Pau", "LICENCE.txt"), "New terms.")
			testkit.Has(t, w.read(recipeOf("Pau")), licence)
			testkit.Has(t, w.member("Pau", "CREDITS.txt"), "By its author.", "In 3D.")
			testkit.Has(t, w.member("Pau", ".lpmod"), "2026.11.1")
		})
	}
}
