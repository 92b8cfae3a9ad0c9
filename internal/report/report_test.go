package report_test

import (
	"context"
	"errors"
	"fmt"
	"html"
	"os"
	"path/filepath"
	"regexp"
	"strings"
	"testing"
	"time"
	"unicode"

	"github.com/lifeplay-revival/reprise/cmd/reprise/internal/index"
	installer "github.com/lifeplay-revival/reprise/cmd/reprise/internal/oldindex"
	"github.com/lifeplay-revival/reprise/cmd/reprise/internal/options"
	"github.com/lifeplay-revival/reprise/cmd/reprise/internal/records"
	"github.com/lifeplay-revival/reprise/cmd/reprise/internal/report"
	"github.com/lifeplay-revival/reprise/cmd/reprise/internal/state"
	"github.com/lifeplay-revival/reprise/convert"
	"github.com/lifeplay-revival/reprise/internal/catalog/gallery"
	"github.com/lifeplay-revival/reprise/internal/safefile"
	"github.com/lifeplay-revival/reprise/odbl"
	"github.com/lifeplay-revival/reprise/recipe"
)

func must(t testing.TB, err error) {
	t.Helper()
	if err != nil {
		t.Fatal(err)
	}
}

func unconverted(name string, s state.State) *state.City {
	return &state.City{Name: name, State: s, Target: &state.Edition{}, Conversion: convert.City{Name: name, Err: convert.ErrNotConverted}}
}

func failed(name, cause, next string) *state.City {
	c := unconverted(name, state.Failed)
	c.Failure = records.Failure{Cause: cause, Next: next}
	return c
}

// converted writes a GeoJSON of 40 buildings in a row and one far off, and claims that it has another number.
func converted(t testing.TB, dir, name string, buildings int) *state.City {
	t.Helper()
	const feature = `{"type":"Feature","properties":{"kind":"building"},"geometry":{"type":"Polygon","coordinates":[[[%d,0],[%d,0],[%[1]d,9],[%[1]d,0]]]}}`
	data := []byte(`{"type":"FeatureCollection","lifeplay_crs":{},"features":[` + "\n")
	for x := range 40 {
		data = fmt.Appendf(data, feature+",\n", 10*x, 10*x+8)
	}
	data = fmt.Appendf(data, feature+"\n]}\n", 90_000, 90_001+buildings)
	path := filepath.Join(dir, fmt.Sprintf("map #%d 100%%.geojson", buildings))
	must(t, os.WriteFile(path, data, 0o666))
	c, counts := unconverted(name, state.Converted), odbl.Counts{Buildings: buildings}
	c.Conversion = convert.City{
		Name: name, Facts: convert.Facts{Totals: counts}, Written: counts,
		GeoJSON: convert.File{Path: path, Bytes: int64(len(data)), SHA256: safefile.HashBytes(data)},
	}
	return c
}

func packed(c *state.City, path string) *state.City {
	c.State, c.PackName = state.Packed, filepath.Base(path)
	c.Newest = &state.Edition{Done: true, Pack: recipe.Pack{Path: path, Bytes: 139_000_123, SHA256: safefile.HashBytes([]byte(path))}}
	return c
}

func read(t *testing.T, dir string) string {
	t.Helper()
	data, err := os.ReadFile(filepath.Join(dir, report.FileName))
	must(t, err)
	return html.UnescapeString(string(data))
}

func written(t *testing.T, view state.View) string {
	t.Helper()
	must(t, report.Write(t.Context(), &view, report.Options{}))
	return read(t, view.Dir)
}

func closeUps(dir string) []string {
	paths, _ := filepath.Glob(filepath.Join(dir, "report-previews", "*-close-up.png"))
	return paths
}

func wantInOrder(t *testing.T, text string, parts ...string) {
	t.Helper()
	for _, part := range parts {
		_, rest, found := strings.Cut(text, part)
		if !found {
			t.Fatalf("%q is missing or out of order", part)
		}
		text = rest
	}
}

