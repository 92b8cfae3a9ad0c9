package guard

import (
	"crypto/sha256"
	"fmt"
	"io/fs"
	"os"
	"os/exec"
	"path/filepath"
	"strings"
	"testing"

	"github.com/rogpeppe/go-internal/testscript"

	"github.com/lifeplay-revival/reprise/internal/testutil/frozen"
	"github.com/lifeplay-revival/reprise/internal/testutil/testenv"
	"github.com/lifeplay-revival/reprise/internal/testutil/testforge"
	"github.com/lifeplay-revival/reprise/internal/testutil/testkit"
)

// testRelease runs each of the release's scripts in a fresh copy of its files.
func testRelease(t *testing.T, r frozen.Release, bin string) {
	commands := map[string]command{
		"zip-has":     zipHas,
		"same-cities": sameCities,
		"expect":      expect,
		"replace":     replace,
		// `unchanged PATTERN...` checks that the frozen files that match are still there, byte for byte.
		"unchanged": func(ts *testscript.TestScript, patterns []string) {
			for _, pattern := range patterns {
				checkUnchanged(ts, r.Path(t, "files"), pattern)
			}
		},
		// `forge` starts a forge that has the release's repository.
		"forge": func(ts *testscript.TestScript, _ []string) {
			forge := testforge.NewFake(t)
			r.RestoreRepository(t, forge)
			useForge(ts, frozen.NewProxy(t, forge.URL, forge.Transport), forge.Token)
		},
	}
	runScripts(t, bin, testscript.Params{Dir: r.Path(t, "script")}, commands, func(dir string) { r.UnpackInto(t, dir) })
}

func checkUnchanged(ts *testscript.TestScript, frozenDir, pattern string) {
	names, err := fs.Glob(os.DirFS(frozenDir), pattern)
	ts.Check(err)
	if len(names) == 0 {
		ts.Fatalf("no frozen file matches %s", pattern)
	}
	for _, name := range names {
		if ts.ReadFile(name) != ts.ReadFile(filepath.Join(frozenDir, name)) {
			ts.Fatalf("%s has changed", name)
		}
	}
}

func testRealMaps(t *testing.T, bin string) {
	got := realMapHashes(t, bin)
	for _, r := range frozen.Releases {
		for line := range strings.Lines(testkit.Read(t, r.Path(t, "geojson.sha256"))) {
			if !strings.Contains(got, line) {
				t.Errorf("this GeoJSON differs from the one that %s wrote: %s", r, line)
			}
		}
	}
}

// realMapHashes converts the reference maps, and lists their GeoJSON as sha256sum would.
func realMapHashes(t *testing.T, bin string) string {
	dir, shared := t.TempDir(), testenv.Shared(t, "maps")
	convert := exec.CommandContext(t.Context(), filepath.Join(bin, "reprise"), "convert", "-o", dir,
		filepath.Join(shared, "NEW Maps"), filepath.Join(shared, "world"), filepath.Join(shared, "editor"))
	if out, err := convert.CombinedOutput(); err != nil {
		t.Fatalf("%v: %s", err, out)
	}
	var list strings.Builder
	paths, err := filepath.Glob(filepath.Join(dir, "*", "ODbL", "*.geojson"))
	testkit.OK(t, err)
	for _, path := range paths {
		fmt.Fprintf(&list, "%x  %s\n", sha256.Sum256([]byte(testkit.Read(t, path))), filepath.Base(path))
	}
	return list.String()
}
