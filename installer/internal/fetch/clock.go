package fetch

import (
	"context"
	"time"
)

// A clock lets tests pass over the waits.
type clock interface {
	now() time.Time
	sleep(ctx context.Context, d time.Duration) error
	afterFunc(d time.Duration, f func()) timer
}

type timer interface {
	Reset(d time.Duration) bool
	Stop() bool
}

type systemClock struct{}

func (systemClock) now() time.Time { return time.Now() }

func (systemClock) afterFunc(d time.Duration, f func()) timer { return time.AfterFunc(d, f) }

func (systemClock) sleep(ctx context.Context, d time.Duration) error {
	select {
	case <-ctx.Done():
		return ctx.Err()
	case <-time.After(d):
		return nil
	}
}
