package main

import (
	"os"
	"os/exec"
	"path/filepath"
	"strings"
	"testing"

	"github.com/lifeplay-revival/reprise/fixtures"
	"github.com/lifeplay-revival/reprise/internal/testutil/testenv"
	"github.com/lifeplay-revival/reprise/internal/testutil/testkit"
)

// TestTheDocumentedEngine runs docs/cook.ps1 under real PowerShell, with stand-ins for the maintainers' two scripts.
func TestTheDocumentedEngine(t *testing.T) {
	t.Parallel()
	pwsh := testenv.Program(t, "pwsh")
	dir := filepath.Join(t.TempDir(), "São [1]")
	testkit.OK(t, writeCity(filepath.Join(dir, "maps", "Pau.zip"), "Pau", 20))
	testkit.OK(t, writePack(filepath.Join(dir, "old"), fixtures.PackOptions{City: "Pau", Version: "1.0.0"}))
	testkit.Write(t, filepath.Join(dir, "cook.ps1"), testkit.Read(t, testenv.Root(t), "docs", "cook.ps1"))
	testkit.Write(t, filepath.Join(dir, "Add-ClassicMap.ps1"), `param($Osm, $Pack)
		"imported $Pack from [$Osm]"`)

	// The stand-in's cooked files are those of another pack of the city.
	other := fixtures.PackOptions{City: "Pau", Seed: 7}
	testkit.OK(t, writePack(dir, other))
	for name, content := range testkit.Unzip(t, filepath.Join(dir, other.ZipName())) {
		testkit.Write(t, filepath.Join(dir, "cooked"+filepath.Ext(name)), content)
	}
	// Each cook writes its files, and then does what it is told.
	produce := func(extensions, then string) (string, error) {
		testkit.Write(t, filepath.Join(dir, "Cook-Pack.ps1"), `param($Pack, $Output)
			foreach ($e in `+extensions+`) { [IO.File]::Copy("$PSScriptRoot/cooked.$e", "$Output/new.$e") }
			`+then)
		cmd := exec.Command("reprise", "produce", "maps", "-o", "night", "--packs", "old",
			"--engine", pwsh, "--engine-arg", "-File", "--engine-arg", "cook.ps1")
		cmd.Dir, cmd.Env = dir, append(os.Environ(), "POWERSHELL_TELEMETRY_OPTOUT=1")
		out, err := cmd.CombinedOutput()
		return string(out), err
	}
	const all = "'pak', 'utoc', 'ucas'"
	long := "Échec de la cuisson : " + strings.Repeat("le compilateur manque de mémoire, ", 4) + "fin"
	for _, tc := range []struct{ extensions, then, want string }{
		{all, "'LogCook: Error: no shaders'; 'LogExit: shutting down'; exit 1", `"LogCook: Error: no shaders" and then "Cook-Pack.ps1 ended with exit code 1"`},
		{all, "reprise --no-such-flag; exit 0", "ended with non-zero exit code: 2"},
		{all, "throw '" + long + "'", `saying "` + long + `"`},
		{"'pak', 'utoc'", "", ".ucas is missing"}, // although the base and the last cook had one
	} {
		out, err := produce(tc.extensions, tc.then)
		testkit.Has(t, out, tc.want)
		if packs, _ := os.ReadDir(filepath.Join(dir, "night", "packs")); err == nil || len(packs) > 0 {
			t.Fatalf("%s: got %v and the packs %v:\n%s", tc.then, err, packs, out)
		}
	}

	if out, err := produce(all, ""); err != nil {
		t.Fatal(err, out)
	}
	name := fixtures.PackOptions{City: "Pau", Version: "1.0.2"}.ZipName()
	if got := testkit.Unzip(t, filepath.Join(dir, "night", "packs", name))["LifePlay/Mods/lpm_city_pau/Content/Paks/Windows/new.ucas"]; got != testkit.Read(t, dir, "cooked.ucas") {
		t.Error("the pack doesn't hold the new .ucas")
	}
	testkit.Has(t, testkit.Read(t, dir, "night", "work", "MAPDL1-Pau", "engine", "classique.log"), "imported lpm_city_pau from [", "Pau.osm]")
}
