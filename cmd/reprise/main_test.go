package main

import (
	"archive/zip"
	"os"
	"path/filepath"
	"regexp"
	"strconv"
	"strings"
	"testing"

	"github.com/rogpeppe/go-internal/testscript"

	"github.com/lifeplay-revival/reprise/fixtures"
	"github.com/lifeplay-revival/reprise/internal/testutil/testengine"
)

func TestMain(m *testing.M) {
	testscript.Main(m, map[string]func(){"reprise": main, "engine": testengine.Main})
}

var scriptParams = testscript.Params{
	Dir: filepath.Join("testdata", "script"),
	Cmds: map[string]func(*testscript.TestScript, bool, []string){
		"cityzip": cityZip, "oldpack": oldPack,
		"exits": exits, "unzip": extract, "fill-links": fillLinks,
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

// fill-links FILE types a Mega link into each empty row of a list of packs to upload.
func fillLinks(ts *testscript.TestScript, _ bool, args []string) {
	emptyLink := regexp.MustCompile(`;;(lpm_city_[^;]*;\d+;)([0-9a-f]{8})`)
	text := emptyLink.ReplaceAllString(ts.ReadFile(args[0]), ";https://mega.nz/file/$2#key;$1$2")
	ts.Check(os.WriteFile(ts.MkAbs(args[0]), []byte(text), 0o666))
}

func TestEveryCommandHasAnExampleAndADryRun(t *testing.T) {
	for _, cmd := range rootCommand().Commands() {
		if !strings.Contains(cmd.Example, "reprise "+cmd.Name()) || cmd.Flags().Lookup("dry-run") == nil {
			t.Errorf("%s lacks one", cmd.Name())
		}
	}
}
