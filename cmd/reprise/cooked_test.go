package main

import (
	"encoding/json"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"testing"

	"github.com/lifeplay-revival/reprise/cmd/reprise/internal/state"
	"github.com/lifeplay-revival/reprise/fixtures"
	"github.com/lifeplay-revival/reprise/internal/pack"
	"github.com/lifeplay-revival/reprise/internal/pack/cooked"
	"github.com/lifeplay-revival/reprise/internal/pack/mount"
	"github.com/lifeplay-revival/reprise/internal/testutil/testengine"
	"github.com/lifeplay-revival/reprise/internal/testutil/testenv"
	"github.com/lifeplay-revival/reprise/internal/testutil/testkit"
	"github.com/lifeplay-revival/reprise/odbl"
)

var tokyosFiles = fixtures.ContainerOptions{Packages: []string{"/lpm_city_tokyo/StreetMap/Tokyo"}}

const holdsTokyo = "the packages of /lpm_city_tokyo/"

func TestAWrongCookFailsItsCityUntilTheEngineIsFixed(t *testing.T) {
	t.Parallel()
	w := newWorld(t, map[string]string{"Lyon": "1.0.0"})
	w.write(script, testengine.OtherCity)
	testkit.Has(t, w.run(1, night()...), holdsTokyo, "0 published")
	w.is("Lyon", state.Failed, holdsTokyo)
	w.write(script, testengine.Container)
	lacks(t, w.run(0, night()...), "not read")
	w.is("Lyon", state.Published)
	testkit.Has(t, w.read("night/report.html"), "Unreal 5.7 to 5.8, map found")
}

func TestAWrongBaseIsRefusedByAllUntilItIsCookedAgain(t *testing.T) {
	t.Parallel()
	w := newWorld(t, map[string]string{"Lyon": ""})
	base := fixtures.PackOptions{City: "Lyon", Container: &tokyosFiles}
	w.base(base)
	w.write(script, testengine.Container)
	testkit.Has(t, w.run(1, "check", "old/"+base.ZipName()), holdsTokyo, "0 packs are sound")
	testkit.Has(t, w.run(1, "index", "--packs", "old", "--base-url", "https://packs.example", "-o", "index.json"), holdsTokyo, "with 0 cities")
	testkit.Has(t, w.run(1, night("--dry-run")...), holdsTokyo)
	w.run(1, night()...)
	w.is("Lyon", state.Failed, holdsTokyo)
	testkit.Has(t, w.status()["Lyon"].Next, "--only Lyon --recook")
	w.run(0, plain("--only", "Lyon", "--recook")...)
	w.is("Lyon", state.Published)
}

// recookBehindTheRecords gives a finished pack other cooked files, and leaves no trace but the pack itself.
func (w world) recookBehindTheRecords(city string, opts fixtures.ContainerOptions) {
	w.Helper()
	m, err := mount.Open(w.path(packOf(city)), pack.Name{}, mount.AnyEngine)
	testkit.OK(w, err)
	files, err := fixtures.Container(m.ID+"-Windows", opts)
	testkit.OK(w, err)
	for name, data := range files {
		m.Put(m.Plugin("Content/Paks/Windows/"+name), mount.Bytes(data))
	}
	var zip strings.Builder
	testkit.OK(w, m.Write(w.Context(), &zip))
	m.Close()
	w.write(packOf(city), zip.String())
	w.remove(workOf(city, "made-1.0.2.json"), "night/work/pack-facts.json")
}

