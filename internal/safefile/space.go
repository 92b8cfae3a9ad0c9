package safefile

import (
	"errors"
	"fmt"
	"path/filepath"
	"syscall"

	"github.com/dustin/go-humanize"

	"github.com/lifeplay-revival/reprise/internal/cli/hint"
)

// NearestExisting returns path, or else its closest ancestor that exists, as an absolute path.
func NearestExisting(path string) string {
	if abs, err := filepath.Abs(path); err == nil {
		path = abs
	}
	for !Exists(path) && filepath.Dir(path) != path {
		path = filepath.Dir(path)
	}
	return path
}

// FreeSpace returns the bytes left on the volume of dir, which need not exist yet.
func FreeSpace(dir string) (int64, error) {
	free, err := freeSpace(NearestExisting(dir))
	if err != nil {
		return 0, fmt.Errorf("free space of %s: %w", dir, err)
	}
	return free, nil
}

// NeedSpace refuses work that would fill the volume of dir. It returns nil if the free space is unknown.
func NeedSpace(dir string, need int64) error {
	if free, err := FreeSpace(dir); err == nil && free < need {
		return hint.Wrap(fmt.Errorf("disk full: %s is needed in %s, which has %s free", humanize.Bytes(uint64(need)), dir, humanize.Bytes(uint64(free))),
			"free some space and try again")
	}
	return nil
}

// Explain adds the next step to a failure to write, when it is one that users can fix.
func Explain(err error) error {
	switch {
	case IsDiskFull(err):
		return hint.Wrap(err, "the disk is full: free some space and run again")
	case errors.Is(err, ErrBusy):
		return hint.Wrap(err, "close the program or antivirus that holds it and run again")
	case IsReadOnly(err), errors.Is(err, syscall.ENOTDIR):
		return hint.Wrap(err, "choose a folder that you may write to")
	}
	return err
}
