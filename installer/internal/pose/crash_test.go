package pose

import (
	"errors"
	"fmt"
	"iter"
	"os"
	"os/exec"
	"path/filepath"
	"runtime"
	"slices"
	"strconv"
	"strings"
	"testing"

	"github.com/lifeplay-revival/reprise/internal/safefile"
)

type scenario struct {
	prepare func(*world)
	change  func(*world) error
}

func installNew(w *world) error {
	_, err := w.install(newVersion)
	return err
}

func playedWithOld(w *world) {
	w.mustInstall(oldVersion)
	w.write(playerFile, "mine")
}

var scenarios = map[string]scenario{
	"install": {func(*world) {}, installNew},
	"upgrade": {playedWithOld, installNew},
	"uninstall": {playedWithOld, func(w *world) error {
		_, err := w.Uninstall(w.t.Context(), oslo)
		return err
	}},
	"rollback": {func(w *world) {
		playedWithOld(w)
		w.mustInstall(newVersion)
	}, (*world).rollback},
	"upgrade with Mods linked": {func(w *world) {
		w.link("Mods")
		playedWithOld(w)
	}, installNew},
	"rollback with Content and Saved linked": {func(w *world) {
		w.link("Content")
		w.link("Saved")
		playedWithOld(w)
		w.mustInstall(newVersion)
	}, (*world).rollback},
	"rollback to before Mods was linked": {func(w *world) {
		playedWithOld(w)
		w.mustInstall(newVersion)
		w.link("Mods")
	}, (*world).rollback},
}

var errInjected = errors.New("injected fault")

// A trial runs one scenario with faults, against what a run without any gives.
type trial struct {
	scenario
	name, packs   string
	ops           []string
	before, after tree
	kept          []tree // everything that existed before
}

func forEachScenario(t *testing.T, test func(*testing.T, trial)) {
	packs := writePacks(t)
	for name, s := range scenarios {
		t.Run(name, func(t *testing.T) {
			t.Parallel()
			tr := trial{scenario: s, name: name, packs: packs}
			w := tr.start(t)
			tr.before, tr.kept = w.installed(), w.everywhere()
			w.disk.fault = func(op, _ string) error {
				tr.ops = append(tr.ops, op)
				return nil
			}
			must(t, s.change(w))
			tr.after = w.installed()
			if tr.after.equals(tr.before) || !slices.Contains(tr.ops, "rename") {
				t.Fatal("the scenario changes nothing")
			}
			t.Logf("%d file operations", len(tr.ops))
			test(t, tr)
		})
	}
}

// points returns the operations to fail. On Windows, where files and processes cost far more, and
// with a linked folder, it keeps those that act differently there: the renames and removals.
func (tr trial) points() iter.Seq2[int, string] {
	all := runtime.GOOS != "windows" && !strings.HasSuffix(tr.name, "linked")
	return func(yield func(int, string) bool) {
		for n, op := range tr.ops {
			if (all || op == "rename" || op == "replace" || op == "remove") && !yield(n, op) {
				return
			}
		}
	}
}

func (tr trial) start(t *testing.T) *world {
	w := newWorld(t, tr.packs)
	tr.prepare(w)
	return w
}

// failOps fails the operations numbered from first to last, and reports whether it got to.
func (w *world) failOps(first, last int) (failed *bool) {
	n, failed := -1, new(bool)
	w.disk.fault = func(string, string) error {
		n++
		if n >= first && n <= last {
			*failed = true
			return errInjected
		}
		return nil
	}
	return failed
}

const forever = 1 << 30

// checkRecovery returns what the game holds once it has recovered.
func (tr trial) checkRecovery(t *testing.T, w *world, when string) tree {
	t.Helper()
	isWhole := func(got tree) bool { return got.equals(tr.before) || got.equals(tr.after) }
	if safefile.Exists(w.inGame(partMods, oslo)) && !isWhole(w.installed()) {
		t.Fatalf("%s: the engine would load half a pack: %v", when, w.installed())
	}
	w.disk.fault = nil
	if _, err := w.Recover(t.Context()); err != nil {
		t.Fatalf("%s: %v", when, err)
	}
	got := w.installed()
	if !isWhole(got) {
		t.Fatalf("%s: the game has neither the old pack nor the new one: %v", when, got)
	}
	for _, old := range tr.kept {
		if len(old) > 0 && !slices.ContainsFunc(w.everywhere(), old.equals) {
			t.Fatalf("%s: this is neither in the game nor in _ancien: %v", when, old)
		}
	}
	if report, err := w.Verify(t.Context(), oslo); len(got) > 0 && (err != nil || len(report.Faults) > 0) {
		t.Fatalf("%s: the receipt is not the pack's: %v, %v", when, report.Faults, err)
	}
	return got
}

