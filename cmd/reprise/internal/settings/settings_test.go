package settings

import (
	"maps"
	"path/filepath"
	"slices"
	"strings"
	"testing"

	"github.com/spf13/pflag"

	"github.com/lifeplay-revival/reprise/cmd/reprise/internal/options"
	"github.com/lifeplay-revival/reprise/internal/testutil/testkit"
)

// read returns the settings at path, as one line.
func read(t *testing.T, path string) string {
	t.Helper()
	values, err := Read(path)
	testkit.OK(t, err)
	var set []string
	for _, key := range slices.Sorted(maps.Keys(values)) {
		set = append(set, key+"="+strings.Join(values[key], ","))
	}
	return strings.ReplaceAll(strings.Join(set, " "), `\`, "/")
}

func TestPathsStartFromTheFile(t *testing.T) {
	t.Chdir(t.TempDir())
	script, err := filepath.Abs(testkit.Write(t, filepath.Join("c", "cook.ps1"), ""))
	testkit.OK(t, err)
	path := testkit.Write(t, filepath.Join("c", FileName), "\ufeff"+strings.Join([]string{
		`inputs = ['NEW Maps']`, `output = "night\\one"`, `packs = ['..\old', 'b']`, `lot = 'lot.txt' # for now`, `engine = 'pwsh'`,
		`engine-arg = ['-File', 'cook.ps1']`, `engine-version = 5.10`, `classic-line = "a\tb"`, `limit = 3`, `new = true`, `links = []`, `sources = ''`,
	}, "\r\n"))
	want := "classic-line=a\tb engine=pwsh engine-arg=-File," + filepath.ToSlash(script) + " engine-version=5.10 inputs=c/NEW Maps " +
		"limit=3 links= lot=c/lot.txt new=true output=c/night/one packs=old,c/b sources="
	if got := read(t, path); got != want {
		t.Errorf("got  %s\nwant %s", got, want)
	}
}

var badSettings = map[string]string{
	"\noutput = '~/night'":                "line 2: output holds ~, which only a shell replaces",
	`output = '%USERPROFILE%\night'`:      "holds %USERPROFILE%",
	`packs = ['a', '$env:TEMP\b']`:        "holds $env:TEMP",
	`output = '"D:\night"'`:               "quotation marks inside",
	`output = '“night”'`:                  "quotation marks inside",
	"output = '\u202aD:\\night'":          "invisible character U+202A",
	"output = ‘night’":                    "U+2018 '‘'); use straight quotes",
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
		_, err := Read(testkit.Write(t, filepath.Join(t.TempDir(), FileName), text))
		testkit.Says(t, err, FileName, want)
	}
}

func FuzzRead(f *testing.F) {
	for text := range badSettings {
		f.Add(text)
	}
	f.Fuzz(func(t *testing.T, text string) {
		values, _ := Read(testkit.Write(t, filepath.Join(t.TempDir(), FileName), text))
		for key := range values {
			if options.Named(key).Scope == options.Once {
				t.Errorf("%s was taken for a setting", key)
			}
		}
	})
}

func written(t *testing.T, path string, args ...string) string {
	t.Helper()
	flags := pflag.NewFlagSet("", pflag.ContinueOnError)
	given := options.Values{}
	given.AddFlags(flags, options.OfProduce...)
	testkit.OK(t, flags.Parse(args))
	if flags.NArg() > 0 {
		given.Set(options.Inputs, flags.Args()...)
	}
	text, err := Encode(path, given)
	testkit.OK(t, err)
	testkit.OK(t, Write(path, text, false))
	testkit.Says(t, Write(path, nil, false), "exists")
	return read(t, path)
}

func TestANewFileReadsBackAsItsFlags(t *testing.T) {
	t.Chdir(t.TempDir())
	got := written(t, filepath.Join("c", FileName), "L'été", "-o", "x", "-o", "out", "--packs", "c/a", "--packs", "b", "--new", "--classic-line", "a\n\"b\" = 'c'")
	if want := "classic-line=a\n\"b\" = 'c' inputs=L'été new=true output=out packs=c/a,b"; got != want {
		t.Errorf("got  %s\nwant %s", got, want)
	}
}

func TestANewFileTakesWhatItFinds(t *testing.T) {
	t.Chdir(t.TempDir())
	for _, name := range []string{"NEW Maps/Oslo.zip", "misc/x.zip", "old/lpm_city_oslo-1.0.1-for-LifePlay-2026.10.zip", "n2/night.json", "liens.csv", "cook.ps1"} {
		testkit.Write(t, name, "")
	}
	testkit.Has(t, written(t, FileName), "engine=pwsh engine-arg=-File,", "/cook.ps1 inputs=NEW Maps links=liens.csv output=n2 packs=old")
	if got := written(t, "other.toml", "misc", "--engine", "cook"); got != "engine=cook inputs=misc links=liens.csv output=n2 packs=old" {
		t.Errorf("got %s", got)
	}
}
