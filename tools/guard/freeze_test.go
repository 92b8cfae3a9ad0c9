package guard

import (
	"bytes"
	"errors"
	"flag"
	"math"
	"os"
	"path/filepath"
	"slices"
	"testing"

	"github.com/paulmach/orb"
	"github.com/rogpeppe/go-internal/testscript"
	"golang.org/x/tools/go/gcexportdata"

	"github.com/lifeplay-revival/reprise/fixtures"
	"github.com/lifeplay-revival/reprise/internal/testutil/testkit"
	"github.com/lifeplay-revival/reprise/tools/internal/gobuild"
)

var freeze = flag.String("freeze", "", "record the release whose source is in this `folder`; -bin has its programs")

// TestFreeze records a release in testdata/new, to be named after its commit. The folder must
// hold a freeze.txtar, which makes the stored files. Check the lists of commands and routes and
// the scripts, which it doesn't write, by running TestPrograms with -bin.
func TestFreeze(t *testing.T) {
	if *freeze == "" || *bin == "" {
		t.Skip("it runs only with -freeze and -bin")
	}
	const out = "testdata/new"
	for _, p := range publicPackages(t, gobuild.Tree(*freeze)) {
		var data bytes.Buffer
		testkit.OK(t, gcexportdata.Write(&data, nil, p))
		testkit.Write(t, filepath.Join(out, "api", p.Name()+".export"), data.Bytes())
	}
	testkit.Write(t, filepath.Join(out, "geojson.sha256"), realMapHashes(t, *bin))
	p := scripts(t, *bin, testscript.Params{Files: []string{filepath.Join(out, "freeze.txtar")}}, writeInputs)
	p.Cmds["keep"] = func(ts *testscript.TestScript, _ bool, paths []string) {
		for _, path := range paths {
			ts.Check(copyTree(filepath.Join(out, "files", path), ts.MkAbs(path), ts.Getenv("WORK"), workVariable))
		}
	}
	// in-source ARG... runs the go command in the release's source, for what its programs can't be made to write.
	p.Cmds["in-source"] = func(ts *testscript.TestScript, _ bool, args []string) {
		_, err := gobuild.Tree(*freeze).Run(t.Context(), []string{"WORK=" + ts.Getenv("WORK")}, "go", args...)
		ts.Check(err)
	}
	testscript.Run(t, p)
}

func writeInputs(dir string) error {
	maps, old := filepath.Join(dir, "maps"), filepath.Join(dir, "old")
	err := errors.Join(os.Mkdir(maps, 0o777), os.Mkdir(old, 0o777), fixtures.WriteGame(filepath.Join(dir, "game")))
	for i, pack := range []fixtures.PackOptions{{City: "Oslo", Version: "1.0.1"}, {City: "Pau", Version: "1.0.0"}, {City: "Riga", Version: "1.0.0"}} {
		town := fixtures.Town(fixtures.TownOptions{Seed: uint64(i), Roads: 5, Buildings: 12, Parks: 1, Waters: 1})
		town.Roads[0].Name = `Rue de l&apos;Église &amp; "東京" <1>`
		if pack.City == "Oslo" {
			snapToGrid(town, 59.9)
		}
		pack.PayloadSize = 512
		err = errors.Join(err, fixtures.WritePack(filepath.Join(old, pack.ZipName()), pack),
			fixtures.WriteCityZip(filepath.Join(maps, pack.City+".zip"), town, fixtures.ZipOptions{Asset: fixtures.AssetOptions{Name: pack.City}}))
	}
	return err
}

// snapToGrid moves a town's points onto OpenStreetMap's grid at that latitude, so that it can be located.
func snapToGrid(town fixtures.Map, latitude float64) {
	const step = 1e-7                         // degrees
	const row = step * 100 * 40_075_036 / 360 // centimetres
	snap := func(points []orb.Point) {
		for i, p := range points {
			rows := math.Round(p.Y() / row)
			column := row * math.Cos((latitude-rows*step)*math.Pi/180)
			points[i] = orb.Point{math.Round(p.X()/column) * column, rows * row}
		}
	}
	for _, road := range town.Roads {
		snap(road.Points)
	}
	for _, building := range town.Buildings {
		snap(building.Points)
	}
	for _, area := range slices.Concat(town.Parks, town.Waters) {
		snap(area.Points)
	}
}
