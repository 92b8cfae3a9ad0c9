package report

import (
	"context"
	"encoding/csv"
	"errors"
	"fmt"
	"html"
	"os"
	"path/filepath"
	"regexp"
	"slices"
	"strings"
	"testing"
	"unicode"

	"github.com/lifeplay-revival/reprise/fixtures"
	"github.com/lifeplay-revival/reprise/internal/campaign"
	"github.com/lifeplay-revival/reprise/internal/cli/hint"
	"github.com/lifeplay-revival/reprise/internal/pack"
	"github.com/lifeplay-revival/reprise/internal/safefile"
	"github.com/lifeplay-revival/reprise/internal/settings"
	"github.com/lifeplay-revival/reprise/internal/testutil/testforge"
	"github.com/lifeplay-revival/reprise/internal/testutil/testkit"
	"github.com/lifeplay-revival/reprise/odbl"
)

// A world is a maintainer's folder, with its inputs.
type world struct {
	t     testing.TB
	root  string
	dir   string // the output folder
	forge *testforge.Fake
}

// newWorld gives each city a zip and an earlier pack.
func newWorld(t testing.TB, cities ...string) *world {
	w := &world{t: t, root: t.TempDir()}
	w.dir = filepath.Join(w.root, "night")
	w.settings("")
	testkit.OK(t, errors.Join(os.Mkdir(filepath.Join(w.root, "maps"), 0o777), os.Mkdir(filepath.Join(w.root, "earlier"), 0o777)))
	for i, name := range cities {
		town := fixtures.Town(fixtures.TownOptions{Seed: uint64(i), Roads: 4, Buildings: 20 + i})
		testkit.OK(t, fixtures.WriteCityZip(w.zip(name), town, fixtures.ZipOptions{Asset: fixtures.AssetOptions{Name: name}}))
		id, err := pack.NewID(name)
		testkit.OK(t, err)
		earlier := fixtures.PackOptions{City: name, ID: id}
		testkit.OK(t, fixtures.WritePack(filepath.Join(w.root, "earlier", earlier.ZipName()), earlier))
	}
	return w
}

func (w *world) zip(city string) string { return filepath.Join(w.root, "maps", city+".zip") }

func (w *world) settings(more string) {
	if w.forge != nil {
		more = "to = '" + w.forge.Repository + "'\n" + more
	}
	testkit.Write(w.t, filepath.Join(w.root, settings.FileName), "format = 2\noutput = 'night'\ninputs = ['maps']\npacks = ['earlier']\n"+more)
}

func (w *world) open(writes bool) *campaign.Folder {
	w.t.Helper()
	opts := campaign.Options{Config: filepath.Join(w.root, settings.FileName), Writes: writes, MakesPacks: true, Flags: settings.Flags{}}
	if w.forge != nil {
		opts.Repository, opts.Token, opts.Client = campaign.MustReach, w.forge.Token, w.forge.Client()
	}
	f, err := campaign.Open(w.t.Context(), opts)
	testkit.OK(w.t, err)
	return f
}

// report writes the report of f and closes it.
func (w *world) report(f *campaign.Folder) Written {
	w.t.Helper()
	pending, err := f.Pending(w.t.Context())
	testkit.OK(w.t, err)
	written, err := Write(w.t.Context(), f, pending, nil)
	testkit.OK(w.t, errors.Join(err, f.Close()))
	return written
}

func (w *world) produce() Written {
	w.t.Helper()
	f := w.open(true)
	_, err := f.Produce(w.t.Context())
	testkit.OK(w.t, err)
	return w.report(f)
}

// publish ignores a refusal, which the page must then tell.
func (w *world) publish() {
	w.t.Helper()
	f := w.open(true)
	_, _ = f.Publish(w.t.Context())
	w.report(f)
}

func (w *world) html() string { return testkit.Read(w.t, w.dir, FileName) }

var (
	blockTag = regexp.MustCompile(`</(dt|dd|p|li|h\d)>`)
	anyTag   = regexp.MustCompile(`<[^>]*>`)
)

// text returns the words of the section or the card with that id, or "" if the page has none.
func (w *world) text(id string) string {
	element := regexp.MustCompile(`(?s)<\w+ id="` + id + `".*?</(section|article)>`).FindString(w.html())
	text := anyTag.ReplaceAllString(blockTag.ReplaceAllString(element, " "), "")
	return strings.Join(strings.Fields(html.UnescapeString(text)), " ")
}

// cells returns some columns of a table, with a line for each city.
func cells(t *testing.T, table string, wanted ...string) string {
	t.Helper()
	text, hasBOM := strings.CutPrefix(table, "\ufeff")
	reader := csv.NewReader(strings.NewReader(text))
	reader.Comma = ';'
	lines, err := reader.ReadAll()
	if err != nil || !hasBOM {
		t.Fatalf("BOM %v, error %v", hasBOM, err)
	}
	var out strings.Builder
	for _, line := range lines[1:] {
		for _, column := range wanted {
			out.WriteString(line[slices.Index(lines[0], column)] + "|")
		}
		out.WriteString("\n")
	}
	return out.String()
}

