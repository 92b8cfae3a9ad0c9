// Package lanes bounds how many cities are packed at once. Those that need the engine
// wait in a lane of their own, so that the others never queue behind a cook.
package lanes

import (
	"cmp"
	"context"
	"runtime"
	"sync"

	"golang.org/x/sync/semaphore"
)

// Lanes run work concurrently.
type Lanes struct {
	plain, engine *semaphore.Weighted
	work          sync.WaitGroup
}

// New returns lanes for jobs cities at a time, besides the engine's; 0 is one for each processor.
func New(jobs int) *Lanes {
	const cookingAndZipping = 2
	return &Lanes{
		plain:  semaphore.NewWeighted(int64(cmp.Or(jobs, runtime.GOMAXPROCS(0)))),
		engine: semaphore.NewWeighted(cookingAndZipping),
	}
}

// Go returns at once, and runs work when its lane has room, unless ctx ends first.
func (l *Lanes) Go(ctx context.Context, needsEngine bool, work func()) {
	lane := l.plain
	if needsEngine {
		lane = l.engine
	}
	l.work.Go(func() {
		if lane.Acquire(ctx, 1) == nil {
			defer lane.Release(1)
			work()
		}
	})
}

// Wait returns when all the work has ended.
func (l *Lanes) Wait() { l.work.Wait() }