func TestAFinishedPackThatTheGameCannotUseIsReadOnceAndCookedAgain(t *testing.T) {
	t.Parallel()
	w := newWorld(t, map[string]string{"Lyon": "1.0.0"})
	w.write(script, testengine.Container)
	w.run(0, night()...)
	w.recookBehindTheRecords("Lyon", tokyosFiles)
	w.is("Lyon", state.Failed, holdsTokyo)
	testkit.Has(t, w.run(1, plain("--redo")...), holdsTokyo, "0 packs ready")
	testkit.Has(t, w.run(1, "index", "--packs", "night/packs", "--base-url", "https://packs.example", "-o", "index.json"), holdsTokyo)
	w.viewsAgree(w.status())
	testkit.Has(t, w.read("night/report.html"), "map not found")
	w.wantCalls("Lyon", 2)

	// With its size and time on record, not even an empty file is opened.
	info, err := os.Stat(w.path(packOf("Lyon")))
	testkit.OK(t, err)
	w.write(packOf("Lyon"), string(make([]byte, info.Size())))
	testkit.OK(t, os.Chtimes(w.path(packOf("Lyon")), info.ModTime(), info.ModTime()))
	w.is("Lyon", state.Failed, holdsTokyo)

	w.follow(w.status()["Lyon"].Next)
	w.wantCalls("Lyon", 4)
}

func TestEveryCommandSaysWhatItDidNotCheck(t *testing.T) {
	t.Parallel()
	const unread, module = "the cooked files of 1 pack were not read", "LifePlay/Content/Modules/lpm_city_pau/"
	w := newWorld(t, map[string]string{"Oslo": "1.0.1"})
	testkit.Has(t, w.run(0, night()...), unread, "WARNING "+cooked.NotRead)
	testkit.Has(t, w.run(0, "status", "night"), unread)
	testkit.Has(t, w.read("night/report.html"), unread, "<dd>not read</dd>")

	theirs := fixtures.PackOptions{City: "Pau", Version: "1.0.2", Credits: odbl.InheritedMap, Extra: map[string]string{
		module + "LICENCE.txt": "Terms.", module + "ODbL/ODbL.txt": odbl.Credit, module + "ODbL/Pau.geojson": "{}",
	}}
	testkit.OK(t, writePack(w.path("theirs"), theirs))
	checked := w.run(0, "check", "theirs/"+theirs.ZipName())
	testkit.Has(t, checked, unread, mount.UncountedWarning, "OK it installs\n", "1 pack is sound")
	testkit.Has(t, w.run(0, "index", "--packs", "theirs", "--base-url", "https://packs.example", "-o", "index.json"), unread, mount.UncountedWarning, "Pau: published")
}

func TestInspectShowsContainers(t *testing.T) {
	t.Parallel()
	w := newWorld(t, nil)
	lyon := fixtures.PackOptions{City: "Lyon", Container: &fixtures.ContainerOptions{}}
	testkit.OK(t, fixtures.WritePack(w.path("renamed.zip"), lyon))
	w.city("Pau.zip", "Pau", 3)
	var got struct {
		Cities     []struct{ Name string }
		Containers []cooked.Report
	}
	testkit.OK(t, json.Unmarshal([]byte(w.run(0, "inspect", "--json", "renamed.zip", "maps/Pau.zip")), &got))
	want := []string{"/lpm_city_lyon/StreetMap/Lyon", "/lpm_city_lyon/StreetMap/Static/Lyon"}
	if len(got.Cities) != 1 || len(got.Containers) != 1 {
		t.Fatalf("got %+v", got)
	}
	if c := got.Containers[0]; c.Engine != "5.7 to 5.8" || !slices.Equal(c.Packages, want) || len(c.Problems) > 0 || c.CheckedShare != 1 {
		t.Errorf("got %+v", c)
	}
	testkit.Has(t, w.run(1, "inspect", "missing.utoc"), "missing.utoc")

	plugin := filepath.Join(testenv.Shared(t, "cooked", "squad-calc"), "SquadCalcDataExporterSquadGame-Windows.utoc")
	testkit.Has(t, w.run(1, "inspect", plugin), "PACKAGE /SquadCalcDataExporter/Blueprints/DataExporter", "FAILED", "cooked by Unreal 5.5")
	testkit.Has(t, w.run(0, "inspect", plugin, "--engine-version", "5.5"), "ENGINE 5.5")
}
