package settings

import (
	"errors"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"testing"
	"time"

	"github.com/lifeplay-revival/reprise/odbl"
)

func write(t *testing.T, path, text string) {
	t.Helper()
	if err := errors.Join(os.MkdirAll(filepath.Dir(path), 0o777), os.WriteFile(path, []byte(text), 0o666)); err != nil {
		t.Fatal(err)
	}
}

func open(t *testing.T, text string) *File {
	t.Helper()
	path := filepath.Join(t.TempDir(), FileName)
	write(t, path, text)
	f, err := Open(path)
	if err != nil {
		t.Fatal(err)
	}
	return f
}

func TestATableReplacesTheKeysAboveIt(t *testing.T) {
	f := open(t, "\ufeffversion = '1.0.3'\r\nlicence-text = 'terms.txt'\r\nengine-version = 5.10\r\nresume = true\r\n"+
		"[city.'São Paulo']\r\nversion = '1.0.4'\r\nlicence-text = ''\r\n[builds]\r\n2026.10.2.2a = 'game'")
	write(t, filepath.Join(f.dir(), "terms.txt"), "\ufeffOur terms.\r\nBe kind.\r\n")
	s, err := f.Decode(Flags{Limit: {"5"}})
	if err != nil {
		t.Fatal(err)
	}
	lyon, _ := s.Spec("Lyon")
	saoPaulo, _ := s.Spec("SaoPaulo")
	if lyon.Version != "1.0.3" || lyon.LicenceText != "Our terms.\nBe kind." || lyon.EngineVersion != "5.10" {
		t.Errorf("Lyon: %+v", lyon)
	}
	if saoPaulo.Version != "1.0.4" || saoPaulo.LicenceText != odbl.PackLicence || saoPaulo.EngineVersion != "5.10" {
		t.Errorf("São Paulo: %+v", saoPaulo)
	}
	if s.Limit != 5 || s.Builds["2026.10.2.2a"] != filepath.Join(f.dir(), "game") {
		t.Errorf("settings: %+v", s)
	}
}

func TestFaultsNameTheirLine(t *testing.T) {
	for text, want := range map[string]string{
		"\n\nverison = '1.0.3'":              "line 3: unknown key \"verison\"; did you mean version?",
		`packs = ["D:\new"]`:                 "single quotes",
		`packs = ["D:\Maps"]`:                "single quotes",
		"inputs = ‘NEW Maps’":                "straight quotes",
		"redo = true":                        "pass --redo",
		"version = '1.0.1'":                  "1.0.2 or later",
		"limit = 0":                          "1 or more",
		"limit = 1\nlimit = 2":               "line 2: limit is set on line 1 too",
		"only = ['A']\nlot = 'b'":            "keep one",
		"output = '%TEMP%'":                  "only a shell",
		"withdraw = ['Lyon@new']":            "Lyon@1.0.3",
		"[city.Lyon]\nengine = 'pwsh'":       "line 2: engine can't be set for one city; move it above",
		"[city.São Paulo]":                   "[city.'São Paulo']",
		"[builds]\n'1' = 'a'\n'1' = 'b'":     "line 3: the build 1 is named twice",
		"[city.Pau]\nnew = true\nnew = true": "both lines are in the table of Pau",
		"[cities]":                           "[city.Lyon]",
		"[builds]\nversion = '1.0.3'":        "above the first table",
		"city.Lyon.version = '1.0.3'":        "[city.Lyon]",
		"format = 3\nsomething-new = true":   "use a newer reprise",
		"to = 'https://me:secret@a.test/b'":  "without a user name",
	} {
		path := filepath.Join(t.TempDir(), FileName)
		write(t, path, text)
		f, err := Open(path)
		if err == nil {
			_, err = f.Decode(nil)
		}
		if err == nil || !strings.Contains(err.Error(), want) {
			t.Errorf("%q: got %v, want %q", text, err, want)
		}
	}
}

