package campaign_test

import (
	"bufio"
	"context"
	"errors"
	"fmt"
	"maps"
	"math/rand/v2"
	"os"
	"os/exec"
	"path/filepath"
	"runtime"
	"testing"
	"time"

	"github.com/lifeplay-revival/reprise/fixtures"
	"github.com/lifeplay-revival/reprise/internal/campaign"
	"github.com/lifeplay-revival/reprise/internal/testutil/testenv"
	"github.com/lifeplay-revival/reprise/internal/testutil/testkit"
	"github.com/lifeplay-revival/reprise/internal/testutil/testworld"
)

// With this variable, the test binary runs produce --redo in the world that it names, and prints a line for each event.
const nightVariable = "REPRISE_TEST_NIGHT"

func init() {
	if dir := os.Getenv(nightVariable); dir != "" {
		fmt.Println(nightInThisProcess(dir))
		os.Exit(0)
	}
}

func nightInThisProcess(dir string) error {
	opts, err := testworld.NightOptions(dir, "--redo")
	if err != nil {
		return err
	}
	opts.Tell = func(e campaign.Event) {
		outcome, _ := e.(campaign.Outcome)
		fmt.Printf("%T %v\n", e, outcome.Err)
	}
	f, err := campaign.Open(context.Background(), opts)
	if err != nil {
		return err
	}
	_, err = f.Produce(context.Background())
	return errors.Join(err, f.Close())
}

func killNight(t *testing.T, w *testworld.World, afterEvents int, delay time.Duration) {
	night := exec.Command(os.Args[0])
	night.Env = append(os.Environ(), nightVariable+"="+w.Dir)
	out, err := night.StdoutPipe()
	testkit.OK(t, err)
	testkit.OK(t, night.Start())
	for events := bufio.NewScanner(out); afterEvents > 0 && events.Scan(); {
		afterEvents--
	}
	time.Sleep(delay)
	_ = night.Process.Kill() // It may have ended.
	_ = night.Wait()
}

func TestAKilledNightGivesTheSamePacks(t *testing.T) {
	if testing.Short() {
		t.Skip("it starts a dozen processes")
	}
	t.Parallel()
	calm, killed := testworld.New(t), testworld.New(t)
	random := rand.New(rand.NewPCG(1, 0))
	for _, w := range []*testworld.World{calm, killed} {
		w.Add("1.0.1", "Agen")
		w.Add("1.0.0", "Oslo")
	}
	for _, keys := range []string{"", "collection = 'Maps'"} {
		calm.Settings(keys)
		calm.Produce("--redo")
		killed.Settings(keys)
		for round := range 4 {
			killNight(t, killed, 5+2*round+random.IntN(3), time.Duration(random.IntN(20))*time.Millisecond)
			for _, c := range killed.Status().Cities {
				if c.Plan.State == campaign.Failed || c.Plan.State == campaign.Packed && c.Plan.Current.SHA256 != calm.City(c.Name).Plan.Current.SHA256 {
					t.Fatalf("after a kill, %s is %s (%s)", c.Name, c.Plan.State, c.Plan.Why)
				}
			}
		}
		killed.Produce("--redo")
		if !maps.Equal(testkit.Tree(t, killed.Path("night", "packs")), testkit.Tree(t, calm.Path("night", "packs"))) {
			t.Fatal("the folder of packs is not that of a calm night")
		}
	}
	if kept, _ := filepath.Glob(killed.Path("night", campaign.ArchiveFolder, "*", "packs", "*.zip")); len(kept) != 2 {
		t.Errorf("the archive has the packs %q", kept)
	}
}

func TestAFullDiskLosesNothing(t *testing.T) {
	if runtime.GOOS != "linux" {
		t.Skip("the small disk is a Linux tmpfs")
	}
	t.Parallel()
	unshare := func(args ...string) *exec.Cmd {
		return exec.Command(testenv.Program(t, "unshare"), append([]string{"--map-root-user", "--mount"}, args...)...)
	}
	if out, err := unshare("true").CombinedOutput(); err != nil {
		t.Skipf("this system allows no mount namespace: %s", out)
	}
	w := testworld.New(t)
	w.Add("1.0.1", "Oslo")
	w.Produce()
	path := w.Pack("Oslo")
	before := testkit.Read(t, path)
	w.EarlierPack(fixtures.PackOptions{City: "Oslo", PayloadSize: 3 << 20})

	self, err := os.Executable()
	testkit.OK(t, err)
	night := unshare("sh", "-ec", `mv night roomy; mkdir night; mount -t tmpfs -o size=2m none night; cp -a roomy/. night; "$0"; rm -r roomy; cp -a night roomy`, self)
	night.Dir, night.Env = w.Dir, append(os.Environ(), nightVariable+"="+w.Dir)
	out, err := night.CombinedOutput()
	testkit.OK(t, err)
	testkit.Has(t, string(out), "the disk is full")
	w.Remove(w.Path("night"))
	testkit.OK(t, os.Rename(w.Path("roomy"), w.Path("night")))
	if testkit.Read(t, path) != before || w.City("Oslo").Plan.State == campaign.Packed {
		t.Error("the old pack is gone, or is called packed")
	}
	nightGives(t, w, "Oslo made", "--redo")
}
