package edit

import (
	"strings"
	"testing"

	"golang.org/x/text/encoding"
	"golang.org/x/text/encoding/unicode"
	"pgregory.net/rapid"

	"github.com/lifeplay-revival/reprise/internal/pack"
	"github.com/lifeplay-revival/reprise/internal/testutil/testkit"
	"github.com/lifeplay-revival/reprise/internal/textfile"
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
	for _, e := range []encoding.Encoding{unicode.UTF8, unicode.UTF8BOM, unicode.UTF16(unicode.LittleEndian, unicode.UseBOM)} {
		before, _ := e.NewEncoder().String("crédits\r\n")
		want, _ := e.NewEncoder().String("crédits\r\n2018–2022\r\n")
		if got, err := Apply([]byte(before), AddLines("crédits", []string{"2018–2022"})); err != nil || string(got) != want {
			t.Errorf("%v: got %q, %v", e, got, err)
		}
	}
}

func TestAFileInACodePageIsEditedAsBytes(t *testing.T) {
	const credits = "map (2018\x962022)\r\ncr\xe9dits \xa9\r\n"
	// A recipe of an earlier release has the true letters, and a new one has U+FFFD.
	for _, anchor := range []string{"crédits ©", Anchor(textfile.Decode([]byte(credits)))} {
		got, err := Apply([]byte(credits), AddLines(anchor, []string{"map (2018–2022)", "data 2018–2022"}))
		if err != nil || string(got) != credits+"data 2018-2022\r\n" {
			t.Errorf("after %q: got %q, %v", anchor, got, err)
		}
	}
	got, err := Apply([]byte(credits), Replace("map (2018–2022)", []string{"new"}))
	if err != nil || string(got) != "new\r\ncr\xe9dits \xa9\r\n" {
		t.Errorf("got %q, %v", got, err)
	}
	got, err = Apply([]byte("{\"FriendlyName\": \"Orl\xe9ans\", \"VersionName\": \"1\"}"), PluginVersion("2"))
	if err != nil || string(got) != "{\"FriendlyName\": \"Orl\xe9ans\", \"VersionName\": \"2\"}" {
		t.Errorf("got %q, %v", got, err)
	}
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
