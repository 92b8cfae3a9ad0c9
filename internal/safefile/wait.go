package safefile

import (
	"context"
	"os"
	"path/filepath"
	"time"

	"github.com/gofrs/flock"
)

// LockFile waits until no other run is changing the file at path, and keeps the others waiting
// until unlock is called or the program ends. It creates path's folder, and is independent of Claim.
func LockFile(ctx context.Context, path string) (unlock func(), err error) {
	dir, name := filepath.Split(path)
	if err := os.MkdirAll(filepath.Clean(dir), 0o777); err != nil {
		return nil, Explain(err)
	}
	for {
		lock := flock.New(filepath.Join(dir, "."+name+".lock"), flock.SetPermissions(0o666))
		// Windows refuses to open a file while the previous run is removing it.
		err := WhileBusy(time.Sleep, func() error {
			_, err := lock.TryLockContext(ctx, 20*time.Millisecond)
			return err
		})
		if err != nil {
			return nil, Explain(err)
		}
		if !wasRemoved(lock) {
			return func() { release(lock) }, nil
		}
		_ = lock.Close()
	}
}
