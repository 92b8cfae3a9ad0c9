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

// List returns the game's cities, and the jobs that agree with them. If something else has changed a city,
// its finished job is dropped with what it said, and a job that is Waiting gets another turn.
func (q *Queue) List() ([]installer.City, []Status) {
	all, _ := q.Statuses() // this comes first, so that the cities show the work of every finished job
	cities := q.in.Cities()
	named := byName(cities)
	q.mu.Lock()
	defer q.mu.Unlock()
	var current []Status
	for _, s := range all {
		if j := q.find(s.ID); j != nil && j.Status == s {
			c := q.wanted(j.order, named[s.City])
			changed := s.after.taken && s.after != s.snapshotOf(c)
			if s.IsOver() && changed || s.Phase == Paused && j.order.isMet(c) {
				q.drop(j)
				continue
			}
			if s.Phase == Waiting && (changed || !j.order.isOffered(c)) {
				j.needsTurn = true
				q.wake()
			}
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
		o.City = q.wanted(o, o.City)
		if j := q.add(o); j != nil && len(orders) == 1 && !o.Action.NeedsZip() {
			q.start(j)
		}
	}
	q.wake()
}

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
			j.restart(Cancelled)
		}
	})
}

// Remove cancels the jobs, and takes them off the list.
func (q *Queue) Remove(ids ...int) { q.stop(ids, q.drop) }

// stop goes from the last job to the first, so that none begins because an earlier one has ended.
func (q *Queue) stop(ids []int, then func(*job)) {
	for _, id := range slices.Backward(slices.Sorted(slices.Values(ids))) {
		q.whenIdle(id, (*job).interrupt, then)
	}
}

// whenIdle calls then, with the mutex, once the job isn't Running. Before each wait, it calls meanwhile.
func (q *Queue) whenIdle(id int, meanwhile, then func(*job)) {
	q.mu.Lock()
	defer q.mu.Unlock()
	for j := q.find(id); j != nil; j = q.find(id) {
		if j.Phase != Running {
			then(j)
			return
		}
		meanwhile(j)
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
		if c := q.wanted(j.order, named[j.City]); j.order.isOffered(c) {
			j.order.City = c
		}
		j.enqueue()
		if !j.Action.NeedsZip() {
			q.start(j)
		}
	}
	q.wake()
}
