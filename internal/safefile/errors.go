package safefile

import (
	"errors"
	"fmt"
	"io/fs"
	"syscall"
	"time"

	"github.com/lifeplay-revival/reprise/internal/cli/hint"
)

// ErrBusy marks an operation that failed because another program holds the file.
var ErrBusy = errors.New("another program holds the file")

// An antivirus can hold a new file for many seconds.
const busyPatience = 20 * time.Second

// WhileBusy repeats op while it fails with Windows' sharing and access errors, for
// up to 20 s of sleep. If the file stays held, the error matches ErrBusy.
func WhileBusy(sleep func(time.Duration), op func() error) error {
	var slept time.Duration
	for pause := 10 * time.Millisecond; ; pause = min(2*pause, time.Second) {
		err := op()
		if isSharingError(err) && !errors.Is(err, ErrBusy) {
			err = fmt.Errorf("%w: %w", ErrBusy, err)
		}
		if !errors.Is(err, ErrBusy) || slept >= busyPatience {
			return err
		}
		pause = min(pause, busyPatience-slept)
		sleep(pause)
		slept += pause
	}
}

// Explain adds the next step to a failure to write, if users can fix it and it has no next step yet.
func Explain(err error) error {
	switch {
	case hint.Has(err):
		return err
	case IsDiskFull(err):
		return hint.Wrap(err, "the disk is full: free some space and run again")
	case errors.Is(err, ErrBusy):
		return hint.Wrap(err, closeTheProgram)
	case IsReadOnly(err), errors.Is(err, syscall.ENOTDIR):
		return hint.Wrap(err, "choose a folder that you may write to")
	}
	return err
}

const closeTheProgram = "close the program or antivirus that holds it and run again"

// ExplainRead is Explain for the system's refusal to open or read a file.
func ExplainRead(err error) error {
	switch {
	case hint.Has(err):
		return err
	case errors.Is(err, ErrBusy):
		return hint.Wrap(err, closeTheProgram)
	case errors.As(err, new(*fs.PathError)):
		return hint.Wrap(err, "check that the path is a file's, and that you may read it")
	}
	return err
}
