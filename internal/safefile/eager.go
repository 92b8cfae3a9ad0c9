package safefile

import (
	"errors"
	"os"

	"golang.org/x/sync/errgroup"
)

const eagerBytes = 8 << 20

// An EagerWriter syncs a file in the background as it grows, so that the disk works
// while the program does and the last sync has little left to wait for.
type EagerWriter struct {
	file     *os.File
	unsynced int
	syncs    errgroup.Group
}

// NewEagerWriter returns a writer to f. Call Sync before relying on f.
func NewEagerWriter(f *os.File) *EagerWriter {
	w := &EagerWriter{file: f}
	w.syncs.SetLimit(1)
	return w
}

func (w *EagerWriter) Write(p []byte) (int, error) {
	n, err := w.file.Write(p)
	w.unsynced += n
	if w.unsynced >= eagerBytes && w.syncs.TryGo(w.file.Sync) {
		w.unsynced = 0
	}
	return n, err
}

// Sync makes all that was written durable. It also reports a background sync that
// failed, since the system reports a lost write only once.
func (w *EagerWriter) Sync() error { return errors.Join(w.syncs.Wait(), w.file.Sync()) }
