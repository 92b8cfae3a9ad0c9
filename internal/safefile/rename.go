// Package safefile changes files so that a crash or a second program loses nothing:
// a file appears whole or not at all, and replaces another only on request.
package safefile

import (
	"os"
	"path/filepath"
	"time"
)

// Rename moves a file or a folder within a volume. Unlike os.Rename it never
// replaces anything: an existing target gives an error that matches fs.ErrExist.
func Rename(from, to string) error {
	if err := renameNoReplace(from, to); err != nil {
		return &os.LinkError{Op: "rename", Old: from, New: to, Err: err}
	}
	return nil
}

// Place gives a finished draft folder its name, durably. It waits while an antivirus holds the folder.
func Place(draft, target string) error {
	if err := WhileBusy(time.Sleep, func() error { return Rename(draft, target) }); err != nil {
		return err
	}
	return SyncDir(filepath.Dir(target))
}
