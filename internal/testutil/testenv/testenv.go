// Package testenv finds what some tests need from outside the repository. Where it
// is missing they skip and say so, except in CI, where they fail.
package testenv

import (
	"os"
	"os/exec"
	"path/filepath"
	"runtime"
	"testing"

	"github.com/lifeplay-revival/reprise/internal/safefile"
)

// Root returns the folder that holds go.mod.
func Root(t testing.TB) string {
	t.Helper()
	dir, err := os.Getwd()
	for err == nil && !safefile.Exists(filepath.Join(dir, "go.mod")) {
		if filepath.Dir(dir) == dir {
			t.Fatal("no go.mod above the working folder")
		}
		dir = filepath.Dir(dir)
	}
	if err != nil {
		t.Fatal(err)
	}
	return dir
}

// Shared returns a path in the reference data, the folder "shared" beside the repository.
func Shared(t testing.TB, elem ...string) string {
	t.Helper()
	dir := filepath.Join(filepath.Dir(Root(t)), "shared")
	if !safefile.Exists(dir) {
		missing(t, "the reference data in ../shared")
	}
	return filepath.Join(append([]string{dir}, elem...)...)
}

// GeoNames returns the path of the old dump that Debian's libtimezonemap-data installs.
func GeoNames(t testing.TB) string {
	t.Helper()
	const path = "/usr/share/libtimezonemap/ui/cities15000.txt"
	if runtime.GOOS == "windows" {
		t.Skip("the GeoNames dump is Debian's")
	}
	if !safefile.Exists(path) {
		missing(t, "the GeoNames dump "+path)
	}
	return path
}

// Program returns the path of the first of names that is installed.
func Program(t testing.TB, names ...string) string {
	t.Helper()
	for _, name := range names {
		if path, err := exec.LookPath(name); err == nil {
			return path
		}
	}
	if runtime.GOOS == "windows" {
		// CI runs the Windows build under Wine, which has none of them.
		t.Skipf("%s is not installed", names[0])
	}
	missing(t, "the program "+names[0])
	return ""
}

func missing(t testing.TB, what string) {
	t.Helper()
	if os.Getenv("CI") != "" {
		t.Fatalf("CI needs %s", what)
	}
	t.Skipf("this test needs %s", what)
}
