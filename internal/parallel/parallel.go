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
	// Finished gets each result as soon as it is ready. InOrder gets it once the results
	// before it are ready too. Either may be nil, and no two calls overlap.
	Finished, InOrder func(Out)
}

// Map calls work for each item, and returns the results in the items' order.
//
// An error from work, or the end of ctx, stops the whole run: Map then returns that error with
// the results that were ready. A failure that should stop no other item belongs in its result.
func Map[In, Out any](ctx context.Context, items []In, opts Options[In, Out], work func(context.Context, In) (Out, error)) ([]Out, error) {
	all := &results[Out]{slots: make([]*Out, len(items)), finished: opts.Finished, inOrder: opts.InOrder}
	workers, ctx := errgroup.WithContext(ctx)
	workers.SetLimit(cmp.Or(max(opts.Jobs, 0), runtime.GOMAXPROCS(0)))
	for _, i := range startOrder(items, opts.Size) {
		workers.Go(func() error {
			if err := ctx.Err(); err != nil {
				return err
			}
			result, err := work(ctx, items[i])
			if err == nil {
				all.put(i, result)
			}
			return err
		})
	}
	err := workers.Wait()
	return all.close(), err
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

type results[Out any] struct {
	mu                sync.Mutex
	slots             []*Out // nil until the item is done
	next              int    // the first slot that inOrder hasn't had
	finished, inOrder func(Out)
}

func (r *results[Out]) put(i int, result Out) {
	r.mu.Lock()
	defer r.mu.Unlock()
	r.slots[i] = &result
	if r.finished != nil {
		r.finished(result)
	}
	for r.next < len(r.slots) && r.slots[r.next] != nil {
		if r.inOrder != nil {
			r.inOrder(*r.slots[r.next])
		}
		r.next++
	}
}

// close returns the results, and gives inOrder those that waited behind an unfinished item.
func (r *results[Out]) close() []Out {
	ready := make([]Out, 0, len(r.slots))
	for i, result := range r.slots {
		if result == nil {
			continue
		}
		ready = append(ready, *result)
		if i >= r.next && r.inOrder != nil {
			r.inOrder(*result)
		}
	}
	return ready
}