func TestFlagsAreWrittenIntoTheFile(t *testing.T) {
	for _, tc := range []struct {
		name, before string
		flags        Flags
		cities       []string
		after        string
	}{
		{"a key keeps its comments", "# ours\nversion = '1.0.3' # since May\n", Flags{Version: {"1.0.4"}}, nil,
			"# ours\nversion = '1.0.4' # since May\n"},
		{"a new key goes above the tables", "new = true\r\n\r\n[city.Lyon]\r\nnew = false", Flags{Version: {"1.0.4"}}, nil,
			"new = true\r\nversion = '1.0.4'\r\n\r\n[city.Lyon]\r\nnew = false"},
		{"a flag for all cities empties their tables", "new = true\n\n[city.Lyon]\nversion = '1.0.3'\n", Flags{Version: {"1.0.4"}}, nil,
			"new = true\nversion = '1.0.4'\n"},
		{"chosen cities get tables", "version = '1.0.3'", Flags{Version: {"1.0.4"}, CollectionURL: {"it's"}}, []string{"São Paulo"},
			"version = '1.0.3'\ncollection-url = \"it's\"\n\n[city.'São Paulo']\nversion = '1.0.4'\n"},
		{"clearing for one city", "for-game = '2027.1'\n", Flags{ForGame: nil}, []string{"Lyon"},
			"for-game = '2027.1'\n\n[city.Lyon]\nfor-game = ''\n"},
		{"clearing for all", "for-game = '2027.1' # why\n", Flags{ForGame: nil}, nil, "# why\n"},
		{"withdrawals add up", "withdraw = [\n  'Agen', # empty\n  # ask first\n]\n", Flags{Withdraw: {"Aachen", "agen"}}, nil,
			"# empty\n# ask first\nwithdraw = ['Agen', 'Aachen']\n"},
		{"withdrawals are emptied", "withdraw = ['Agen']\n", Flags{Withdraw: nil}, nil, ""},
		{"other flags count for one run", "inputs = ['a']\n", Flags{Inputs: {"b"}, Limit: {"5"}, Engine: {"pwsh"}}, nil, "inputs = ['a']\n"},
	} {
		f := open(t, tc.before)
		f.Remember(tc.flags)
		if tc.cities == nil {
			f.RememberForAll(tc.flags)
		}
		f.RememberFor(tc.flags, tc.cities)
		if err := f.Save(); err != nil {
			t.Fatal(err)
		}
		if got, _ := os.ReadFile(f.Path); string(got) != tc.after {
			t.Errorf("%s: got %q, want %q", tc.name, got, tc.after)
		}
	}
}

func TestSaveKeepsAnEditMadeMeanwhile(t *testing.T) {
	f := open(t, "new = true\n")
	f.Set("", Version, "1.0.3")
	write(t, f.Path, "new = false\n")
	if err := f.Save(); err == nil || !strings.Contains(err.Error(), "was changed") {
		t.Errorf("got %v", err)
	}
}

func TestTakeIn(t *testing.T) {
	terms := []byte("Their terms.")
	keys := func(pairs ...string) Shared {
		s := Shared{Keys: map[string]string{}}
		for pair := range slices.Chunk(pairs, 2) {
			s.Keys[pair[0]] = pair[1]
		}
		return s
	}
	for _, tc := range []struct {
		name, ours  string
		before, now Shared
		flags       Flags
		want        string
	}{
		{"theirs changed", "version = '1.0.3'\n", keys("version", "1.0.3"), keys("version", "1.0.4"), nil, "version = '1.0.4'\n"},
		{"ours changed", "version = '1.0.5'\n", keys("version", "1.0.3"), keys("version", "1.0.3", "new", "true"), nil, "version = '1.0.5'\nnew = true\n"},
		{"ours was deleted", "", keys("version", "1.0.3"), keys("version", "1.0.3"), nil, ""},
		{"theirs was deleted", "[city.lyon]\nnew = true\n", keys("city.Lyon.new", "true"), keys(), nil, ""},
		{"both changed", "version = '1.0.5'\n", keys(), keys("version", "1.0.4"), nil, "error: it is '1.0.5' in"},
		{"a flag settles it", "version = '1.0.5'\n", keys(), keys("version", "1.0.4"), Flags{Version: {"1.0.5"}}, "version = '1.0.4'\n"},
		{"a text", "", keys(), keys("licence-text", TextValue("terms.txt", terms)), nil, "licence-text = 'shared/terms.txt'\n"},
		{"a text can't leave its folder", "", keys(), keys("licence-text", TextValue("../cook.ps1", terms)), nil, "licence-text = 'shared/licence-text.txt'\n"},
		{"no program and no path", "", keys(), keys("engine", "format.exe", "output", "C:/", "city.Lyon.engine", "x"), nil, ""},
		{"a bad value", "", keys(), keys("version", "next"), nil, "error: the repository's version can't be used"},
		{"withdrawals merge", "withdraw = ['Agen', 'Oslo']\n", Shared{Withdraw: []string{"Agen"}}, Shared{Withdraw: []string{"Lyon@1.0.3"}}, nil,
			"withdraw = ['Oslo', 'Lyon@1.0.3']\n"},
	} {
		f := open(t, tc.ours)
		err := f.TakeIn(tc.before, tc.now, tc.flags, func(string, string) ([]byte, error) { return terms, nil })
		wantErr, fails := strings.CutPrefix(tc.want, "error: ")
		if fails && (err == nil || !strings.Contains(err.Error(), wantErr)) || !fails && (err != nil || f.Text() != tc.want) {
			t.Errorf("%s: got %q and %v, want %q", tc.name, f.Text(), err, tc.want)
		}
	}
}

