package queue

import (
	"sync"
	"time"
)

// Drain works until every job is over or Waiting.
func (q *Queue) Drain() {
	for q.ctx.Err() == nil {
		q.mu.Lock()
		j, othersAtWork := q.next()
		q.mu.Unlock()
		switch {
		case j != nil:
			q.look(j)
			q.mu.Lock()
			if q.start(j) {
				j.hasTurn = true
			}
			q.mu.Unlock()
		case othersAtWork:
			q.waitForChange()
		default:
			return
		}
	}
	q.Statuses() // taking the mutex lets a begin that is under way finish; no other can follow
	q.running.Wait()
}

// next returns the job whose turn it is, if any, and whether other jobs have theirs. Jobs take turns one
// at a time, but a stalled job doesn't count. The job whose host has the fewest stalled jobs goes first.
func (q *Queue) next() (next *job, othersAtWork bool) {
	stalled := map[string]int{}
	for _, j := range q.jobs {
		if j.hasTurn && !j.Stalled {
			return nil, true
		}
		if j.hasTurn {
			stalled[j.Host]++
		}
	}
	for _, j := range q.jobs {
		if j.needsTurn && j.Phase != Running && (next == nil || stalled[j.Host] < stalled[next.Host]) {
			next = j
		}
	}
	return next, len(stalled) > 0
}

// Serve works, and watches the browser's folder, until the queue's context ends and any pose has finished.
func (q *Queue) Serve(watchEvery time.Duration) {
	var watcher sync.WaitGroup
	defer watcher.Wait()
	watcher.Go(func() {
		for q.Sleep(watchEvery) {
			q.Look()
		}
	})
	for q.ctx.Err() == nil {
		q.Drain()
		q.waitForChange()
	}
	q.Drain() // this only waits for the work under way
}

func (q *Queue) wake() {
	select {
	case q.changed <- struct{}{}:
	default:
	}
}

func (q *Queue) waitForChange() {
	select {
	case <-q.changed:
	case <-q.ctx.Done():
	}
}

// Sleep waits for d. It returns false if the queue's context ends first.
func (q *Queue) Sleep(d time.Duration) bool {
	select {
	case <-q.ctx.Done():
		return false
	case <-time.After(d):
		return true
	}
}
