package main

import (
	"archive/zip"
	"bytes"
	"errors"
	"io"
	"regexp"
	"strings"
	"testing"

	"github.com/lifeplay-revival/reprise/fixtures"
	"github.com/lifeplay-revival/reprise/internal/testutil/testengine"
	"github.com/lifeplay-revival/reprise/internal/testutil/testkit"
)

var (
	pageTitle    = regexp.MustCompile(`<title>(.*?)</title>`)
	pageCode     = regexp.MustCompile(`(?s)<style>.*?</style>|<script>.*?</script>`)
	uploadsPanel = regexp.MustCompile(`(?s)<section id="uploads".*?</section>`)
)

func (w world) reportTitle() string { return pageTitle.FindString(w.read("night/report.html")) }

func (w world) reportText() string {
	return tag.ReplaceAllString(pageCode.ReplaceAllString(w.read("night/report.html"), ""), "")
}

func (w world) reportSays(parts ...string) {
	w.Helper()
	testkit.Has(w, strings.Join(strings.Fields(strings.ToLower(w.reportText())), " "), parts...)
}

func TestLastNightsReportDoesNotOutliveTheStartOfARun(t *testing.T) {
	for name, start := range map[string]func(world){
		"killed": func(w world) {
			cmd := w.startUntilCook("Pau", night()...)
			testkit.OK(w, cmd.Process.Kill())
			_ = cmd.Wait()
			w.remove(workOf("Pau", testengine.FaultFile))
		},
		"refused for a list": func(w world) { w.run(1, night("--links", "missing.csv")...) },
		"refused for a lot":  func(w world) { w.run(1, night("--lot", "missing.txt")...) },
	} {
		t.Run(name, func(t *testing.T) {
			t.Parallel()
			w := newWorld(t, map[string]string{"Oslo": "1.0.1", "Pau": "1.0.0"})
			w.run(0, night("--only", "Oslo")...)
			start(w)
			w.reportSays("unfinished")
			w.run(0, night()...)
			lacks(t, strings.ToLower(w.reportText()), "unfinished")
		})
	}
}

func TestTheReportCountsTheCitiesInTheIndexApartFromTheirState(t *testing.T) {
	t.Parallel()
	w := newWorld(t, map[string]string{"Oslo": "1.0.1", "Pau": "1.0.1", "Riga": ""})
	w.run(0, night("--only", "Oslo,Pau")...)
	w.city("Pau.zip", "Pau", 50)
	w.run(0, "report", "night")
	if !regexp.MustCompile(`<option[^>]*>[^<]*index[^<]*\(2\)`).MatchString(w.read("night/report.html")) {
		t.Error("no filter has the 2 cities in the index")
	}
}

func TestTheReportNamesTheListThatHasThePacksToUpload(t *testing.T) {
	t.Parallel()
	w := newWorld(t, map[string]string{"Oslo": "1.0.1", "Pau": "1.0.1"})
	produce := []string{"produce", "maps", "-o", "night", "--packs", "old", "--links", "night/to-upload.csv", "--only"}
	w.run(0, append(produce, "Oslo")...)
	w.edit("night/to-upload.csv", "Oslo;;", "Oslo;https://a.example/oslo;")
	w.run(0, append(produce, "Pau")...)
	testkit.Has(t, w.read("night/to-upload-2.csv"), "lpm_city_pau-1.0.2")
	w.reportSays("to-upload-2.csv")
	testkit.Has(t, w.folderStatus().Next, "to-upload-2.csv")
}

func TestTheReportMarksAnEmptyMapAmongThePacksToUpload(t *testing.T) {
	t.Parallel()
	w := newWorld(t, map[string]string{"Oslo": "1.0.1", "Pau": "1.0.1"})
	w.remove("maps/Pau.zip")
	testkit.OK(t, fixtures.WriteCityZip(w.path("maps/Pau.zip"), fixtures.Map{}, fixtures.ZipOptions{Asset: fixtures.AssetOptions{Name: "Pau"}}))
	w.run(0, "produce", "maps", "-o", "night", "--packs", "old", "--allow-placeholder")
	panel, mark := uploadsPanel.FindString(w.read("night/report.html")), regexp.MustCompile(`(?i)empty|placeholder`)
	testkit.Has(t, panel, "lpm_city_oslo", "lpm_city_pau")
	for _, row := range strings.Split(panel, "<tr")[1:] {
		if strings.Contains(row, "lpm_city_") && mark.MatchString(row) != strings.Contains(row, "lpm_city_pau") {
			t.Errorf("only Pau's row should be marked: %s", row)
		}
	}
}

func TestTheReportLinksTheLogOfAFailedEngine(t *testing.T) {
	t.Parallel()
	w := newWorld(t, map[string]string{"Pau": "1.0.0"})
	w.write(workOf("Pau", testengine.FaultFile), "fail")
	w.run(1, night()...)
	testkit.Has(t, w.read("night/report.html"), `href="./work/MAPDL1-Pau/engine/cuire.log"`)
}

func TestASourceInAZipOfZipsHasItsOwnSize(t *testing.T) {
	t.Parallel()
	w := newWorld(t, map[string]string{"Oslo": ""})
	var outer bytes.Buffer
	z := zip.NewWriter(&outer)
	stored, err := z.CreateHeader(&zip.FileHeader{Name: "NEW Maps/Oslo.zip"})
	testkit.OK(t, err)
	_, err = io.WriteString(stored, w.read("maps/Oslo.zip"))
	testkit.OK(t, errors.Join(err, z.Close()))
	w.write("all.zip", outer.String())
	w.run(0, "convert", "all.zip", "-o", "night")
	if got, want := w.status()["Oslo"].ZipBytes, len(w.read("maps/Oslo.zip")); got != int64(want) {
		t.Errorf("got %d bytes, want %d", got, want)
	}
}

func TestAnInterruptedConvertIsAdvisedToResume(t *testing.T) {
	t.Parallel()
	w := newWorld(t, map[string]string{"Oslo": "", "Pau": ""})
	w.run(0, "convert", "maps", "-o", "night")
	w.remove("night/MAPDL1-Pau")
	testkit.Has(t, w.read("night/state.json"), `"remaining"`)
	testkit.Has(t, w.folderStatus().Next, "convert maps -o night --resume")
}