func TestADamagedZipStillMatchesItsDate(t *testing.T) {
	w := newWorld(t, "Oslo")
	testkit.Write(t, w.zip("Lyon"), "<html>Quota exceeded</html>")
	testkit.Write(t, filepath.Join(w.root, "dates.csv"), "Oslo.zip;2018-08-31\nLyon.zip;2018-08-31\nZagreb.zip;2018-08-31\n")
	w.settings("sources = 'dates.csv'\n")
	w.produce()
	if note := regexp.MustCompile(`no zip matches [^<]*`).FindString(w.html()); !strings.Contains(note, "Zagreb") || strings.Contains(note, "Lyon") {
		t.Errorf("only Zagreb has no zip, and the page says %q", note)
	}
}

func TestANightWithFailures(t *testing.T) {
	w := newWorld(t, "Oslo", "Pau")
	testkit.Write(t, w.zip("Lyon"), "<html>Quota exceeded</html>")
	testkit.Write(t, w.zip("Riga"), "<html>Quota exceeded again</html>")
	testkit.OK(t, fixtures.WriteCityZip(w.zip("CentralLondon"), fixtures.Town(fixtures.TownOptions{Roads: 1, Buildings: 1}), fixtures.ZipOptions{Asset: fixtures.AssetOptions{Name: "CentralLondon"}}))
	written := w.produce()

	testkit.Has(t, w.html(), "<title>Morning report: 2 cities failed</title>", `href="./to-upload.csv"`, `alt="Map of Oslo"`, odbl.Attribution)
	testkit.Has(t, w.text("failures"), "Lyon, Riga 2 failed For example, Lyon: "+w.zip("Lyon"), w.zip("Riga"))
	testkit.Has(t, w.text("summary"), "comes with the game 1", "2 cities must be fixed. For example, Lyon", "reprise publish")
	testkit.Has(t, w.text("uploads"), "2 packs to upload", "lpm_city_oslo-1.0.2")
	testkit.Has(t, w.text("city-pau"), "packed", "Buildings 21", "Built-up area", "Pack version 1.0.2", "Players get nothing")
	const want = "CentralLondon|converted|1|no|base|\nLyon|failed||no|failed|\nOslo|packed|20|no|packed|\nPau|packed|21|no|packed|\nRiga|failed||no|failed|\n"
	if got := cells(t, testkit.Read(t, written.Table), "ville", "state", "batiments", "published", "status"); got != want {
		t.Errorf("the table has\n%s", got)
	}

	testkit.OK(t, os.Remove(w.zip("Pau")))
	w.report(w.open(false))
	testkit.Has(t, w.text("city-pau"), "its zip was not found")
}

func TestThePageFollowsPublications(t *testing.T) {
	w := newWorld(t, "Oslo", "Pau")
	w.forge = testforge.NewFake(t)
	w.settings("")
	w.produce()
	testkit.Has(t, w.text("changes"), "the next publish", "add 2 Oslo 1.0.2, Pau 1.0.2")

	w.publish()
	testkit.Has(t, w.html(), "<title>Morning report: publish failed</title>")
	testkit.Has(t, w.text("publish-failures"), "Vinfamy_License.txt", "set licences")

	for _, name := range []string{"OpenStreetMap_Geodata_License.txt", "Vinfamy_License.txt"} {
		testkit.Write(t, filepath.Join(w.root, "licences", name), "Terms.")
	}
	w.settings("licences = 'licences'")
	w.publish()
	testkit.Has(t, w.html(), "<title>Morning report: no failure</title>")
	testkit.Has(t, w.text("city-oslo"), "published", "Players get this pack", "found correct")
	testkit.Has(t, cells(t, testkit.Read(t, w.dir, tableName), "ville", "published", "link"), "Oslo|yes|"+w.forge.URL)

	w.settings("version = '1.0.3'\nwithdraw = ['Pau']")
	w.produce()
	testkit.Has(t, w.text("changes"), "replace 1 Oslo 1.0.2 with 1.0.3", "withdraw 1 Pau 1.0.2")
	testkit.Has(t, w.text("city-oslo"), "Players get version 1.0.2")

	for tag := range w.forge.Releases() {
		w.forge.DeleteRelease(tag)
	}
	f := w.open(true)
	_, _, err := f.CheckLinks(t.Context(), false)
	testkit.OK(t, err)
	w.report(f)
	testkit.Has(t, w.text("dead-links"), "Oslo 1.0.2 has a dead link")
	testkit.Has(t, w.html(), `<a href="#city-oslo">`, `<dd class="dead">`)
	testkit.Has(t, w.text("city-oslo"), "Players get nothing")
}

