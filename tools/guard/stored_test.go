package guard

import (
	"crypto/sha256"
	"fmt"
	"log"
	"os"
	"path/filepath"
	"strings"
	"testing"

	"github.com/rogpeppe/go-internal/testscript"

	"github.com/lifeplay-revival/reprise/internal/testutil/testenv"
	"github.com/lifeplay-revival/reprise/internal/testutil/testkit"
)

func testStoredFiles(t *testing.T, r release, bin string) {
	testscript.Run(t, scripts(t, bin, testscript.Params{Dir: r.path("script")}, func(dir string) error {
		if err := r.copyFiles(filepath.Join(dir, "released")); err != nil {
			return err
		}
		return r.copyFiles(dir)
	}))
}

// scripts completes p so that its scripts run the programs of bin, in a folder that fill has filled.
func scripts(t *testing.T, bin string, p testscript.Params, fill func(dir string) error) testscript.Params {
	p.Cmds = scriptCommands(t.Context(), bin)
	p.Setup = func(env *testscript.Env) error {
		env.Vars = append(env.Vars, settingsEnv(env.WorkDir)...)
		env.Setenv("OSLO3", "lpm_city_oslo-1.0.3-for-LifePlay-2026.10.2.2a.zip")
		env.Setenv("PAU3", "lpm_city_pau-1.0.3-for-LifePlay-2026.10.2.2a.zip")
		env.Setenv("PATH", bin+string(os.PathListSeparator)+env.Getenv("PATH"))
		env.Setenv("OSLO", "lpm_city_oslo-1.0.2-for-LifePlay-2026.10.2.2a.zip")
		env.Setenv("PAU", "lpm_city_pau-1.0.2-for-LifePlay-2026.10.2.2a.zip")
		env.Setenv("RIGA", "lpm_city_riga-1.0.2-for-LifePlay-2026.10.2.2a.zip")
		return fill(env.WorkDir)
	}
	return p
}

// engine stands in for Unreal. Its output is in the frozen packs, so it shares no code with other tests.
func engine() {
	step, pack := os.Getenv("REPRISE_STEP"), os.Getenv("REPRISE_PACK")
	calls, _ := os.ReadFile("calls.txt")
	write := func(path, text string) {
		if err := os.WriteFile(path, []byte(text), 0o666); err != nil {
			log.Fatal(err)
		}
	}
	write("calls.txt", fmt.Sprintln(string(calls)+step, pack))
	if os.Getenv("FAIL") == step+" "+pack {
		log.Fatal("out of shaders")
	}
	// Each step changes its own file, so a pack shows whether it had both.
	file := pack + "-Windows" + map[string]string{"classique": ".utoc", "cuire": ".ucas"}[step]
	write(filepath.Join(os.Getenv("REPRISE_MOUNT"), "Content", "Paks", "Windows", file), strings.Repeat(step, 50))
}

func testRealMaps(t *testing.T, bin string) {
	got := realMapHashes(t, bin)
	for _, r := range releases(t) {
		for _, row := range r.rows(t, "geojson.sha256") {
			if !strings.Contains(got, row[0]+"  "+row[1]+"\n") {
				t.Errorf("%s is not that of %s, byte for byte", row[1], r)
			}
		}
	}
}

// realMapHashes converts the reference maps, and lists their GeoJSON as sha256sum would.
func realMapHashes(t *testing.T, bin string) string {
	dir, maps := t.TempDir(), testenv.Shared(t, "maps")
	if out, err := run(t, bin, "reprise", "convert", "-o", dir,
		filepath.Join(maps, "NEW Maps"), filepath.Join(maps, "world"), filepath.Join(maps, "editor")); err != nil {
		t.Fatal(err, out)
	}
	var list strings.Builder
	paths, err := filepath.Glob(filepath.Join(dir, "*", "ODbL", "*.geojson"))
	testkit.OK(t, err)
	for _, path := range paths {
		fmt.Fprintf(&list, "%x  %s\n", sha256.Sum256([]byte(testkit.Read(t, path))), filepath.Base(path))
	}
	return list.String()
}
