package index

import (
	"strings"
	"testing"

	"github.com/lifeplay-revival/reprise/fixtures"
	"github.com/lifeplay-revival/reprise/internal/testutil/testkit"
)

func TestLinksAreJudgedAsPlayersMeetThem(t *testing.T) {
	for link, want := range map[string]string{
		"mega.nz/file/Ab#Cd":                                "page",
		"mega.nz/#!Ab!Cd":                                   "page",
		"mega.nz/folder/Ab#Cd/file/Ef":                      "page",
		"mega.nz/file/Ab":                                   "#key",
		"MEGA.nz/file/Ab#":                                  "#key",
		"mega.co.nz/#!Ab":                                   "#key",
		"mega.nz/folder/Ab/file/Ef":                         "#key",
		"mega.nz/fm/Ab":                                     "/fm/",
		"mega.nz/#fm/Ab":                                    "/fm/",
		"drive.google.com/file/d/Ab/view?usp=sharing":       "page",
		"drive.google.com/open?id=Ab":                       "page",
		"drive.google.com/uc?export=download&id=Ab":         "url",
		"www.dropbox.com/scl/fi/Ab/o.zip?rlkey=x&dl=0":      "page",
		"www.dropbox.com/s/Ab/o.zip?dl=1":                   "url",
		"github.com/a/b/blob/main/o.zip":                    "page",
		"github.com/a/b/releases/tag/v1":                    "page",
		"github.com/a/b/blob/main/o.zip?raw=true":           "url",
		"github.com/a/blob/releases/download/v1/o.zip":      "url",
		"github.com/a/b/releases/latest/download/o.zip":     "url",
		"github.com/a/b":                                    "page",
		"www.mediafire.com/file/Ab/o.zip/file":              "page",
		"download12.mediafire.com/Ab/o.zip":                 "url",
		"lifeplay.itch.io/maps":                             "page",
		"1drv.ms/u/Ab":                                      "page",
		"onedrive.live.com/?cid=Ab":                         "page",
		"a.example/fm/blob/view?dl=0&from=drive.google.com": "url",
	} {
		got := "url"
		if err := CheckLink("https://" + link); err != nil {
			got = err.Error()
		} else if isPage("https://" + link) {
			got = "page"
		}
		if !strings.Contains(got, want) {
			t.Errorf("%s: got %s, want %s", link, got, want)
		}
	}
	if drive := "https://drive.google.com/uc?id=Ab"; isPageFor(drive, 90e6) || !isPageFor(drive, 130e6) {
		t.Error("only a large file gets Google's virus-scan notice")
	}
	testkit.Says(t, CheckBaseURL("https://github.com/a/b/tree/main"), "share page")
	testkit.OK(t, CheckBaseURL("https://github.com/a/b/releases/download/v1"))
}

func TestTheLinksOfAnEntryAreJudgedToo(t *testing.T) {
	const page = "https://www.dropbox.com/s/Ab/o.zip?dl=0"
	s := newScene(t, fixtures.PackOptions{City: "Oslo"}, fixtures.PackOptions{City: "Pau"})
	s.update("Oslo;https://a.example/o\nPau;https://mega.nz/file/Ab#Cd")
	testkit.Write(t, s.Index, strings.NewReplacer("https://a.example/o", page, "#Cd", "").Replace(testkit.Read(t, s.Index)))
	entries, said := s.update("Olso;https://a.example/o")
	testkit.Has(t, said, "Oslo: published", "Pau: to upload", "lacks its #key", "Olso: it has a link but no pack; did you mean Oslo?")
	if e := entries["Oslo"]; e.Page != page || e.URLs != nil {
		t.Errorf("got %+v", e)
	}
}
