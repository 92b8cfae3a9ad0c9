package guard

import (
	"flag"
	"io/fs"
	"path/filepath"
	"strings"
	"testing"

	"github.com/rogpeppe/go-internal/testscript"

	"github.com/lifeplay-revival/reprise/internal/testutil/frozen"
	"github.com/lifeplay-revival/reprise/internal/testutil/testenv"
	"github.com/lifeplay-revival/reprise/internal/testutil/testkit"
	"github.com/lifeplay-revival/reprise/tools/internal/gobuild"
)

var bin = flag.String("bin", "", "test the programs in this `folder`, instead of building them")

func TestMain(m *testing.M) { testscript.Main(m, map[string]func(){"engine": frozen.Engine}) }

func TestStoredFiles(t *testing.T) {
	dir := programs(t)
	for _, r := range frozen.Releases {
		t.Run(string(r), func(t *testing.T) {
			t.Parallel()
			testRelease(t, r, dir)
		})
	}
	t.Run("real maps", func(t *testing.T) {
		t.Parallel()
		testRealMaps(t, dir)
	})
}

// programs returns a folder that holds reprise and citymaps.
func programs(t *testing.T) string {
	if *bin != "" {
		return *bin
	}
	dir := t.TempDir()
	// Not as a release is built, whose flags would compile everything a second time.
	_, err := sourceTree(t).Run(t.Context(), nil, "go", "build", "-buildvcs=false", "-ldflags=-s -w", "-o", dir, "./cmd/...")
	testkit.OK(t, err)
	return dir
}

// sourceTree returns the checkout, for the go command to read. Go's test cache can't see
// what a child process reads, so the folders are listed here: any edit then reruns the test.
func sourceTree(t *testing.T) gobuild.Tree {
	testenv.Program(t, "go")
	root := testenv.Root(t)
	testkit.OK(t, filepath.WalkDir(root, func(path string, e fs.DirEntry, err error) error {
		if err == nil && e.IsDir() && path != root && strings.HasPrefix(e.Name(), ".") {
			return fs.SkipDir
		}
		return err
	}))
	return gobuild.Tree(root)
}