func TestThePageTellsAllOfTheView(t *testing.T) {
	dir := t.TempDir()
	tokyo := packed(converted(t, dir, "Tokyo", 129_240), filepath.Join(t.TempDir(), "tokyo-1.0.2.zip"))
	tokyo.Conversion.Totals.Roads, tokyo.Conversion.Written.Roads = 18_340, 18_339
	tokyo.Conversion.Extent.East, tokyo.Conversion.Extent.North = 21_400, 900
	tokyo.Conversion.Source = odbl.Source{File: "Tokyo.zip", SHA256: "50a1ce", Collection: "NEW Maps", Date: "2018-08-31"}
	tokyo.Newest.Pack.Posed = recipe.Size{Plain: 40_000_000, Compressed: 9_000_000}
	tokyo.Warnings = []string{"placeholder map"}
	tokyo.Entry = installer.Entry{Zip: "tokyo-1.0.1.zip", Page: "https://mega.example/file"}
	tokyo.Standing.Links = []index.Link{{Address: tokyo.Entry.Page}}
	tokyo.Location = convert.Location{From: "osm", Lat: 35.68123456, Lon: 139.7671, Country: "JP"}
	empty := converted(t, dir, "Empty", 0)
	empty.Warnings = []string{"the map is empty"}
	empty.Location = convert.Location{From: "grid", Lat: -33.87654, LatErrorM: 100}
	text := written(t, state.View{
		Dir: dir, Produced: true, Notes: []string{"Biysk.zip is superseded"},
		Cities: []*state.City{unconverted("Berlin", state.Base), empty, failed("Oslo", `the anchor "a; b" is absent`, "edit the recipe"), tokyo},
	})
	wantInOrder(t, text, "<title>Morning report: 1 city failed", time.Now().Format("January 2006"), "first Oslo: edit the recipe",
		`>the anchor "a; b" is absent<`, ">edit the recipe<",
		"1 pack to upload", ">tokyo-1.0.2.zip<", ">139000123<", tokyo.Pack().SHA256, "Biysk.zip is superseded",
		`data-state="converted"`, "<h3>Empty", "33.877°\u00a0S, longitude unknown", "the map is empty", "no entry",
		`data-state="packed"`, "The frame leaves out 1 building<", "<h3>Tokyo", "Japan",
		`"https://www.openstreetmap.org/?mlat=35.681235&mlon=139.767100#map=13/35.681235/139.767100"`, "35.68123°\u00a0N, 139.76710°\u00a0E",
		"placeholder map", "counts differ", "18,339", "of 18,340", "129,240", "21.4 × 0.9 km", "40 MB, zipped 9.0 MB (22.5%)", "139 MB",
		"has tokyo-1.0.1.zip", `"https://mega.example/file"`, "Tokyo.zip, NEW Maps (2018-08-31)", "50a1ce", tokyo.Conversion.GeoJSON.SHA256,
		`data-state="base"`, "<h3>Berlin", `data-state="failed"`, "<h3>Oslo", odbl.Attribution, "GeoNames")
	for _, unwanted := range []string{filepath.Base(filepath.Dir(dir)), "no buildings", "mlat=-33"} {
		if strings.Contains(text, unwanted) {
			t.Errorf("the page holds %q", unwanted)
		}
	}
}

func TestTheTitleSaysNoFailureOnlyIfThereIsNone(t *testing.T) {
	stale := failed("Oslo", "it is out of date", "")
	stale.State = state.OutOfDate
	index := []records.Problem{{Subject: "LPCityMaps.json", Failure: records.Failure{Cause: "not JSON"}}}
	for want, view := range map[string]state.View{
		"no failure":                          {Cities: []*state.City{unconverted("Oslo", state.NotStarted)}},
		"1 failure":                           {Problems: index},
		"1 city out of date":                  {Cities: []*state.City{stale}},
		"1 city out of date, 1 other failure": {Cities: []*state.City{stale}, Problems: index},
	} {
		view.Dir = t.TempDir()
		wantInOrder(t, written(t, view), "<title>Morning report: "+want+"</title>")
	}
}

func TestLikeFailuresAreGroupedAndKeepTheirOwnText(t *testing.T) {
	webPage := func(name, path string, bytes int) *state.City {
		c := failed(name, fmt.Sprintf("%s: a web page of %d bytes, not format 1", path, bytes), "download "+options.Quote(name)+" again")
		c.Planned.Input = path
		return c
	}
	text := written(t, state.View{Dir: t.TempDir(), Cities: []*state.City{
		webPage("Hong Kong", `D:\My Old Maps\Hong Kong.zip`, 512), failed("Lyon", "needs the engine", "pass --engine"),
		webPage("Oslo", "Oslo.zip", 9000), failed("Pau", "needs the engine", "pass --engine"), failed("Riga", "needs the engine", "buy one"),
	}})
	panel := regexp.MustCompile(`(?s)id="failures".*?</section>`).FindString(text)
	wantInOrder(t, panel, "Hong Kong", "Oslo", "2 failed", "…: a web page of … bytes, not format 1", "download … again",
		`D:\My Old Maps\Hong Kong.zip: a web page of 512`, `download "Hong Kong" again`, "Oslo.zip: a web page of 9000",
		"Lyon", "Pau", "2 failed", "needs the engine", "Riga", "1 failed", "buy one")
	if groups, details := strings.Count(panel, "<li>"), strings.Count(panel, "<details>"); groups != 3 || details != 1 {
		t.Errorf("%d groups, of which %d list their cities' messages", groups, details)
	}
}

func TestNoControlCharacterReachesThePage(t *testing.T) {
	const name = "Os\x1b[31m\x00\a\u0085\u202e\xfflo"
	dir := t.TempDir()
	c := packed(converted(t, dir, name, 1), name)
	c.Zip, c.Why, c.Warnings, c.Conversion.Source.File = name, []string{name}, []string{name}, name
	text := written(t, state.View{Dir: dir, Notes: []string{name}, Remaining: []string{name}, Cities: []*state.City{c, failed(name, name, name)}})
	wantInOrder(t, text, "<h3>Os\uFFFD[31m")
	if i := strings.IndexFunc(text, func(r rune) bool { return r != '\n' && unicode.In(r, unicode.Cc, unicode.Bidi_Control) }); i >= 0 {
		t.Errorf("the page holds %q", text[i-20:i+4])
	}
}

