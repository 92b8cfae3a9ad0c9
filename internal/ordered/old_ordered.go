// Package ordered hands on the results of concurrent work in a fixed order.
package ordered

import "sync"

// Results collects one result for each of n places.
type Results[T any] struct {
	mu          sync.Mutex
	all         []T
	ready       []bool
	next        int
	now, inTurn func(T)
}

// New returns room for n results. now is called as soon as one is put, and inTurn once all
// those before it are too. Either may be nil, and no two calls overlap.
func New[T any](n int, now, inTurn func(T)) *Results[T] {
	return &Results[T]{all: make([]T, n), ready: make([]bool, n), now: now, inTurn: inTurn}
}

// Put records the result for a place.
func (r *Results[T]) Put(place int, result T) {
	r.mu.Lock()
	defer r.mu.Unlock()
	r.all[place], r.ready[place] = result, true
	if r.now != nil {
		r.now(result)
	}
	for r.next < len(r.all) && r.ready[r.next] {
		r.pass()
	}
}

// Close hands on what still waits behind a place that stayed empty, and returns all that was put.
func (r *Results[T]) Close() []T {
	r.mu.Lock()
	defer r.mu.Unlock()
	for r.next < len(r.all) {
		r.pass()
	}
	var put []T
	for i, result := range r.all {
		if r.ready[i] {
			put = append(put, result)
		}
	}
	return put
}

func (r *Results[T]) pass() {
	if r.ready[r.next] && r.inTurn != nil {
		r.inTurn(r.all[r.next])
	}
	r.next++
}
