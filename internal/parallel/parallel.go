// Package parallel does the same work on many items at once, and keeps the results in the items' order.
package parallel

import (
	"cmp"
	"context"
	"runtime"
	"slices"
	"sync"

	"golang.org/x/sync/errgroup"
)

// Options configure Map. The zero value is ready to use.
type Options[In, Out any] struct {
	// Jobs is how many items are worked on at a time, which bounds the memory in use.
	// Zero means one for each processor.
	Jobs int
	// Size, if set, makes the largest items start first, so that the run doesn't end with
	// one worker alone on a large item.
	Size func(In) int64
	// Finished, if set, gets each result as soon as it is ready. No two calls overlap.
	Finished func(Out)
}

// Map calls work for each item, and returns the results in the items' order.
//
// An error from work, or the end of ctx, stops the whole run: Map then returns that error with
// the results that were ready. A failure that should stop no other item belongs in its result.
func Map[In, Out any](ctx context.Context, items []In, opts Options[In, Out], work func(context.Context, In) (Out, error)) ([]Out, error) {
	results := make([]*Out, len(items)) // nil until the item is done
	var reporting sync.Mutex
	workers, ctx := errgroup.WithContext(ctx)
	workers.SetLimit(cmp.Or(max(opts.Jobs, 0), runtime.GOMAXPROCS(0)))
	for _, i := range startOrder(items, opts.Size) {
		workers.Go(func() error {
			if err := ctx.Err(); err != nil {
				return err
			}
			result, err := work(ctx, items[i])
			if err != nil {
				return err
			}
			results[i] = &result
			if opts.Finished != nil {
				reporting.Lock()
				defer reporting.Unlock()
				opts.Finished(result)
			}
			return nil
		})
	}
	err := workers.Wait()
	ready := make([]Out, 0, len(items))
	for _, result := range results {
		if result != nil {
			ready = append(ready, *result)
		}
	}
	return ready, err
}

func startOrder[In any](items []In, size func(In) int64) []int {
	order := make([]int, len(items))
	for i := range order {
		order[i] = i
	}
	if size != nil {
		slices.SortStableFunc(order, func(a, b int) int { return cmp.Compare(size(items[b]), size(items[a])) })
	}
	return order
}
