package report_test

import (
	"context"
	"errors"
	"fmt"
	"html"
	"os"
	"path/filepath"
	"strings"
	"testing"

	"github.com/lifeplay-revival/reprise/cmd/reprise/internal/report"
	"github.com/lifeplay-revival/reprise/internal/safefile"
	"github.com/lifeplay-revival/reprise/odbl"
)

func must(t *testing.T, err error) {
	t.Helper()
	if err != nil {
		t.Fatal(err)
	}
}

// city writes a GeoJSON of one building in dir, and claims that it has more.
func city(t *testing.T, dir, name string, buildings int) report.City {
	t.Helper()
	data := fmt.Appendf(nil, `{"type":"FeatureCollection","lifeplay_crs":{},"features":[
{"type":"Feature","properties":{"kind":"building"},"geometry":{"type":"Polygon","coordinates":[[[0,0],[%d,0],[0,9],[0,0]]]}}
]}
`, buildings)
	path := filepath.Join(dir, fmt.Sprintf("map #%d 100%%.geojson", buildings))
	must(t, os.WriteFile(path, data, 0o666))
	counts := odbl.Counts{Buildings: buildings}
	return report.City{
		Name: name, State: "converted", Totals: counts, Written: counts,
		GeoJSON: report.File{Path: path, Bytes: int64(len(data)), SHA256: safefile.HashBytes(data)},
	}
}

func written(t *testing.T, dir string, page report.Page) string {
	t.Helper()
	must(t, report.Write(t.Context(), dir, page, report.Options{}))
	data, err := os.ReadFile(filepath.Join(dir, report.FileName))
	must(t, err)
	return html.UnescapeString(string(data))
}

func pictures(dir string) []string {
	paths, _ := filepath.Glob(filepath.Join(dir, "report-previews", "*.png"))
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

func TestFailuresComeFirstAndACardTellsEverything(t *testing.T) {
	dir := t.TempDir()
	tokyo := city(t, dir, "Tokyo", 129_240)
	tokyo.Totals.Roads, tokyo.Written.Roads = 18_340, 18_339
	tokyo.Extent.Max = [2]float64{21_400, 900}
	tokyo.Source = odbl.Source{File: "Tokyo.zip", SHA256: "50a1ce", Collection: "NEW Maps", Date: "2018-08-31"}
	tokyo.Pack = report.File{Path: filepath.Join(t.TempDir(), "tokyo-1.0.2.zip"), Bytes: 139_000_000, SHA256: "9ac4ed"}
	tokyo.PlainBytes, tokyo.CompressedBytes = 40_000_000, 9_000_000
	tokyo.Steps, tokyo.Warnings = []string{"monter", "demonter"}, []string{"placeholder map"}
	text := written(t, dir, report.Page{
		Cities: []report.City{tokyo, city(t, dir, "empty", 0)},
		Notes:  []string{"Biysk.zip is superseded"},
		Failures: []report.Failure{
			{City: "NYC", Cause: "needs the engine", Next: "pass --engine"},
			{City: "Oslo", Cause: "is a web page", Next: "download it again"},
			{City: "Seoul", Cause: "needs the engine", Next: "pass --engine"},
		},
	})
	wantInOrder(t, text, "3 cities failed", "NYC", "Seoul", "needs the engine", "pass --engine", "Oslo", "download it again",
		"Biysk.zip is superseded", "<h3>empty", "no buildings",
		"<h3>Tokyo", "18,339", "of 18,340", "129,240", "21.4 × 0.9 km", "40 MB, zipped 9.0 MB (22.5%)", "139 MB",
		"placeholder map", "counts differ", "Tokyo.zip, NEW Maps (2018-08-31)", "50a1ce", tokyo.GeoJSON.SHA256,
		"<p>tokyo-1.0.2.zip", "9ac4ed", "monter", "demonter")
	if strings.Contains(text, filepath.Base(filepath.Dir(dir))) {
		t.Error("the page holds a local path")
	}
}

func TestPicturesAreKeptByHashAndPruned(t *testing.T) {
	dir := t.TempDir()
	kept, dropped := city(t, dir, "Kept", 1), city(t, dir, "Dropped", 2)
	written(t, dir, report.Page{Cities: []report.City{kept, dropped}})
	if got := pictures(dir); len(got) != 2 {
		t.Fatalf("pictures: %q", got)
	}
	must(t, os.Remove(kept.GeoJSON.Path))
	own := filepath.Join(dir, "report-previews", "mine.png")
	must(t, os.WriteFile(own, nil, 0o666))

	if text := written(t, dir, report.Page{Cities: []report.City{kept}}); strings.Contains(text, "no preview") {
		t.Error("a picture that was there was drawn again")
	}
	if got := pictures(dir); len(got) != 2 || !safefile.Exists(own) {
		t.Errorf("want Kept's picture and the user's, got %q", got)
	}
}

func TestAPictureThatCannotBeDrawnIsAWarning(t *testing.T) {
	dir := t.TempDir()
	missing, edited, foreign, unhashed := city(t, dir, "A", 1), city(t, dir, "B", 2), city(t, dir, "C", 3), city(t, dir, "D", 4)
	must(t, os.Remove(missing.GeoJSON.Path))
	edited.GeoJSON.Path = unhashed.GeoJSON.Path
	must(t, os.WriteFile(foreign.GeoJSON.Path, []byte("{}\n"), 0o666))
	unhashed.GeoJSON.SHA256 = "../../elsewhere"
	text := written(t, dir, report.Page{Cities: []report.City{missing, edited, foreign, unhashed, city(t, dir, "E", 5)}})
	wantInOrder(t, text, "no failure", "is missing", "has changed since", "not a GeoJSON", "not recorded", `alt="Map of E"`)
	if got := pictures(dir); len(got) != 1 {
		t.Errorf("pictures: %q", got)
	}
}

func TestSomeoneElsesPageIsLeftAlone(t *testing.T) {
	for _, theirs := range []string{"", "<!doctype html>\n" + strings.Repeat("<p>notes on the reprise report</p>", 9)} {
		dir := t.TempDir()
		path := filepath.Join(dir, report.FileName)
		must(t, os.WriteFile(path, []byte(theirs), 0o666))
		err := report.Write(t.Context(), dir, report.Page{}, report.Options{})
		if got, _ := os.ReadFile(path); err == nil || !strings.Contains(err.Error(), path) || string(got) != theirs {
			t.Errorf("got %v, and the file holds %.40q", err, got)
		}
	}
}

func TestAnInterruptedRunLeavesTheLastReport(t *testing.T) {
	dir := t.TempDir()
	written(t, dir, report.Page{Cities: []report.City{city(t, dir, "Before", 1)}})
	ctx, cancel := context.WithCancel(t.Context())
	defer cancel()
	page := report.Page{Cities: []report.City{city(t, dir, "A", 2), city(t, dir, "B", 3)}}
	err := report.Write(ctx, dir, page, report.Options{Jobs: 1, Progress: func(int, int) { cancel() }})
	got, _ := os.ReadFile(filepath.Join(dir, report.FileName))
	if !errors.Is(err, context.Canceled) || !strings.Contains(string(got), "Before") || len(pictures(dir)) != 2 {
		t.Errorf("got %v and the pictures %q", err, pictures(dir))
	}
}
