package installer

import (
	"fmt"
	"io/fs"
	"os"
	"path/filepath"
	"runtime"
	"strings"
	"syscall"
	"testing"

	"github.com/lifeplay-revival/reprise/installer/internal/fetch"
	"github.com/lifeplay-revival/reprise/installer/internal/pose"
	"github.com/lifeplay-revival/reprise/internal/catalog"
	"github.com/lifeplay-revival/reprise/internal/safefile"
	"github.com/lifeplay-revival/reprise/internal/testutil/testkit"
)

func TestCausesInThePlayersWords(t *testing.T) {
	in := &Installer{GameDir: filepath.Join("game", "LifePlay"), game: pose.NewScratchGame("")}
	intoMods := func(err error) error {
		return &os.LinkError{Op: "rename", Old: "stage", New: filepath.Join(in.GameDir, "Mods", "p"), Err: err}
	}
	full := syscall.ENOSPC
	if runtime.GOOS == "windows" {
		full = 112 // ERROR_DISK_FULL
	}
	for want, err := range map[string]error{
		"disk full":                                 intoMods(full),
		"Mods is not writable":                      intoMods(fs.ErrPermission),
		"Saved is not writable":                     &fs.PathError{Op: "mkdir", Path: "elsewhere", Err: fs.ErrPermission},
		"file not found":                            intoMods(fs.ErrNotExist),
		"the game or an antivirus holds the file (": intoMods(safefile.ErrBusy),
		"the game or an antivirus holds the file, or Mods is not writable": fmt.Errorf("%w: %w", safefile.ErrBusy, intoMods(fs.ErrPermission)),
	} {
		if got := in.explain(err).Error(); !strings.HasPrefix(got, want) {
			t.Errorf("got %q, want %q", got, want)
		}
	}
}

func TestAFailedDownloadSaysWhatIsKept(t *testing.T) {
	dir := t.TempDir()
	in := &Installer{store: fetch.NewStore(dir, nil, "")}
	e := catalog.Entry{Pack: "p", Zip: "p.zip", Size: 20_000}
	testkit.Write(t, filepath.Join(dir, "p", "p.zip.part"), make([]byte, 12_000))
	testkit.Has(t, in.keptText(e), "12 kB of 20 kB are kept")
}
