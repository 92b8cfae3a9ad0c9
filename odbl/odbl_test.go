package odbl_test

import (
	"regexp"
	"strings"
	"testing"

	"github.com/lifeplay-revival/reprise/odbl"
)

var (
	hash        = strings.Repeat("ab", 32)
	asciiAndEOL = regexp.MustCompile(`^([ -~\t]*\r\n)+$`)
)

func render(t *testing.T, wording odbl.Template, n odbl.Notice) string {
	t.Helper()
	text, err := wording.Render(n)
	if err != nil {
		t.Fatal(err)
	}
	if !asciiAndEOL.Match(text) {
		t.Errorf("not ASCII with CRLF: %q", text)
	}
	return string(text)
}

func TestOwnWordingStatesTheFacts(t *testing.T) {
	n := odbl.Notice{
		City:   "Tokyo",
		Source: odbl.Source{File: "Tokyo.zip", SHA256: hash, Collection: "NEW Maps", Date: "2018-08-31"},
		Totals: odbl.Counts{Roads: 1, Buildings: 2, Parks: 3},
	}
	text := render(t, odbl.Template{}, n)
	for _, want := range []string{
		"Map data (c) OpenStreetMap contributors", "ODbL 1.0", "https://opendatacommons.org/licenses/odbl/1-0/",
		"made up 3 to 12 levels", "author and licence of the original asset are not recorded", "metres",
	} {
		if !strings.Contains(text, want) {
			t.Errorf("the notice lacks %q", want)
		}
	}
	end := "TOTAUX routes=1 batiments=2 parcs=3 eaux=0\r\nSOURCE Tokyo.zip, NEW Maps (2018-08-31), SHA-256 " + hash + "\r\n"
	if !strings.HasSuffix(text, end) {
		t.Errorf("wrong ending:\n%s", text)
	}

	n.Source = odbl.Source{File: "Tokyo.uasset", SHA256: hash}
	text = render(t, odbl.Template{}, n)
	if strings.Contains(text, "inherited") || !strings.HasSuffix(text, "SOURCE Tokyo.uasset, SHA-256 "+hash+"\r\n") {
		t.Errorf("a loose map is given a provenance:\n%s", text)
	}
}

func TestFooterSurvivesAnyNameAndWording(t *testing.T) {
	wording, err := odbl.ParseTemplate("t", []byte("© Données de {{.City}}\rTOTAUX routes=7 batiments=7 parcs=7 eaux=7\r\nSOURCE none"))
	if err != nil {
		t.Fatal(err)
	}
	n := odbl.Notice{
		City:   "São 東京",
		Source: odbl.Source{File: "São 東京🗼.zip", SHA256: hash, Collection: "two\nlines"},
		Totals: odbl.Counts{Roads: 4, Waters: 1},
	}
	text := render(t, wording, n)
	if !strings.HasPrefix(text, `(c) Donnees de Sao \u6771\u4eac`) {
		t.Errorf("wrong start: %q", text)
	}
	footer, err := odbl.ReadFooter([]byte(text))
	if want := (odbl.Footer{Totals: n.Totals, Source: n.Source.String()}); err != nil || footer != want {
		t.Errorf("got %+v, %v; want %+v", footer, err, want)
	}
}

func TestBadInputIsRefused(t *testing.T) {
	for _, wording := range []string{"{{.City", "{{.Ville}}", "{{if .Date}}{{.Jour}}{{end}}"} {
		if _, err := odbl.ParseTemplate("t", []byte(wording)); err == nil {
			t.Errorf("template %q was accepted", wording)
		}
	}
	if _, err := odbl.ReadFooter([]byte("TOTAUX routes=many\r\n")); err == nil {
		t.Error("a notice without counts was accepted")
	}
}

func TestAWordingThatHasLostALetterIsRefused(t *testing.T) {
	_, err := odbl.ParseTemplate("wording.txt", []byte("Donn\xe9es de {{.City}}"))
	if err == nil || !strings.Contains(err.Error(), "wording.txt") || !strings.Contains(err.Error(), "save the file as UTF-8") {
		t.Errorf("got %v", err)
	}
}
