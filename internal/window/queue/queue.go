// Package queue works on several cities one at a time, for the window and for the terminal. A city
// that fails, whose host is silent, or that waits for the player's browser, doesn't hold up the others.
package queue

import (
	"context"
	"slices"
	"sync"

	"github.com/lifeplay-revival/reprise/installer"
)

// Options configure a Queue.
type Options struct {
	// WatchDir is the folder in which the browser saves its downloads.
	WatchDir string
	// OnChange, if set, is told of each change that work makes to a job, one at a time.
	OnChange func(Status)
}

// A Queue holds jobs, finished ones included, and at most one for each city. It is safe for concurrent use.
type Queue struct {
	ctx       context.Context
	in        *installer.Installer
	opts      Options
	changed   chan struct{}
	running   sync.WaitGroup
	reporting sync.Mutex // held around a change and its OnChange
	store     store

	mu         sync.Mutex
	jobs       []*job
	lastID     int
	revision   int
	atRevision []Status // the jobs at that revision, without their progress
}

// New returns an empty queue. When ctx ends, downloads stop and keep what has come.
func New(ctx context.Context, in *installer.Installer, opts Options) *Queue {
	return &Queue{ctx: ctx, in: in, opts: opts, changed: make(chan struct{}, 1)}
}

// Statuses returns the jobs in order, and a number that grows whenever more than their progress has changed.
func (q *Queue) Statuses() (all []Status, revision int) {
	q.mu.Lock()
	defer q.mu.Unlock()
	all, withoutProgress := make([]Status, len(q.jobs)), make([]Status, len(q.jobs))
	for i, j := range q.jobs {
		all[i], withoutProgress[i] = j.Status, j.Status
		withoutProgress[i].Done = 0
	}
	if !slices.Equal(withoutProgress, q.atRevision) {
		q.atRevision = withoutProgress
		q.revision++
	}
	return all, q.revision
}

// CitiesAndJobs returns the game's cities, and the jobs that agree with them. If something else has changed a
// city, what its finished job says is no longer true, so the job is dropped. A Waiting job gets another turn.
func (q *Queue) CitiesAndJobs() ([]installer.City, []Status) {
	all, _ := q.Statuses() // This comes first, so that the cities show the work of every finished job.
	cities := q.in.Cities()
	named := byName(cities)
	q.mu.Lock()
	defer q.mu.Unlock()
	var current []Status
	for _, s := range all {
		j := q.find(s.ID)
		if j == nil || j.Status != s {
			current = append(current, s) // The job has moved on, so the cities may be older than it.
			continue
		}
		c := q.cityFor(j.Action, named[s.City])
		changed := s.lastSeen.taken && s.lastSeen != s.snapshotOf(c)
		if s.IsOver() && changed || s.Phase == Paused && j.order.isFulfilled(c) {
			q.drop(j)
			continue
		}
		if s.Phase == Waiting && (changed || !j.order.isOffered(c)) {
			j.needsTurn = true
			q.wake()
		}
		current = append(current, s)
	}
	return cities, current
}

// Status returns a job's status, or the zero Status.
func (q *Queue) Status(id int) Status {
	q.mu.Lock()
	defer q.mu.Unlock()
	if j := q.find(id); j != nil {
		return j.Status
	}
	return Status{}
}

func (q *Queue) find(id int) *job {
	if i := slices.IndexFunc(q.jobs, func(j *job) bool { return j.ID == id }); i >= 0 {
		return q.jobs[i]
	}
	return nil
}

// update changes a job under the mutex, and then tells OnChange.
func (q *Queue) update(j *job, change func()) {
	q.reporting.Lock()
	defer q.reporting.Unlock()
	q.mu.Lock()
	before := j.Status
	change()
	after := j.Status
	q.mu.Unlock()
	if q.opts.OnChange != nil && after != before {
		q.opts.OnChange(after)
	}
}

// Add queues the orders, except those for cities that have a job under way.
// A single order that needs no zip begins at once, beside any download.
func (q *Queue) Add(orders ...Order) {
	q.mu.Lock()
	defer q.mu.Unlock()
	for _, o := range orders {
		o.City = q.cityFor(o.Action, o.City)
		j := q.add(o)
		if j != nil && len(orders) == 1 && !o.Action.NeedsZip() {
			q.start(j)
		}
	}
	q.wake()
}

// add replaces the city's earlier job, if that is over or Paused. If it is still under way, add returns nil.
func (q *Queue) add(o Order) *job {
	if i := slices.IndexFunc(q.jobs, func(j *job) bool { return j.City == o.City.Name }); i >= 0 {
		if !q.jobs[i].IsOver() && q.jobs[i].Phase != Paused {
			return nil
		}
		q.drop(q.jobs[i])
	}
	q.lastID++
	j := &job{Status: Status{ID: q.lastID}, order: o}
	j.enqueue()
	q.jobs = append(q.jobs, j)
	return j
}

func (q *Queue) drop(j *job) {
	j.Phase, j.needsTurn = Cancelled, false
	q.jobs = slices.DeleteFunc(q.jobs, func(other *job) bool { return other == j })
}

// Cancel ends the jobs, and returns when they are over. A pose that has begun is left to finish.
func (q *Queue) Cancel(ids ...int) {
	q.stop(ids, func(j *job) {
		if !j.IsOver() {
			j.reset(Cancelled)
		}
	})
}

// Remove cancels the jobs, and takes them off the list.
func (q *Queue) Remove(ids ...int) { q.stop(ids, q.drop) }

// stop interrupts each job, and calls then with the mutex once it has ended. It goes from the
// last job to the first, so that none begins because an earlier one has ended.
func (q *Queue) stop(ids []int, then func(*job)) {
	q.mu.Lock()
	defer q.mu.Unlock()
	for _, id := range slices.Backward(slices.Sorted(slices.Values(ids))) {
		if j := q.waitUntilIdle(id, true); j != nil {
			then(j)
		}
	}
}

// waitUntilIdle returns the job once it isn't Running, or nil if it is gone.
// The caller holds the mutex, which is released during the wait.
func (q *Queue) waitUntilIdle(id int, interrupt bool) *job {
	for {
		j := q.find(id)
		if j == nil || j.Phase != Running {
			return j
		}
		if interrupt {
			j.interrupt()
		}
		ended := j.ended
		q.mu.Unlock()
		<-ended
		q.mu.Lock()
	}
}

// Retry queues again the jobs that have failed, were cancelled, or are Paused or Waiting.
func (q *Queue) Retry(ids ...int) {
	named := byName(q.in.Cities())
	q.mu.Lock()
	defer q.mu.Unlock()
	for _, id := range ids {
		j := q.find(id)
		if j == nil || !slices.Contains([]Phase{Failed, Cancelled, Paused, Waiting}, j.Phase) {
			continue
		}
		// The city is read again because its zip may have come, or its links changed.
		if c := q.cityFor(j.order.Action, named[j.City]); j.order.isOffered(c) {
			j.order.City = c
		}
		j.enqueue()
		if !j.Action.NeedsZip() {
			q.start(j)
		}
	}
	q.wake()
}
