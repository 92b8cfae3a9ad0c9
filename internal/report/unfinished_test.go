package report_test

import (
	"errors"
	"os"
	"path/filepath"
	"strings"
	"testing"

	installer "github.com/lifeplay-revival/reprise/cmd/reprise/internal/oldindex"
	"github.com/lifeplay-revival/reprise/cmd/reprise/internal/report"
	"github.com/lifeplay-revival/reprise/cmd/reprise/internal/state"
	"github.com/lifeplay-revival/reprise/internal/cli/hint"
	"github.com/lifeplay-revival/reprise/internal/safefile"
	"github.com/lifeplay-revival/reprise/internal/testutil/testkit"
)

func TestAReportIsUnfinishedUntilItIsWrittenAgain(t *testing.T) {
	dir := t.TempDir()
	view := state.View{Dir: dir, Cities: []*state.City{unconverted("Oslo", state.NotStarted)}}
	_, body, _ := strings.Cut(written(t, view), "<header>")

	must(t, report.Refused(dir, hint.New("no </section> $1", "plug it in")))
	wantInOrder(t, read(t, dir), "<title>Morning report: unfinished, refused", "no </section> $1", "plug it in", "from before that run", body)
	must(t, report.Start(dir))
	text := read(t, dir)
	wantInOrder(t, text, "<title>Morning report: unfinished, started", "has not finished", body)
	if strings.Contains(text, "plug it in") || strings.Contains(text, "no failure") {
		t.Error("the page still tells of an earlier run")
	}
	if strings.Contains(written(t, view), "Unfinished") {
		t.Error("a new report is unfinished")
	}
}

func TestOnlyStartMakesAPageAndNeitherTouchesAnothers(t *testing.T) {
	dir, cause := filepath.Join(t.TempDir(), "night"), errors.New("no input")
	path := filepath.Join(dir, report.FileName)
	must(t, report.Start(dir))
	must(t, os.Mkdir(dir, 0o777))
	must(t, report.Refused(dir, cause))
	if safefile.Exists(path) {
		t.Fatal("a refused start made a report")
	}
	must(t, report.Start(dir))
	must(t, report.Check(dir))
	if text := read(t, dir); !strings.Contains(text, "has not finished") || strings.Contains(text, "from before") {
		t.Errorf("the short page is %s", text)
	}
	const foreign = "<title>Mine</title><style></style>"
	testkit.Write(t, path, foreign)
	must(t, errors.Join(report.Start(dir), report.Refused(dir, cause)))
	if read(t, dir) != foreign {
		t.Error("someone else's page was changed")
	}
}

func TestTheIndexTheUploadsAndTheReissues(t *testing.T) {
	dir := t.TempDir()
	offered, faulty := failed("Oslo", "its zip is gone", ""), failed("Pau", "its zip is gone", "")
	offered.Entry = installer.Entry{City: "Oslo", Pack: "lpm_city_oslo", Zip: "oslo.zip", Version: "1.0.1", Size: 1, SHA256: safefile.HashBytes(nil), Page: "https://a.example/o"}
	faulty.Entry = installer.Entry{Zip: "pau.zip"}
	text := written(t, state.View{
		Dir: dir, Produced: true, UploadList: filepath.Join(dir, "to-upload-2.csv"), Reissues: []string{"2 cities go to 1.0.3"},
		Cities: []*state.City{packed(converted(t, dir, "Empty", 0), "empty.zip"), offered, faulty, packed(converted(t, dir, "Riga", 4), "riga.zip")},
	})
	wantInOrder(t, text, "2 cities go to 1.0.3", `href="./to-upload-2.csv"`, "<bdi>Empty</bdi> <span", "empty map", "<bdi>Riga</bdi></th>",
		"in the index (1)", "not in the index (3)", `data-index="indexed"`, "<h3>Oslo", `data-index="unindexed"`, "<h3>Pau")
}
