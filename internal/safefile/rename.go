// Package safefile changes files so that a crash or a second program loses nothing:
// a file appears whole or not at all, and replaces another only on request.
package safefile

import (
	"errors"
	"fmt"
	"io/fs"
	"os"
	"path/filepath"
	"time"
)

// ErrBusy marks an operation that failed because another program holds the file.
var ErrBusy = errors.New("another program holds the file")

// An antivirus can hold a new file for many seconds.
const busyPatience = 20 * time.Second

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

// WhileBusy repeats op while it fails with Windows' sharing and access errors, for
// up to 20 s of sleep. If the file stays held, the error matches ErrBusy.
func WhileBusy(sleep func(time.Duration), op func() error) error {
	var slept time.Duration
	for pause := 10 * time.Millisecond; ; pause = min(2*pause, time.Second) {
		err := op()
		switch {
		case err == nil || !errors.Is(err, ErrBusy) && !isSharingError(err):
			return err
		case slept >= busyPatience && errors.Is(err, ErrBusy):
			return err
		case slept >= busyPatience:
			return fmt.Errorf("%w: %w", ErrBusy, err)
		}
		pause = min(pause, busyPatience-slept)
		sleep(pause)
		slept += pause
	}
}

// Exists reports whether anything, even a broken link, has that name.
func Exists(path string) bool {
	_, err := os.Lstat(path)
	return err == nil
}

// IsFile reports whether path leads to an ordinary file, which a read can't hang on.
func IsFile(path string) bool {
	info, err := os.Stat(path)
	return err == nil && info.Mode().IsRegular()
}

func refuseExisting(path string) error {
	if Exists(path) {
		return fs.ErrExist
	}
	return nil
}
