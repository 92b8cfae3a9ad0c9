package edit

import (
	"strings"
	"testing"

	"golang.org/x/text/encoding"
	"golang.org/x/text/encoding/charmap"
	"golang.org/x/text/encoding/unicode"
	"pgregory.net/rapid"

	"github.com/lifeplay-revival/reprise/internal/pack"
	"github.com/lifeplay-revival/reprise/internal/testutil/testkit"
)

func TestAnchorIsTheShortestUniqueEnding(t *testing.T) {
	for text, want := range map[string]string{
		"a\r\nb\r\n\r\n":   "b",
		"--\na\n--\nb\n--": "b\n--",
		"the end\nend\n":   "the end\nend",
		"x\nx\nx\n":        "x\nx\nx",
		"é\n\né\n":         "\né",
		" \r\n":            "",
	} {
		if got := Anchor(text); got != want {
			t.Errorf("%q gave %q, want %q", text, got, want)
		}
	}
}

func TestLinesGoAtTheEndAndOnlyOnce(t *testing.T) {
	testkit.Property(t, func(t *rapid.T) {
		end := rapid.SampledFrom([]string{"\n", "\r\n"}).Draw(t, "end")
		lines := rapid.SliceOfN(rapid.SampledFrom([]string{"", "a", "a b", "--", "é"}), 1, 6).Draw(t, "lines")
		body := strings.Join(lines, end) + end + rapid.SampledFrom([]string{"a", "--"}).Draw(t, "last")
		tail := strings.Repeat(end, rapid.IntRange(0, 2).Draw(t, "blank"))
		add := AddLines(Anchor(body+tail), []string{"one", "two", "one"})
		once, err := add(body + tail)
		if want := body + end + "one" + end + "two" + tail; err != nil || once != want {
			t.Fatalf("got %q, %v; want %q", once, err, want)
		}
		if twice, err := add(once); err != nil || twice != once {
			t.Fatalf("a second run gave %q, %v", twice, err)
		}
	})
}

func TestABadAnchorIsRefused(t *testing.T) {
	for anchor, says := range map[string]string{"b": "more than once", "c": "not in the file", "": "empty"} {
		_, err := AddLines(anchor, []string{"new"})("a\nb\nb\n")
		testkit.Says(t, err, says)
	}
}

func TestAWrappedLineIsNotMissing(t *testing.T) {
	if got := Missing("map (2018-2022),\r\n  inherited", []string{"map (2018–2022), inherited", "new"}); len(got) != 1 || got[0] != "new" {
		t.Errorf("got %q", got)
	}
}

func TestTheEncodingIsKept(t *testing.T) {
	for _, e := range []encoding.Encoding{unicode.UTF8, unicode.UTF8BOM, charmap.Windows1252, unicode.UTF16(unicode.LittleEndian, unicode.UseBOM)} {
		before, _ := e.NewEncoder().String("crédits\r\n")
		want, _ := e.NewEncoder().String("crédits\r\n2018–2022\r\n")
		if got, err := Apply([]byte(before), AddLines("crédits", []string{"2018–2022"})); err != nil || string(got) != want {
			t.Errorf("%v: got %q, %v", e, got, err)
		}
	}
	_, err := Apply([]byte("cr\xe9dits"), AddLines("crédits", []string{"東京"}))
	testkit.Says(t, err, "encoding")
}

func TestOnlyTheVersionChanges(t *testing.T) {
	plugin := `{"Description":"\"VersionName\": \"1.0.1\" {", "Plugins":[{"VersionName":"1.0.1"}],` + "\r\n\t" + `"VersionName" : "%s", "Version":1}`
	got, err := PluginVersion("1.0.2")(strings.Replace(plugin, "%s", "1.0.1", 1))
	if err != nil || got != strings.Replace(plugin, "%s", "1.0.2", 1) {
		t.Errorf("got %s, %v", got, err)
	}
	text := "MODULE_GAME_VERSION: 1.0.1\r\nMODULE_VERSION: %s\r\nUnzip lpm_city_a-%s-for-LifePlay-2026.1a.zip. Since 1.0.1.\r\n"
	got, err = VersionMentions(pack.Name{ID: "lpm_city_a", Version: "1.0.2", GameVersion: "2026.1a"})(strings.ReplaceAll(text, "%s", "1.0.1"))
	if err != nil || got != strings.ReplaceAll(text, "%s", "1.0.2") {
		t.Errorf("got %q, %v", got, err)
	}
}
