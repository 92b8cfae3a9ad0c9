package main

import (
	"archive/zip"
	"os"
	"path/filepath"
	"strconv"
	"strings"
	"testing"

	"github.com/rogpeppe/go-internal/testscript"

	"github.com/lifeplay-revival/reprise/fixtures"
	"github.com/lifeplay-revival/reprise/internal/settings"
	"github.com/lifeplay-revival/reprise/internal/testutil/testengine"
	"github.com/lifeplay-revival/reprise/internal/testutil/testenv"
	"github.com/lifeplay-revival/reprise/internal/testutil/testkit"
	"github.com/lifeplay-revival/reprise/internal/testutil/testmega"
)

func TestMain(m *testing.M) {
	// The guide's engine is PowerShell, and its test gives this program that name.
	if filepath.Base(os.Args[0]) == "pwsh" {
		testengine.Main()
	}
	stdoutIsTerminal = os.Getenv(terminalVariable) != ""
	testscript.Main(m, map[string]func(){"reprise": main, "engine": testengine.Main})
}

// terminalVariable makes the program print what a terminal gets.
const terminalVariable = "TEST_TERMINAL"

var scriptParams = testscript.Params{
	Dir: filepath.Join("testdata", "script"),
	Cmds: map[string]func(*testscript.TestScript, bool, []string){
		"cityzip": cityZip, "oldpack": oldPack,
		"exits": exits, "unzip": extract, "mega-links": megaLinks,
	},
}

func TestScripts(t *testing.T) { testscript.Run(t, scriptParams) }

// cityzip PATH CITY BUILDINGS writes a city's zip.
func cityZip(ts *testscript.TestScript, _ bool, args []string) {
	buildings, err := strconv.Atoi(args[2])
	ts.Check(err)
	ts.Check(writeCity(ts.MkAbs(args[0]), args[1], buildings))
}

func writeCity(path, city string, buildings int) error {
	if err := os.MkdirAll(filepath.Dir(path), 0o777); err != nil {
		return err
	}
	town := fixtures.Town(fixtures.TownOptions{Roads: 5, Buildings: buildings, Parks: 1})
	return fixtures.WriteCityZip(path, town, fixtures.ZipOptions{Asset: fixtures.AssetOptions{Name: city}})
}

// oldpack DIR CITY VERSION writes an earlier pack.
func oldPack(ts *testscript.TestScript, _ bool, args []string) {
	ts.Check(writePack(ts.MkAbs(args[0]), fixtures.PackOptions{City: args[1], Version: args[2]}))
}

func writePack(dir string, pack fixtures.PackOptions) error {
	if err := os.MkdirAll(dir, 0o777); err != nil {
		return err
	}
	return fixtures.WritePack(filepath.Join(dir, pack.ZipName()), pack)
}

// exits CODE PROGRAM ARGS... runs a program that must end with that code.
func exits(ts *testscript.TestScript, _ bool, args []string) {
	if err := ts.Exec(args[1], args[2:]...); err == nil || err.Error() != "exit status "+args[0] {
		ts.Fatalf("got %v, want exit status %s", err, args[0])
	}
}

// unzip ZIP DIR extracts a zip.
func extract(ts *testscript.TestScript, _ bool, args []string) {
	z, err := zip.OpenReader(ts.MkAbs(args[0]))
	ts.Check(err)
	defer z.Close()
	ts.Check(os.CopyFS(ts.MkAbs(args[1]), z))
}

// mega-links DIR FILE writes a text with a Mega link to each pack of a folder.
func megaLinks(ts *testscript.TestScript, _ bool, args []string) {
	packs, err := filepath.Glob(filepath.Join(ts.MkAbs(args[0]), "*.zip"))
	ts.Check(err)
	text := "Here they are:\n"
	for _, path := range packs {
		text += "[url]" + testmega.Link(filepath.Base(path), []byte(ts.ReadFile(path))) + "[/url]\n"
	}
	ts.Check(os.WriteFile(ts.MkAbs(args[1]), []byte(text), 0o666))
}

func TestEveryCommandHasAnExample(t *testing.T) {
	for _, cmd := range rootCommand().Commands() {
		if cmd.Runnable() && !strings.Contains(cmd.Example, "reprise "+cmd.Name()) {
			t.Errorf("%s has none", cmd.Name())
		}
	}
}

func TestTheManualHasEveryKey(t *testing.T) {
	manual := testkit.Read(t, testenv.Root(t), "docs", "settings.md")
	for _, k := range settings.Keys {
		if !strings.Contains(manual, "\n| `"+k.Name+"` |") && !strings.Contains(manual, "\n| `--"+k.Name+"`") {
			t.Errorf("docs/settings.md has no row for %s", k.Name)
		}
	}
}