func TestInitFindsWhatLiesBeside(t *testing.T) {
	t.Chdir(t.TempDir())
	for _, path := range []string{"NEW Maps/Oslo.zip", "other/Bern.zip", "old/lpm_city_oslo-1.0.1-for-LifePlay-2026.9.zip", "cook.ps1", "sources.md"} {
		write(t, path, "")
	}
	write(t, "night/reprise.toml", "output = '.'\nversion = '1.0.3'\n[city.Oslo]\nnew = true\n")
	f := Init(FileName, Flags{CollectionURL: {"https://a.test"}})
	s, err := f.Decode(nil)
	if err != nil {
		t.Fatal(err)
	}
	got := []string{s.Inputs[0], s.Packs[0], s.Output, s.Engine, s.Options.Sources, s.Options.CollectionURL, s.Options.Version}
	if !slices.Equal(got, []string{"NEW Maps", "old", "night", "pwsh", "sources.md", "https://a.test", "1.0.3"}) || !s.OptionsOf("Oslo").New {
		t.Errorf("got %q from\n%s", got, f.Text())
	}
}

func TestInitKeepsTheTablesOfTheOutputsSettings(t *testing.T) {
	dir := t.TempDir()
	write(t, filepath.Join(dir, "night", FileName), "[city.Lyon]\nversion = '1.0.4'\n[builds]\n'2027.1' = 'game'\n")
	s, err := Init(filepath.Join(dir, FileName), Flags{}).Decode(Flags{})
	if err != nil {
		t.Fatal(err)
	}
	if s.OptionsOf("Lyon").Version != "1.0.4" || s.Builds["2027.1"] != filepath.Join(dir, "night", "game") {
		t.Errorf("Lyon has %+v, and the builds are %v", s.OptionsOf("Lyon"), s.Builds)
	}
}

func TestNextTime(t *testing.T) {
	now := time.Date(2027, 1, 3, 22, 0, 0, 0, time.UTC)
	for value, want := range map[string]string{"07:00": "01-04 07:00", "23h": "01-03 23:00", "7am": "01-04 07:00", "2027-01-05 06:30": "01-05 06:30"} {
		if got, err := nextTime(value, now); err != nil || got.Format("01-02 15:04") != want {
			t.Errorf("%s: got %v and %v", value, got, err)
		}
	}
}

func FuzzEdit(f *testing.F) {
	f.Add("version = '1.0.3' # a\n[city.Lyon] # b\nnew = true\n[builds]\n'1' = 'x'", "St. John's", "a\n\"b\\")
	f.Fuzz(func(t *testing.T, text, city, value string) {
		lines, err := parse(FileName, []byte(text))
		if err != nil || strings.TrimSpace(city) != city || strings.ToValidUTF8(city+" "+value, "") != city+" "+value {
			return
		}
		file := &File{Path: FileName, text: []byte(text), lines: lines}
		file.Delete("Lyon", New)
		file.Set(city, ClassicLine, value)
		if got := strings.Join(file.Get(city, ClassicLine), ""); got != value && strings.TrimSpace(value) != "" {
			t.Errorf("got %q in\n%s", got, file.text)
		}
	})
}
