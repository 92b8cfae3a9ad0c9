package web

import (
	"context"
	"errors"
	"fmt"
	"io"
	"time"
)

// A stallWatch ends a request when no byte has moved for some time.
type stallWatch struct {
	ctx    context.Context
	cancel context.CancelCauseFunc
	clock  Clock
	timer  *time.Timer
	limit  time.Duration
}

func newStallWatch(ctx context.Context, clock Clock, limit time.Duration) *stallWatch {
	ctx, cancel := context.WithCancelCause(ctx)
	timer := clock.AfterFunc(limit, func() {
		cancel(Temporary(Mark(errStalled, fmt.Errorf("nothing came for %.0f s", limit.Seconds()))))
	})
	return &stallWatch{ctx, cancel, clock, timer, limit}
}

func (w *stallWatch) stop() {
	w.timer.Stop()
	w.cancel(nil)
}

// explain returns why the request failed with err: a stall, the caller's context, or the connection.
func (w *stallWatch) explain(err error) error {
	if w.ctx.Err() != nil {
		return context.Cause(w.ctx)
	}
	return connectionError(err, w.clock.Now())
}

type watchedUpload struct {
	body  io.Reader
	watch *stallWatch
}

func (u watchedUpload) Read(p []byte) (int, error) {
	n, err := u.body.Read(p)
	u.watch.timer.Reset(u.watch.limit)
	return n, err
}

type watchedBody struct {
	body  io.ReadCloser
	watch *stallWatch
}

// Read times only the wait for the server, so that a slow disk is not taken for a stall.
func (b watchedBody) Read(p []byte) (int, error) {
	b.watch.timer.Reset(b.watch.limit)
	n, err := b.body.Read(p)
	b.watch.timer.Stop()
	if err != nil && !errors.Is(err, io.EOF) {
		err = b.watch.explain(err)
	}
	return n, err
}

func (b watchedBody) Close() error {
	defer b.watch.stop()
	return b.body.Close()
}
