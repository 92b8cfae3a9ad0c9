package settings

import (
	"path/filepath"
	"slices"
	"strings"
	"testing"

	"github.com/spf13/pflag"

	"github.com/lifeplay-revival/reprise/internal/testutil/testkit"
)

func newFlags() *pflag.FlagSet {
	f := pflag.NewFlagSet("", pflag.ContinueOnError)
	f.StringP("output", "o", "", "the `DIR` to write to")
	f.StringArray("packs", nil, "a `DIR` of packs; may be repeated")
	f.Func("osm", "a `FILE|DIR` of data; can be repeated", func(string) error { return nil })
	f.StringArray("links", nil, "`FILE` of links")
	f.String("lot", "", "a `FILE` of cities")
	f.StringSlice("only", nil, "cities")
	f.String("engine", "", "the `PROGRAM`")
	f.StringArray("engine-arg", nil, "an `ARGUMENT`")
	f.String("engine-version", "", "a version")
	f.String("classic-line", "", "a `TEXT`")
	f.Int("limit", 0, "how many")
	f.Bool("new", false, "from scratch")
	f.Bool("redo", false, "again")
	return f
}

// applied returns the flags that are set, once the file at path has followed args.
func applied(t *testing.T, path string, args ...string) string {
	t.Helper()
	file, err := Read(path, newFlags())
	testkit.OK(t, err)
	flags := newFlags()
	testkit.OK(t, flags.Parse(args))
	testkit.OK(t, file.Apply(flags))
	set := slices.Clone(file.Inputs())
	flags.Visit(func(f *pflag.Flag) { set = append(set, f.Name+"="+f.Value.String()) })
	return strings.ReplaceAll(strings.Join(set, " "), `\`, "/")
}

func TestPathsStartFromTheFileAndFlagsWin(t *testing.T) {
	t.Chdir(t.TempDir())
	script, err := filepath.Abs(testkit.Write(t, filepath.Join("c", "cook.ps1"), ""))
	testkit.OK(t, err)
	path := testkit.Write(t, filepath.Join("c", FileName), "\ufeff"+strings.Join([]string{
		`inputs = ['NEW Maps']`, `output = "night\\one"`, `packs = ['..\old', 'b']`, `lot = 'lot.txt' # for now`, `engine = 'pwsh'`,
		`engine-arg = ['-File', 'cook.ps1']`, `engine-version = 5.10`, `classic-line = "a\tb"`, `limit = 3`, `new = true`, `links = []`,
	}, "\r\n"))
	want := "c/NEW Maps classic-line=a\tb engine=pwsh engine-arg=[-File," + filepath.ToSlash(script) + "] engine-version=5.10 " +
		"limit=3 lot=c/lot.txt new=true output=c/night/one packs=[old,c/b]"
	if got := applied(t, path); got != want {
		t.Errorf("got  %s\nwant %s", got, want)
	}
	got := applied(t, path, "--only", "Oslo", "--packs", "mine", "--new=false")
	if testkit.Has(t, got, "only=[Oslo]", "packs=[mine]", "new=false"); strings.Contains(got, "lot=") {
		t.Errorf("got %s", got)
	}
	if got := applied(t, testkit.Write(t, path, "only = ['Oslo', 'Pau']"), "--lot", "l.txt"); got != "lot=l.txt" {
		t.Errorf("got %s", got)
	}
}

var badSettings = map[string]string{
	"\n\nouput = 'x'":                     `line 3: unknown key "ouput"; did you mean output?`,
	"engine_arg = 'x'":                    "did you mean engine-arg?",
	"colour = 'x'\nredo = false":          "line 2: redo is for one run",
	"new = true\n" + `output = "D:\maps"`: "line 2: not valid TOML",
	`output = "D:\maps"`:                  "single quotes",
	`output = "D:\users"`:                 "single quotes",
	`output = "D:\night\"`:                "single quotes",
	`output = "D:\night"`:                 `reads as ["D:\night"]; write a Windows path in single quotes`,
	`engine-arg = ["-File", ".\tools"]`:   "single quotes",
	`inputs = ["D:\\a\backup"]`:           "single quotes",
	"\noutput = night":                    "line 2: not valid TOML",
	"packs = ['a',\n'b'":                  "line 2: not valid TOML",
	"[produce]\noutput = 'x'":             `line 1: "produce" starts a section`,
	"engine.arg = 'x'":                    "starts a section",
	"packs = [['a']]":                     "nested list",
	"packs = 'a'\npacks = 'b'":            "line 2: packs is set on line 1 too",
	"only = 'a'\nlot = 'b'":               "only and lot both choose",
	"output = ['a', 'b']":                 "takes one value",
	"osm = ['a', '']":                     "osm is empty",
	"output = true":                       "is no switch",
	"output = ''":                         "is empty",
	"new = 'yes'":                         "give true or false",
	"limit = 'few'":                       `limit can't be "few"`,
	"format = 2\nfuture = 1":              "use a newer reprise",
	"output = 'Orl\xe9ans'":               "is not UTF-8",
	"\xff\xfen\x00e\x00w\x00":             "is not UTF-8",
}

func TestFaultsHaveTheirLineAndNextStep(t *testing.T) {
	for text, want := range badSettings {
		_, err := Read(testkit.Write(t, filepath.Join(t.TempDir(), FileName), text), newFlags())
		testkit.Says(t, err, FileName, want)
	}
}

func FuzzRead(f *testing.F) {
	for text := range badSettings {
		f.Add(text)
	}
	f.Fuzz(func(t *testing.T, text string) {
		file, err := Read(testkit.Write(t, filepath.Join(t.TempDir(), FileName), text), newFlags())
		if err == nil {
			testkit.OK(t, file.Apply(newFlags()))
		}
	})
}

func written(t *testing.T, path string, args ...string) string {
	t.Helper()
	flags := pflag.NewFlagSet("", pflag.ContinueOnError)
	draft := NewDraft(newFlags(), flags)
	testkit.OK(t, flags.Parse(args))
	text, err := draft.Encode(path, flags.Args())
	testkit.OK(t, err)
	testkit.OK(t, Write(path, text, false))
	testkit.Says(t, Write(path, nil, false), "exists")
	return applied(t, path)
}

func TestANewFileReadsBackAsItsFlags(t *testing.T) {
	t.Chdir(t.TempDir())
	got := written(t, filepath.Join("c", FileName), "L'été", "-o", "x", "-o", "out", "--packs", "c/a", "--packs", "b", "--new", "--classic-line", "a\n\"b\" = 'c'")
	if want := "L'été classic-line=a\n\"b\" = 'c' new=true output=out packs=[c/a,b]"; got != want {
		t.Errorf("got  %s\nwant %s", got, want)
	}
}

func TestANewFileTakesWhatItFinds(t *testing.T) {
	t.Chdir(t.TempDir())
	for _, name := range []string{"NEW Maps/Oslo.zip", "misc/x.zip", "old/lpm_city_oslo-1.0.1-for-LifePlay-2026.10.zip", "n2/night.json", "liens.csv", "cook.ps1"} {
		testkit.Write(t, name, "")
	}
	testkit.Has(t, written(t, FileName), "NEW Maps engine=pwsh engine-arg=[-File,", "/cook.ps1] links=[liens.csv] output=n2 packs=[old]")
	if got := written(t, "other.toml", "misc", "--engine", "cook"); got != "misc engine=cook links=[liens.csv] output=n2 packs=[old]" {
		t.Errorf("got %s", got)
	}
}