func TestTheTableIsReplacedOnlyIfItIsOursAndHasChanged(t *testing.T) {
	w := newWorld(t, "Oslo")
	table, nightFile := w.produce().Table, filepath.Join(w.dir, nightName)
	// A link keeps the file's identity, which a rewrite would change.
	for _, path := range []string{table, nightFile} {
		testkit.OK(t, os.Link(path, path+".link"))
	}
	w.produce()
	for _, path := range []string{table, nightFile} {
		before, _ := os.Stat(path + ".link")
		if after, _ := os.Stat(path); !os.SameFile(before, after) {
			t.Errorf("%s was rewritten unchanged", path)
		}
	}

	// This is what a migration leaves: an earlier table, and only its hash.
	migrated := `{"format":2,"table_sha256":["` + safefile.HashBytes([]byte("old")) + `"]}`
	testkit.Write(t, table, "old")
	testkit.Write(t, nightFile, migrated)
	if written := w.report(w.open(false)); written.Table != "" || testkit.Read(t, table) != "old" || testkit.Read(t, nightFile) != migrated {
		t.Error("a command that doesn't hold the folder's lock wrote the table")
	}
	if w.produce().Table != table {
		t.Error("an earlier table of ours was not replaced")
	}
	testkit.Has(t, testkit.Read(t, nightFile), `"format": 2`, `"city": "Oslo"`, `"recipe": "work/MAPDL1-Oslo/recette-1.0.2.json"`)

	testkit.Write(t, table, "my notes")
	if second := w.produce().Table; filepath.Base(second) != "PRODUCTION-2.csv" || testkit.Read(t, table) != "my notes" {
		t.Errorf("the table went to %s", second)
	}
	testkit.Has(t, w.text("notes"), "PRODUCTION-2.csv")
}

func TestUsersTextStaysText(t *testing.T) {
	const text = "=1+1 \x1b[31m\x00\u0085\u202e\xff"
	w := newWorld(t, "Oslo")
	w.produce()
	f := w.open(true)
	f.Notes = []campaign.Note{{Text: text}, {City: "Oslo", Text: text}}
	written := w.report(f)
	testkit.Has(t, cells(t, testkit.Read(t, written.Table), "warnings"), "'=1+1")
	testkit.Has(t, w.text("city-oslo"), "=1+1 \uFFFD[31m")
	if strings.ContainsFunc(w.html(), func(r rune) bool { return r != '\n' && unicode.In(r, unicode.Cc, unicode.Bidi_Control) }) {
		t.Error("the page holds a control character")
	}
}

func TestMissingPictures(t *testing.T) {
	w := newWorld(t, "Oslo", "Pau")
	w.produce()
	testkit.OK(t, os.RemoveAll(filepath.Join(w.dir, "report-previews")))
	f := w.open(false)
	ended, cancel := context.WithCancel(t.Context())
	cancel()
	_, err := Write(ended, f, campaign.Pending{}, nil)
	if err != nil || strings.Count(w.html(), "No picture") != 2 || strings.Contains(w.html(), "canceled") {
		t.Errorf("after Ctrl-C: %v, and a card says %q", err, w.text("city-oslo"))
	}

	pau := f.Cities[1]
	testkit.OK(t, os.Remove(pau.Record.Convert.GeoJSON.Path(pau.Dir)))
	w.report(f)
	testkit.Has(t, w.html(), `alt="Map of Oslo"`)
	testkit.Has(t, w.text("city-pau"), "No picture", "its picture can't be drawn", "is missing")
}

func TestOnlyOurPageIsMarkedOrReplaced(t *testing.T) {
	w := newWorld(t, "Oslo")
	path := w.produce().Page
	_, body, _ := strings.Cut(w.html(), "<header>")

	MarkUnfinished(w.dir, hint.New("no </section><header>", "plug it in"))
	testkit.Has(t, w.html(), "<title>Morning report: unfinished, refused", body)
	testkit.Has(t, w.text("unfinished"), "no </section><header>", "plug it in")
	MarkUnfinished(w.dir, nil)
	testkit.Has(t, w.html(), "<title>Morning report: unfinished, started", body)
	if strings.Contains(w.html(), "plug it in") || strings.Contains(w.html(), "no failure") {
		t.Error("the page still tells of an earlier run")
	}

	for _, afterPowerCut := range []string{"", strings.Repeat("\x00", 4096)} {
		testkit.Write(t, path, afterPowerCut)
		testkit.OK(t, Check(w.dir))
	}

	const theirs = "<title>Mine</title><style></style>"
	testkit.Write(t, path, theirs)
	MarkUnfinished(w.dir, nil)
	f := w.open(true)
	defer f.Close()
	written, err := Write(t.Context(), f, campaign.Pending{}, nil)
	testkit.Says(t, err, path, "was not written by reprise")
	if w.html() != theirs || written.Table == "" {
		t.Errorf("the page is %.40q, and the table is at %q", w.html(), written.Table)
	}
}

func BenchmarkWriteWithNothingChanged(b *testing.B) {
	var cities []string
	for i := range 279 {
		cities = append(cities, fmt.Sprintf("City%03d", i))
	}
	w := newWorld(b, cities...)
	w.settings("base-url = 'https://packs.example'")
	w.produce()
	f := w.open(true)
	defer f.Close()
	b.ReportAllocs()
	for b.Loop() {
		MarkUnfinished(w.dir, nil)
		_, err := Write(b.Context(), f, campaign.Pending{}, nil)
		testkit.OK(b, err)
	}
}
