package guard

import (
	"bytes"
	"errors"
	"flag"
	"os"
	"path/filepath"
	"testing"

	"github.com/rogpeppe/go-internal/testscript"
	"golang.org/x/tools/go/gcexportdata"

	"github.com/lifeplay-revival/reprise/fixtures"
	"github.com/lifeplay-revival/reprise/internal/testutil/testkit"
	"github.com/lifeplay-revival/reprise/tools/internal/gobuild"
)

var freeze = flag.String("freeze", "", "record the release whose source is in this `folder`; -bin has its programs")

// TestFreeze records a release in testdata/new, to be named after its commit. The lists of
// commands and routes are typed by hand, and checked by running TestPrograms with -bin.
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
	keep := func(ts *testscript.TestScript, _ bool, folders []string) {
		for _, folder := range folders {
			ts.Check(os.CopyFS(filepath.Join(out, "files", folder), os.DirFS(ts.MkAbs(folder))))
		}
	}
	testscript.Run(t, scripts(*bin, testscript.Params{
		Files: []string{"testdata/freeze.txtar"},
		Cmds:  map[string]func(*testscript.TestScript, bool, []string){"keep": keep},
	}, writeInputs))
}

func writeInputs(dir string) error {
	maps, old := filepath.Join(dir, "maps"), filepath.Join(dir, "old")
	err := errors.Join(os.Mkdir(maps, 0o777), os.Mkdir(old, 0o777), fixtures.WriteGame(filepath.Join(dir, "game")))
	for i, pack := range []fixtures.PackOptions{{City: "Oslo", Version: "1.0.1"}, {City: "Pau", Version: "1.0.0"}, {City: "Riga", Version: "1.0.0"}} {
		town := fixtures.Town(fixtures.TownOptions{Seed: uint64(i), Roads: 5, Buildings: 12, Parks: 1, Waters: 1})
		town.Roads[0].Name = `Rue de l&apos;Église &amp; "東京" <1>`
		pack.PayloadSize = 512
		err = errors.Join(err, fixtures.WritePack(filepath.Join(old, pack.ZipName()), pack),
			fixtures.WriteCityZip(filepath.Join(maps, pack.City+".zip"), town, fixtures.ZipOptions{Asset: fixtures.AssetOptions{Name: pack.City}}))
	}
	return err
}
