// Package queue works on several cities one at a time, for the window and for the terminal. A city
// that fails, whose host is silent, or that waits for the player's browser, doesn't hold up the others.
package queue

import (
	"context"
	"slices"
	"strings"
	"sync"

	"github.com/lifeplay-revival/reprise/installer"
	"github.com/lifeplay-revival/reprise/internal/privateapi"
)

// Options configure a Queue.
type Options struct {
	// WatchDir is the folder in which the browser saves its downloads.
	WatchDir string
	// OnChange, if set, hears of each change that work makes to a job, one at a time.
	OnChange func(Status)
}

// An Order asks for a city whose terms the player has accepted, or for Work on an installed one.
type Order struct {
	City      installer.City
	Action    string
	Downgrade bool // the player accepts an older version than the installed one
	Work      Work // for any action but Download and Install

	accepted string // the SHA-256 of the zip
}

// isOffered reports whether the index still offers c as it was accepted.
func (o Order) isOffered(c installer.City) bool {
	return c.Reason == "" && strings.EqualFold(privateapi.DetailsOf(c).SHA256, o.accepted)
}

// A Queue holds jobs, finished ones included, and at most one for each city. It is safe for concurrent use.
type Queue struct {
	ctx       context.Context
	in        *installer.Installer
	opts      Options
	ready     chan struct{}
	running   sync.WaitGroup
	reporting sync.Mutex // held around a change and its OnChange

	mu       sync.Mutex
	jobs     []*job
	lastID   int
	revision int
	counted  []Status // the jobs at that revision, without their progress
}

// New returns an empty queue. When ctx ends, downloads stop and keep what has come.
func New(ctx context.Context, in *installer.Installer, opts Options) *Queue {
	return &Queue{ctx: ctx, in: in, opts: opts, ready: make(chan struct{}, 1)}
}

// Statuses returns the jobs in order, and a number that grows whenever more than their progress has changed.
func (q *Queue) Statuses() (all []Status, revision int) {
	q.mu.Lock()
	defer q.mu.Unlock()
	all, counted := make([]Status, len(q.jobs)), make([]Status, len(q.jobs))
	for i, j := range q.jobs {
		all[i], counted[i] = j.Status, j.Status
		counted[i].Done = 0
	}
	if !slices.Equal(counted, q.counted) {
		q.counted = counted
		q.revision++
	}
	return all, q.revision
}

// List returns the game's cities, and the jobs that agree with them. If a city has changed behind a
// job's back, a job that is over goes, with what it said, and one that is Waiting gets another turn.
func (q *Queue) List() ([]installer.City, []Status) {
	all, _ := q.Statuses() // first, so that the cities show the work of every job that is over
	cities, byName := q.in.Cities(), map[string]installer.City{}
	for _, c := range cities {
		byName[c.Name] = c
	}
	q.mu.Lock()
	defer q.mu.Unlock()
	var current []Status
	for _, s := range all {
		j, c := q.find(s.ID), byName[s.City]
		changed := s.after.taken && s.after != s.snapshotOf(c)
		switch {
		case j == nil || j.Status != s:
		case s.IsOver() && changed, s.Phase == Paused && j.order.isMet(c):
			q.drop(j)
			continue
		case s.Phase == Waiting && (changed || !j.order.isOffered(c)):
			j.due = true
			q.wake()
		}
		current = append(current, s)
	}
	return cities, current
}

// isMet reports whether the game has what the order would install.
func (o Order) isMet(c installer.City) bool {
	return o.Action == Install && strings.EqualFold(c.InstalledSHA256, o.accepted) && !c.Damaged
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

// city returns the job's city as it is now, or the zero City if nothing is left of it.
func (q *Queue) city(j *job) installer.City {
	q.mu.Lock()
	name := j.City
	q.mu.Unlock()
	if c, _ := q.in.City(name); c.Name == name {
		return c
	}
	return installer.City{}
}

func (q *Queue) update(j *job, change func()) {
	q.reporting.Lock()
	defer q.reporting.Unlock()
	q.mu.Lock()
	before := j.Status
	change()
	s := j.Status
	q.mu.Unlock()
	if q.opts.OnChange != nil && s != before {
		q.opts.OnChange(s)
	}
}

// Add queues an order and returns its job's id, or 0 if the city has a job under way.
func (q *Queue) Add(order Order) int {
	q.mu.Lock()
	defer q.mu.Unlock()
	j := q.add(order)
	if j == nil {
		return 0
	}
	q.wake()
	return j.ID
}

func (q *Queue) add(order Order) *job {
	if i := slices.IndexFunc(q.jobs, func(j *job) bool { return j.City == order.City.Name }); i >= 0 {
		if !q.jobs[i].IsOver() && q.jobs[i].Phase != Paused {
			return nil
		}
		q.drop(q.jobs[i])
	}
	order.accepted = privateapi.DetailsOf(order.City).SHA256
	q.lastID++
	j := &job{Status: Status{ID: q.lastID}, order: order}
	j.reset(q.opts.WatchDir)
	q.jobs = append(q.jobs, j)
	return j
}

func (q *Queue) drop(j *job) {
	j.Phase, j.due = Cancelled, false
	q.jobs = slices.DeleteFunc(q.jobs, func(other *job) bool { return other == j })
}

// Start is Add for an order that has Work. It begins at once, beside any download.
func (q *Queue) Start(order Order) int {
	q.mu.Lock()
	defer q.mu.Unlock()
	j := q.add(order)
	if j == nil {
		return 0
	}
	q.start(j)
	return j.ID
}

func (q *Queue) start(j *job) {
	j.due = false
	if run := q.begin(j); run != nil {
		go run(j.order.Work, q.conclude)
	}
}

// Cancel ends a job, unless its pose has begun, and returns when it is over.
func (q *Queue) Cancel(id int) {
	q.whenIdle(id, (*job).interrupt, func(j *job) {
		if !j.IsOver() {
			j.Phase, j.Message, j.due, j.after = Cancelled, "Cancelled.", false, snapshot{}
		}
	})
}

// Remove cancels a job, and takes it off the list.
func (q *Queue) Remove(id int) { q.whenIdle(id, (*job).interrupt, q.drop) }

// whenIdle calls then, with the mutex, once the job isn't Running. Until then it calls meanwhile at each wait.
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
	cities := q.in.Cities()
	q.mu.Lock()
	defer q.mu.Unlock()
	for _, id := range ids {
		j := q.find(id)
		if j == nil || !slices.Contains([]Phase{Failed, Cancelled, Paused, Waiting}, j.Phase) {
			continue
		}
		// Its zip may have come since the order.
		if i := slices.IndexFunc(cities, func(c installer.City) bool { return c.Name == j.City && j.order.isOffered(c) }); i >= 0 {
			j.order.City = cities[i]
		}
		j.reset(q.opts.WatchDir)
		if !j.IsTransfer() {
			q.start(j)
		}
	}
	q.wake()
}
