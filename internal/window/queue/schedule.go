package queue

import (
	"slices"
	"sync"
	"time"
)

// Run works until every job is over, or waits for a zip that the browser's folder doesn't have.
// It returns the jobs that wait, or none if the queue's context has ended.
func (q *Queue) Run() (waiting []Status) {
	q.drain()
	q.checkBrowserFolder()
	q.drain()
	all, _ := q.Statuses()
	return slices.DeleteFunc(all, func(s Status) bool { return s.Phase != Waiting || q.ctx.Err() != nil })
}

// drain works until every job is over or Waiting.
func (q *Queue) drain() {
	for q.ctx.Err() == nil {
		q.mu.Lock()
		j, othersAtWork := q.next()
		q.mu.Unlock()
		switch {
		case j != nil:
			q.lookForZips(j)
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
	// Statuses takes the mutex, so any call of begin has counted itself by now. A later one sees that the context has ended.
	q.Statuses()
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

// Serve works, watches the browser's folder, and saves the queue, until its context ends and any pose has finished.
func (q *Queue) Serve(watchEvery time.Duration) {
	defer q.Save()
	var watcher sync.WaitGroup
	defer watcher.Wait()
	watcher.Go(func() {
		for q.Sleep(watchEvery) {
			q.Save()
			q.checkBrowserFolder()
		}
	})
	for q.ctx.Err() == nil {
		q.drain()
		q.waitForChange()
	}
	q.drain() // This only waits for the work under way.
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
