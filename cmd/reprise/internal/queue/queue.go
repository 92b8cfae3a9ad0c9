// Package queue bounds how many cities are packed at once. Those that need the engine wait in
// a queue of their own, so that the others are never held up by a cook.
package queue

import (
	"cmp"
	"context"
	"runtime"
	"sync"

	"golang.org/x/sync/errgroup"
)

// A Job is one city's work.
type Job struct {
	NeedsEngine bool
	Do          func()
}

// Run starts the jobs in order, until ctx ends, and waits for them: one at a time of those that
// need the engine, and limit of the others, 0 being one for each processor.
func Run(ctx context.Context, limit int, jobs []Job) {
	var queues sync.WaitGroup
	for engine, limit := range map[bool]int{true: 1, false: cmp.Or(limit, runtime.GOMAXPROCS(0))} {
		queues.Go(func() {
			var workers errgroup.Group
			workers.SetLimit(limit)
			for _, job := range jobs {
				if job.NeedsEngine == engine {
					workers.Go(func() error {
						if ctx.Err() == nil {
							job.Do()
						}
						return nil
					})
				}
			}
			_ = workers.Wait()
		})
	}
	queues.Wait()
}