func TestPicturesAreKeptByHashAndNameAndPruned(t *testing.T) {
	dir := t.TempDir()
	kept := converted(t, dir, "Kept", 1)
	written(t, state.View{Dir: dir, Cities: []*state.City{converted(t, dir, "Dropped", 1), kept}})
	if got := closeUps(dir); len(got) != 2 {
		t.Fatalf("two cities with one map have the close-ups %q", got)
	}
	must(t, os.Remove(kept.Conversion.GeoJSON.Path))
	own, released := filepath.Join(dir, "report-previews", "mine.png"), filepath.Join(dir, "report-previews", "d65bac22df9a096bd6461978-1.png")
	must(t, errors.Join(os.WriteFile(own, nil, 0o666), os.WriteFile(released, nil, 0o666)))

	wantInOrder(t, written(t, state.View{Dir: dir, Cities: []*state.City{kept}}), `alt="Map of Kept"`, "leaves out 1 building")
	if left, _ := os.ReadDir(filepath.Dir(own)); len(left) != 5 || !safefile.Exists(own) {
		t.Errorf("want Kept's four files and the user's, got %v", left)
	}
}

func TestAPictureThatCannotBeDrawnIsAWarning(t *testing.T) {
	dir := t.TempDir()
	missing, edited, foreign := converted(t, dir, "A", 1), converted(t, dir, "B", 2), converted(t, dir, "C", 3)
	must(t, os.Remove(missing.Conversion.GeoJSON.Path))
	edited.Conversion.GeoJSON.SHA256 = "../../elsewhere"
	must(t, os.WriteFile(foreign.Conversion.GeoJSON.Path, []byte("{}\n"), 0o666))
	text := written(t, state.View{Dir: dir, Cities: []*state.City{missing, edited, foreign, converted(t, dir, "D", 4)}})
	wantInOrder(t, text, "no failure", "is missing", "has changed since", "not a GeoJSON", `alt="Map of D"`)
	if got := closeUps(dir); len(got) != 1 {
		t.Errorf("close-ups: %q", got)
	}
}

func TestSomeoneElsesPageIsLeftAlone(t *testing.T) {
	for _, theirs := range []string{"", "<!doctype html>\n" + strings.Repeat("<p>notes on the reprise report</p>", 9)} {
		dir := t.TempDir()
		path := filepath.Join(dir, report.FileName)
		must(t, os.WriteFile(path, []byte(theirs), 0o666))
		err := report.Write(t.Context(), &state.View{Dir: dir}, report.Options{})
		if got, _ := os.ReadFile(path); err == nil || !strings.Contains(err.Error(), path) || string(got) != theirs {
			t.Errorf("got %v, and the file holds %.40q", err, got)
		}
	}
}

func TestAnInterruptionGivesAPageWithThePicturesThatExist(t *testing.T) {
	dir := t.TempDir()
	ctx, cancel := context.WithCancel(t.Context())
	defer cancel()
	view := &state.View{Dir: dir, Cities: []*state.City{converted(t, dir, "A", 2), converted(t, dir, "B", 3)}}
	if err := report.Write(ctx, view, report.Options{Jobs: 1, Progress: func(report.Progress) { cancel() }}); !errors.Is(err, context.Canceled) {
		t.Errorf("stopped while drawing: got %v", err)
	}
	wantInOrder(t, read(t, dir), `alt="Map of A"`, "No preview", "<h3>B")

	view.Interrupted, view.Remaining = true, []string{"Oslo", "Pau"}
	must(t, report.Write(ctx, view, report.Options{}))
	text := read(t, dir)
	wantInOrder(t, text, "<title>Morning report: interrupted", "2 cities remain", "Oslo", "Pau", `alt="Map of A"`, "No preview", "<h3>B")
	if strings.Contains(text, "canceled") || len(closeUps(dir)) != 1 {
		t.Errorf("the interruption is a warning, or more was drawn: %q", closeUps(dir))
	}
}

func TestADamagedGalleryIsAFailureOnThePage(t *testing.T) {
	dir := t.TempDir()
	must(t, os.MkdirAll(filepath.Join(dir, gallery.Folder), 0o777))
	must(t, os.WriteFile(filepath.Join(dir, gallery.FactsFile), []byte("{"), 0o666))
	oslo := unconverted("Oslo", state.Published)
	oslo.Entry = installer.Entry{Pack: "lpm_city_oslo", SHA256: "ab"}
	if err := report.Write(t.Context(), &state.View{Dir: dir, Cities: []*state.City{oslo}}, report.Options{}); err == nil {
		t.Error("no error")
	}
	wantInOrder(t, read(t, dir), "<title>Morning report: 1 failure", "cities.json", "remove it")
}
