package cli

import (
	"fmt"
	"os"
	"sync/atomic"

	"github.com/lifeplay-revival/reprise/internal/cli/hint"
)

// Stdout is where commands print their results. They may ignore its errors: if a write
// has failed, Main says so and exits with 1.
var Stdout = new(output)

type output struct{ first atomic.Pointer[error] }

func (o *output) Write(p []byte) (int, error) {
	if len(p) == 0 {
		return 0, nil
	}
	n, err := os.Stdout.Write(p)
	if err == nil {
		return n, nil
	}
	o.first.CompareAndSwap(nil, new(hint.Wrap(fmt.Errorf("the output is incomplete (%w)", err),
		"check the disk or the program that it goes to, and run this again")))
	return n, o.failure()
}

func (o *output) failure() error {
	if err := o.first.Load(); err != nil {
		return *err
	}
	return nil
}
