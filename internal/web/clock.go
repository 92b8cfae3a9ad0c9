package web

import (
	"context"
	"time"
)

// A Clock is a client's source of time, which tests replace.
type Clock interface {
	Now() time.Time
	// Sleep waits for d, or until ctx ends.
	Sleep(ctx context.Context, d time.Duration) error
	AfterFunc(d time.Duration, f func()) *time.Timer
}

// SystemClock is the real time.
type SystemClock struct{}

// Now is [time.Now].
func (SystemClock) Now() time.Time { return time.Now() }

// AfterFunc is [time.AfterFunc].
func (SystemClock) AfterFunc(d time.Duration, f func()) *time.Timer { return time.AfterFunc(d, f) }

// Sleep waits for d, or until ctx ends.
func (SystemClock) Sleep(ctx context.Context, d time.Duration) error {
	select {
	case <-ctx.Done():
		return ctx.Err()
	case <-time.After(d):
		return nil
	}
}

// InstantClock is the real time without the waits between tries. It is for tests.
type InstantClock struct{ SystemClock }

// Sleep returns at once.
func (InstantClock) Sleep(ctx context.Context, _ time.Duration) error { return ctx.Err() }
