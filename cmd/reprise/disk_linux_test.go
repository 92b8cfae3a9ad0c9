package main

import (
	"os"
	"os/exec"
	"strings"
	"testing"

	"github.com/lifeplay-revival/reprise/cmd/reprise/internal/state"
	"github.com/lifeplay-revival/reprise/fixtures"
	"github.com/lifeplay-revival/reprise/internal/testutil/testenv"
	"github.com/lifeplay-revival/reprise/internal/testutil/testkit"
)

// onMount runs a night, in a mount namespace of its own, once a shell has run setup and before it runs after.
func (w world) onMount(setup, after string, more ...string) string {
	w.Helper()
	unshare := []string{testenv.Program(w, "unshare"), "--map-root-user", "--mount"}
	if out, err := exec.Command(unshare[0], append(unshare[1:], "true")...).CombinedOutput(); err != nil {
		w.Skipf("this system allows no mount namespace: %s", out)
	}
	shell := []string{"sh", "-ec", setup + `; reprise "$@" || echo "exit $?"; ` + after, "sh"}
	cmd := exec.Command(unshare[0], append(append(unshare[1:], shell...), night(more...)...)...)
	cmd.Dir = w.dir
	out, err := cmd.CombinedOutput()
	if err != nil {
		w.Fatalf("%v: %s", err, out)
	}
	return string(out)
}

func TestAFullDiskAndAReadOnlyFolderLoseNothing(t *testing.T) {
	t.Parallel()
	w := newWorld(t, map[string]string{"Oslo": "1.0.1"})
	w.run(0, night()...)
	w.base(fixtures.PackOptions{City: "Oslo", PayloadSize: 4 << 20})
	before := w.made()

	out := w.onMount("mount --bind -o ro night night", "reprise status night", "--redo")
	testkit.Has(t, out, "read-only file system", "may write to", "exit 1", "out of date")

	testkit.OK(t, os.Rename(w.path("night"), w.path("roomy")))
	out = w.onMount("mkdir night; mount -t tmpfs -o size=2m none night; cp -a roomy/. night", "rm -r roomy; cp -a night roomy", "--redo")
	testkit.OK(t, os.Remove(w.path("night")))
	testkit.OK(t, os.Rename(w.path("roomy"), w.path("night")))
	testkit.Has(t, out, "the disk is full", "exit 1")
	if strings.Contains(out, "Oslo: published") {
		t.Errorf("got %s", out)
	}
	w.is("Oslo", state.OutOfDate, "no space left")
	w.lostNothingOf(before)

	w.run(0, night("--redo")...)
	w.is("Oslo", state.Published)
	w.lostNothingOf(before)
}
