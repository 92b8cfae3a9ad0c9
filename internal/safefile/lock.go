package safefile

import (
	"fmt"
	"os"
	"path/filepath"

	"github.com/gofrs/flock"
)

// Claim creates dir, keeps other runs out of it until unlock is called or the program
// ends, and sweeps away what a killed run left there.
func Claim(dir string) (unlock func(), err error) {
	if err := os.MkdirAll(dir, 0o777); err != nil {
		return nil, Explain(err)
	}
	// The file stays: removing it would let two later runs each lock a file of their own.
	lock := flock.New(filepath.Join(dir, ".reprise.lock"), flock.SetPermissions(0o666))
	locked, err := lock.TryLock()
	if err != nil {
		return nil, Explain(err)
	}
	if !locked {
		return nil, fmt.Errorf("another run of reprise is using %s; wait for it to end, or choose another folder", dir)
	}
	Sweep(dir)
	return func() { _ = lock.Close() }, nil
}
