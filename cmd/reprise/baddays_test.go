package main

import (
	"flag"
	"fmt"
	"maps"
	"math/rand/v2"
	"os"
	"os/exec"
	"path/filepath"
	"runtime"
	"strings"
	"testing"
	"time"

	"github.com/lifeplay-revival/reprise/fixtures"
	"github.com/lifeplay-revival/reprise/internal/safefile"
	"github.com/lifeplay-revival/reprise/internal/testutil/testkit"
)

var kills = flag.Int("kills", 8, "how many times to kill a run")

// A lot is three cities: one from 1.0.1, one from 1.0.0 and one new.
type lot struct{ maps, packs string }

func newLot(t *testing.T, dir string) lot {
	t.Helper()
	l := lot{filepath.Join(dir, "NEW Maps"), filepath.Join(dir, "old packs")}
	for city, version := range map[string]string{"Oslo": "1.0.1", "Pau": "1.0.0", "Évry": ""} {
		testkit.OK(t, writeCity(filepath.Join(l.maps, city+".zip"), city, 1500))
		if version != "" {
			testkit.OK(t, writePack(l.packs, fixtures.PackOptions{City: city, Version: version, PayloadSize: 1 << 20}))
		}
	}
	return l
}

func (l lot) produce(dir string) []string {
	return []string{"produce", l.maps, "-o", dir, "--packs", l.packs, "--new", "--engine", "engine"}
}

// shipped returns the packs and the ODbL files below dir.
func shipped(t *testing.T, dir string) map[string]string {
	t.Helper()
	files := testkit.Tree(t, dir)
	maps.DeleteFunc(files, func(name, _ string) bool {
		return strings.Contains(name, ".reprise-draft") || !strings.Contains(name, "/ODbL/") && !strings.HasPrefix(name, "packs/lpm_")
	})
	return files
}

// stop runs reprise and, after a while, kills or interrupts it.
func stop(t *testing.T, args []string, after time.Duration, gently bool) {
	t.Helper()
	cmd := exec.Command("reprise", args...)
	testkit.OK(t, cmd.Start())
	time.Sleep(after)
	if gently && runtime.GOOS != "windows" {
		_ = cmd.Process.Signal(os.Interrupt)
	} else {
		_ = cmd.Process.Kill()
	}
	_ = cmd.Wait()
}

func TestKilledAtAnyMomentANightGivesTheSamePacks(t *testing.T) {
	t.Parallel()
	l := newLot(t, t.TempDir())
	calm, start := t.TempDir(), time.Now()
	succeeds(t, "reprise", l.produce(calm)...)
	length, want := time.Since(start), shipped(t, calm)

	random := rand.New(rand.NewPCG(3, 4))
	for try := 0; try < *kills; {
		dir := t.TempDir()
		// Each run is stopped a little later than the last, so that one folder meets several stages.
		for stage := range 4 {
			stop(t, l.produce(dir), time.Duration(random.Int64N(int64(length)*int64(stage+1)/8)), try%3 == 2)
			try++
			got := shipped(t, dir)
			for name, content := range got {
				if content != want[name] {
					t.Fatalf("after a kill, %s is not whole", name)
				}
				if folder, _, ok := strings.Cut(name, "/ODbL/"); ok && (got[folder+"/ODbL/ODbL.txt"] == "" || !safefile.Exists(filepath.Join(dir, folder, "conversion.json"))) {
					t.Fatalf("after a kill, %s is half done", folder)
				}
			}
		}
		succeeds(t, "reprise", l.produce(dir)...)
		if got := shipped(t, dir); len(got) != 9 || !maps.Equal(got, want) {
			t.Fatalf("the rerun shipped %d files, or other bytes", len(got))
		}
		for name := range testkit.Tree(t, dir) {
			if strings.Contains(name, ".reprise") {
				t.Errorf("the rerun left %s", name)
			}
		}
	}
}

func TestASecondRunOnOneFolderIsRefused(t *testing.T) {
	t.Parallel()
	l, dir := newLot(t, t.TempDir()), t.TempDir()
	unlock, err := safefile.Claim(dir)
	testkit.OK(t, err)
	defer unlock()
	for _, args := range [][]string{{"convert", l.maps, "-o", dir}, l.produce(dir)} {
		out, err := exec.Command("reprise", args...).CombinedOutput()
		testkit.Says(t, err, "exit status 1")
		testkit.Has(t, string(out), "another run of reprise is using")
	}
}

func TestLongPathsWithSpacesAndAccents(t *testing.T) {
	t.Parallel()
	dir := t.TempDir()
	for i := range 6 {
		dir = filepath.Join(dir, fmt.Sprint("Dossier d'été n° ", i, strings.Repeat(" très long", 3)))
	}
	l, out := newLot(t, dir), filepath.Join(dir, "la nuit")+string(filepath.Separator)
	succeeds(t, "reprise", l.produce(out)...)
	if got := shipped(t, out); len(got) != 9 {
		t.Errorf("shipped %d files", len(got))
	}
}
