package queue

import (
	"context"
	"fmt"
	"sync"
	"time"

	"github.com/lifeplay-revival/reprise/installer"
	"github.com/lifeplay-revival/reprise/internal/cause"
	"github.com/lifeplay-revival/reprise/internal/cli/hint"
)

// No more jobs begin on a host that has stalled this many.
const maxStalled = 4

// Drain works until every job is over or Waiting.
func (q *Queue) Drain() {
	for q.ctx.Err() == nil {
		q.mu.Lock()
		j, working := q.next()
		q.mu.Unlock()
		switch {
		case j != nil:
			q.look(j)
			q.takeTurn(j)
		case working:
			q.waitForChange()
		default:
			return
		}
	}
	q.Statuses() // whoever held the mutex has begun their work by now, and no more can begin
	q.running.Wait()
}

// next returns the job whose turn it is, if any, and whether others have theirs. That is one
// at a time, stalled ones aside. A job whose host has stalled fewer goes first.
func (q *Queue) next() (next *job, working bool) {
	stalled := map[string]int{}
	for _, j := range q.jobs {
		if j.hasTurn && !j.Stalled {
			return nil, true
		}
		if j.hasTurn {
			stalled[j.order.City.Host]++
		}
	}
	fewest := maxStalled
	for _, j := range q.jobs {
		if n := stalled[j.order.City.Host]; j.due && j.Phase != Running && n < fewest {
			next, fewest = j, n
		}
	}
	return next, len(stalled) > 0
}

func (q *Queue) takeTurn(j *job) {
	q.mu.Lock()
	defer q.mu.Unlock()
	run := q.begin(j)
	if run == nil {
		return
	}
	j.hasTurn = true
	work := j.order.Work
	if work == nil {
		work = q.transfer(j.order)
	}
	go run(work, q.conclude)
}

// transfer reads the city again, since the game and the index may have changed since the order.
func (q *Queue) transfer(o Order) Work {
	return func(ctx context.Context, opts installer.GetOptions) (installer.Result, error) {
		c, _ := q.in.City(o.City.Name)
		switch {
		case !o.isOffered(c):
			return installer.Result{}, cause.Tag(cause.ListChanged,
				hint.New("the index no longer offers the pack of "+o.City.Name+" that was accepted", "look at the city again"))
		case o.Action == Download:
			return q.in.Download(ctx, c, opts)
		case c.Downgrade && !o.Downgrade:
			return installer.Result{}, cause.Tag(cause.ListChanged,
				fmt.Errorf("%s %s is installed, which is newer than %s, so it was left as it is", c.Name, c.InstalledVersion, c.Version))
		}
		return q.in.Install(ctx, c, opts)
	}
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
	q.Drain() // which now only waits for the work under way
}

func (q *Queue) wake() {
	select {
	case q.ready <- struct{}{}:
	default:
	}
}

func (q *Queue) waitForChange() {
	select {
	case <-q.ready:
	case <-q.ctx.Done():
	}
}

// Sleep waits for d, and reports whether the queue's context has lasted.
func (q *Queue) Sleep(d time.Duration) bool {
	select {
	case <-q.ctx.Done():
		return false
	case <-time.After(d):
		return true
	}
}