func (tr trial) checkRetry(t *testing.T, w *world, when string) {
	t.Helper()
	if w.installed().equals(tr.before) {
		if err := tr.change(w); err != nil || !w.installed().equals(tr.after) {
			t.Fatalf("%s: trying again: %v", when, err)
		}
	}
}

func TestAnErrorAtEveryOperation(t *testing.T) {
	forEachScenario(t, func(t *testing.T, tr trial) {
		for n, op := range tr.points() {
			when := fmt.Sprintf("%s %d fails", op, n)
			w := tr.start(t)
			w.failOps(n, n)
			want, err := tr.after, tr.change(w)
			if err != nil {
				want = tr.before
			}
			if err != nil && !errors.Is(err, errInjected) || !w.installed().equals(want) {
				t.Fatalf("%s: the game doesn't match the answer, %v", when, err)
			}
			if !tr.checkRecovery(t, w, when).equals(want) {
				t.Fatalf("%s: recovery went back on the answer, %v", when, err)
			}
			if litter := w.litter(); len(litter) > 0 && op != "remove" {
				t.Fatalf("%s: left %v", when, litter)
			}
			tr.checkRetry(t, w, when)
		}
	})
}

// Here the undoing fails too, and then each operation of the recovery in turn.
func TestErrorsThatLast(t *testing.T) {
	forEachScenario(t, func(t *testing.T, tr trial) {
		for n, op := range tr.points() {
			if n < slices.Index(tr.ops, "rename") {
				continue
			}
			when := fmt.Sprintf("everything fails from %s %d", op, n)
			w := tr.start(t)
			w.failOps(n, forever)
			err := tr.change(w)
			if undone := w.installed().equals(tr.before); err != nil && !undone && !errors.Is(err, ErrNotUndone) {
				t.Fatalf("%s: the error hides that nothing was undone: %v", when, err)
			}
			for allowed, failed := 0, new(true); *failed; allowed++ {
				failed = w.failOps(allowed, forever)
				_, _ = w.Recover(t.Context())
			}
			tr.checkRecovery(t, w, when)
		}
	})
}

func TestAKillAtEveryOperation(t *testing.T) {
	program, err := os.Executable()
	must(t, err)
	forEachScenario(t, func(t *testing.T, tr trial) {
		for n, op := range tr.points() {
			if op == "sync" {
				continue // a kill can't tell before a sync from after it, which is the next point
			}
			when := fmt.Sprintf("killed before %s %d", op, n)
			w := tr.start(t)
			victim := exec.Command(program, "-test.run=^TestVictim$", "--", tr.name, filepath.Dir(w.root), tr.packs, strconv.Itoa(n))
			if out, err := victim.CombinedOutput(); err == nil || string(out) != lastLogLine {
				t.Fatalf("%s: the process was not killed: %v\n%s", when, err, out)
			}
			tr.checkRecovery(t, w, when)
			if litter := w.litter(); len(litter) > 0 {
				t.Fatalf("%s: left %v", when, litter)
			}
			tr.checkRetry(t, w, when)
		}
	})
}

const lastLogLine = "about to be killed"

// TestVictim is the process that TestAKillAtEveryOperation starts.
func TestVictim(t *testing.T) {
	start := slices.Index(os.Args, "--")
	if start < 0 {
		return
	}
	args := os.Args[start+1:]
	left, err := strconv.Atoi(args[3])
	must(t, err)
	w := openWorld(t, args[1], args[2])
	w.disk.fault = func(string, string) error {
		left--
		if left >= 0 {
			return nil
		}
		fmt.Print(lastLogLine)
		self, err := os.FindProcess(os.Getpid())
		must(t, err)
		must(t, self.Kill())
		select {}
	}
	must(t, scenarios[args[0]].change(w))
}
