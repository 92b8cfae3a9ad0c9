package main

import (
	"strings"
	"testing"

	"github.com/lifeplay-revival/reprise/cmd/reprise/internal/state"
	"github.com/lifeplay-revival/reprise/internal/testutil/testkit"
)

func TestAFirstNightMakesWhatItCanAndSaysOnceWhatToSet(t *testing.T) {
	t.Parallel()
	w := newWorld(t, map[string]string{"Bari": "", "Graz": "", "Lund": "1.0.0", "Oslo": "1.0.1"})
	w.write("reprise.toml", "inputs = ['maps']\noutput = 'night'\npacks = ['old']\n")
	for _, dryRun := range [][]string{{"-ABlanc"}, nil} {
		out := w.run(0, append([]string{"produce", "--limit", "5"}, dryRun...)...)
		testkit.Has(t, out, "2 cities are left for want of an earlier pack", "new = true", "1 city is left for want of Unreal",
			"1 pack will have no date; give --sources", "give --collection-url")
		lacks(t, out, "FAILED")
		if w.exists("night") != (dryRun == nil) {
			t.Errorf("with %v, the folder exists: %v", dryRun, w.exists("night"))
		}
	}
	w.is("Oslo", state.Packed)
	w.is("Bari", state.NotStarted, "--new")
	testkit.Has(t, w.folderStatus().Next, "1 city to upload", "run produce with --links", "publish --to")
	w.run(1, "produce", "--limit", "5", "--only", "Bari")

	out := w.run(0, "produce", "--only", "Oslo", "--redo", "--sources", "dates.csv", "--collection-url", "https://maps.example")
	lacks(t, out, "will have no")
}

func TestAListedZipIsACityUntilItIsThere(t *testing.T) {
	t.Parallel()
	w := newWorld(t, map[string]string{"Oslo": "1.0.1"})
	w.write("list.md", "# Maps\n\n| File | Size | Date |\n|---|---|---|\n| `Oslo.zip` | 1 MB | 2018-08-31 |\n| `Vienna.zip` | 2 MB | 2018-08-31 |\n")
	w.run(0, night("--sources", "list.md")...)
	w.is("Vienna", state.NotStarted, "Vienna.zip")
	testkit.Has(t, w.folderStatus().Next, "Vienna.zip")
	w.reportSays("vienna")

	w.city("Vienna.zip", "Vienna", 3)
	w.run(0, night("--sources", "list.md")...)
	w.is("Vienna", state.Published)
	testkit.Has(t, w.folderStatus().Next, "nothing is left")
}

func TestTheOtherCommandsTakeTheirPathsFromTheSettings(t *testing.T) {
	t.Parallel()
	w := newWorld(t, map[string]string{"Oslo": "1.0.1"})
	w.write("reprise.toml.txt", "")
	testkit.Has(t, w.run(2, "locate"), "reprise.toml.txt is not read", "INPUT")
	w.write("reprise.toml", "inputs = ['maps']\noutput = 'night'\npacks = ['old']\n")
	w.run(0, "locate")
	if !w.exists(workOf("Oslo", "location.json")) {
		t.Error("locate kept nothing in the work folder")
	}
	w.run(0, "produce")
	for command, want := range map[string]string{"verify": "verified 1 city", "report": "report.html", "export -o osm --format osm": "exported 1 city"} {
		testkit.Has(t, w.run(0, strings.Fields(command)...), want)
	}
}
