package safefile

import (
	"fmt"
	"os"
	"path/filepath"
	"runtime"

	"github.com/gofrs/flock"

	"github.com/lifeplay-revival/reprise/internal/cli/hint"
)

// Claim creates dir, keeps other runs out of it until unlock is called or the program
// ends, and removes the drafts that a killed run left there.
func Claim(dir string) (unlock func(), err error) {
	if err := os.MkdirAll(dir, 0o777); err != nil {
		return nil, Explain(err)
	}
	for {
		lock := flock.New(filepath.Join(dir, ".reprise.lock"), flock.SetPermissions(0o666))
		locked, err := lock.TryLock()
		if err != nil {
			return nil, Explain(err)
		}
		if !locked {
			return nil, hint.Wrap(fmt.Errorf("another run of reprise is using %s", dir), "wait for it to end, or choose another folder")
		}
		if !wasRemoved(lock) {
			Sweep(dir)
			return func() { release(lock) }, nil
		}
		_ = lock.Close()
	}
}

// wasRemoved reports whether the previous run removed the file between our opening and our locking it.
func wasRemoved(lock *flock.Flock) bool {
	held, err := lock.Stat()
	if err != nil {
		return false
	}
	named, err := os.Stat(lock.Path())
	return err != nil || !os.SameFile(held, named)
}

// release removes the lock's file, but never one that another run holds.
func release(lock *flock.Flock) {
	if runtime.GOOS == "windows" {
		// Windows removes only a file that nobody has open, this run included.
		_ = lock.Close()
	}
	_ = os.Remove(lock.Path())
	_ = lock.Close()
}
