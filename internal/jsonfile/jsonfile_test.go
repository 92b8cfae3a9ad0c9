package jsonfile

import (
	"encoding/json"
	"errors"
	"path/filepath"
	"slices"
	"strings"
	"testing"

	"golang.org/x/text/encoding/unicode"

	"github.com/lifeplay-revival/reprise/internal/testutil/testkit"
)

func TestEncodeASCII(t *testing.T) {
	got, err := EncodeASCII(map[string]json.RawMessage{"São": json.RawMessage(`"東\\é & 😀` + "\xff" + `"`)})
	want := "{\n  " + `"S\u00e3o": "\u6771\\\u00e9 & \ud83d\ude00\ufffd"` + "\n}\n"
	if err != nil || string(got) != want {
		t.Errorf("got %s, %v", got, err)
	}
}

type sample struct {
	Format int      `json:"format"`
	Names  []string `json:"names"`
}

func TestDecodeReadsWhatEditorsSave(t *testing.T) {
	const text = "{\r\n\"FORMAT\": 1, \"names\": [\"é,]\",],\r\n}"
	wide, err := unicode.UTF16(unicode.LittleEndian, unicode.UseBOM).NewEncoder().String(text)
	testkit.OK(t, err)
	for _, data := range []string{text, "\ufeff" + text, wide, "{\"note\": \"\xe9\"," + text[1:]} {
		if got, err := Decode[sample]([]byte(data), 1); err != nil || !slices.Equal(got.Names, []string{"é,]"}) {
			t.Errorf("%q gave %v, %v", data, got, err)
		}
	}
}

func TestErrorsGiveTheLineAndTheCause(t *testing.T) {
	const start = "{\"format\": 1,\n"
	for text, says := range map[string][]string{
		start + `"names": ["a`:              {"line 2", "cut short"},
		start + "\"names\": [],\n":          {"line 2", "cut short"},
		start + "\"names\": \x00\x00":       {"line 2", "cut short"},
		start + `"names": ["D:\Maps"]}`:     {"line 2", "backslash twice"},
		start + `"names": ["C:\users"]}`:    {"line 2", "backslash twice"},
		start + "\"a\": 1\n\"b\": 2}":       {"line 3", "comma"},
		start + "\"a\": \"b,\n\"c\": 2}":    {"line 2", "close the text"},
		start + "// note\n}":                {"line 2", "comment"},
		start + "“a”: 1}":                   {"line 2", "straight double quotes"},
		start + "\"a\": 1}\n}":              {"line 3", "what follows"},
		start + `"a": 1]`:                   {"line 2", "correct that line"},
		start + `"names": 5}`:               {`line 2: "names" can't be a JSON number`},
		"{\x00\"\x00a\x00":                  {"UTF-8"},
		"":                                  {"empty"},
		"<html>":                            {"web page"},
		"```json\n{}":                       {"starts with \"```json\""},
		"null":                              {"not a JSON object"},
		"{}":                                {`no "format"`},
		start + strings.Repeat(`"a":{`, 40): {"over the limit of 32 levels"},
	} {
		path := testkit.Write(t, filepath.Join(t.TempDir(), "a.json"), text)
		_, err := Read[sample](path, 1)
		testkit.Says(t, err, append(says, path)...)
	}
}

func TestALaterFormatIsErrNewerWhateverItHolds(t *testing.T) {
	_, err := Decode[sample]([]byte(`{"names": 5, "format": 3}`), 2)
	if !errors.Is(err, ErrNewer) {
		t.Errorf("got %v", err)
	}
}
