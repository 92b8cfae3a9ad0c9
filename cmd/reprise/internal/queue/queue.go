// Package queue bounds how many cities are packed at once. Those that need the engine
// wait in a line of their own, so that the others never queue behind a cook.
package queue

import (
	"cmp"
	"context"
	"runtime"
	"sync"

	"golang.org/x/sync/semaphore"
)

// A Queue runs work concurrently.
type Queue struct {
	plain, engine *semaphore.Weighted
	work          sync.WaitGroup
}

// New returns a queue for jobs cities at a time, besides the engine's; 0 is one for each processor.
func New(jobs int) *Queue {
	const cookingAndZipping = 2
	return &Queue{
		plain:  semaphore.NewWeighted(int64(cmp.Or(jobs, runtime.GOMAXPROCS(0)))),
		engine: semaphore.NewWeighted(cookingAndZipping),
	}
}

// Go returns at once, and runs work when its line has room, unless ctx ends first.
func (q *Queue) Go(ctx context.Context, needsEngine bool, work func()) {
	slots := q.plain
	if needsEngine {
		slots = q.engine
	}
	q.work.Go(func() {
		if slots.Acquire(ctx, 1) == nil {
			defer slots.Release(1)
			work()
		}
	})
}

// Wait returns when all the work has ended.
func (q *Queue) Wait() { q.work.Wait() }
