package pack

import (
	"strings"
	"testing"

	"github.com/lifeplay-revival/reprise/odbl"
)

var oldSum, newSum = strings.Repeat("ab", 32), strings.Repeat("cd", 32)

func TestParseSourceUndoesString(t *testing.T) {
	for _, want := range []odbl.Source{
		{},
		{File: "Pau.zip"},
		{File: "Pau.uasset", SHA256: oldSum},
		{File: "Pau", Collection: "NEW Maps", SHA256: oldSum},
		{File: "Pau (1).zip", Date: "2018-08-31", SHA256: oldSum},
		{File: "Washington, D.C..zip", Collection: "Maps, old (Mega)", Date: "2018-08-31", SHA256: oldSum},
	} {
		if got := ParseSource(want.String()); got != want {
			t.Errorf("got %#v, want %#v", got, want)
		}
	}
}

func TestTheNoticeSpeaksBeforeTheCredits(t *testing.T) {
	source := odbl.Source{File: "São Paulo.zip", SHA256: newSum, Collection: "One", CollectionURL: "https://example.org/a", Date: "2018-08-31"}
	notice, err := odbl.Template{}.Render(odbl.Notice{Source: source})
	credits := "Source: Pau.zip, SHA-256 " + oldSum + "\r\nTree model, SHA-256 " + newSum
	stated := func(credits, notice string) Texts {
		texts := Texts{Credits: credits, Notice: notice}
		texts.findSource()
		return texts
	}
	if s := stated(credits, string(notice)); err != nil || s.Source != source || s.StatesOtherSource(newSum) || !s.StatesOtherSource(oldSum) {
		t.Errorf("got %#v, %v", s, err)
	}
	if s := stated(credits, ""); s.Source.File != "Pau.zip" || s.StatesOtherSource(oldSum) || !s.StatesOtherSource(newSum) {
		t.Errorf("got %#v", s)
	}
	if stated("Pau", "").StatesOtherSource(newSum) {
		t.Error("a pack that states no source states another")
	}
}
