// Package queue gets several cities one at a time, for the window and for the terminal. A city
// that fails, or that waits for the player's browser, doesn't hold up the others.
package queue

import (
	"context"
	"fmt"
	"slices"
	"sync"
	"time"

	"github.com/lifeplay-revival/reprise/installer"
)

// Options configure a Queue.
type Options struct {
	// WatchDir is the folder in which the browser saves its downloads.
	WatchDir string
	// OnChange, if set, hears of each change that work makes to a job.
	OnChange func(Status)
}

// An Order asks for a city whose terms the player has accepted.
type Order struct {
	City      installer.City
	Action    string // Download or Install
	Downgrade bool   // the player accepts an older version than the installed one
}

// A Queue holds jobs, finished ones included, and at most one for each city. It is safe for concurrent use.
type Queue struct {
	ctx     context.Context
	in      *installer.Installer
	opts    Options
	ready   chan struct{}
	running sync.WaitGroup

	mu       sync.Mutex
	jobs     []*job
	lastID   int
	revision int
}

// New returns an empty queue. When ctx ends, downloads stop and keep what has come.
func New(ctx context.Context, in *installer.Installer, opts Options) *Queue {
	return &Queue{ctx: ctx, in: in, opts: opts, ready: make(chan struct{}, 1)}
}

// Statuses returns the jobs in order, and a number that grows whenever one may have changed the game.
func (q *Queue) Statuses() (all []Status, revision int) {
	q.mu.Lock()
	defer q.mu.Unlock()
	all = make([]Status, len(q.jobs))
	for i, j := range q.jobs {
		all[i] = j.Status
	}
	return all, q.revision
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
	q.mu.Lock()
	change()
	s := j.Status
	q.mu.Unlock()
	if q.opts.OnChange != nil {
		q.opts.OnChange(s)
	}
}

func (q *Queue) wake() {
	select {
	case q.ready <- struct{}{}:
	default:
	}
}

// Add queues an order and returns its job's id, or 0 if the city has a job that isn't over.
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
		if !q.jobs[i].IsOver() {
			return nil
		}
		q.jobs = slices.Delete(q.jobs, i, i+1)
	}
	q.lastID++
	j := &job{Status: Status{ID: q.lastID}, order: order}
	j.reset(q.opts.WatchDir)
	q.jobs = append(q.jobs, j)
	return j
}

// Start is Add for work that needs no zip, such as a verification. It begins at once, beside any download.
func (q *Queue) Start(city, action string, work Work) int {
	q.mu.Lock()
	defer q.mu.Unlock()
	j := q.add(Order{City: installer.City{Name: city}, Action: action})
	if j == nil {
		return 0
	}
	j.due = false
	if run := q.begin(j); run != nil {
		go run(work, func(result installer.Result, err error) { j.conclude(result, err, "") })
	}
	return j.ID
}

// Drain works until every job is over or Waiting.
func (q *Queue) Drain() {
	for q.ctx.Err() == nil {
		q.mu.Lock()
		i := slices.IndexFunc(q.jobs, func(j *job) bool { return j.due && j.Phase != Running })
		if i < 0 {
			q.mu.Unlock()
			return
		}
		j := q.jobs[i]
		q.mu.Unlock()
		q.look(j)
		q.takeTurn(j)
	}
}

func (q *Queue) takeTurn(j *job) {
	q.mu.Lock()
	run := q.begin(j)
	q.mu.Unlock()
	if run == nil {
		return
	}
	run(func(ctx context.Context, opts installer.GetOptions) (installer.Result, error) {
		if j.order.Action == Download {
			return q.in.Download(ctx, j.order.City, opts)
		}
		// The game may have changed since the order.
		c, err := q.in.City(j.order.City.Name)
		if err != nil {
			return installer.Result{}, err
		}
		if c.Downgrade && !j.order.Downgrade {
			return installer.Result{}, fmt.Errorf("%s %s is installed, which is newer than %s, so it was left as it is", c.Name, c.InstalledVersion, c.Version)
		}
		return q.in.Install(ctx, c, opts)
	}, func(result installer.Result, err error) { j.conclude(result, err, q.opts.WatchDir) })
}

// Serve works, and watches the browser's folder, until the queue's context ends and any pose has finished.
func (q *Queue) Serve(watchEvery time.Duration) {
	var watcher sync.WaitGroup
	watcher.Go(func() {
		for q.Sleep(watchEvery) {
			q.Look()
		}
	})
	for q.ctx.Err() == nil {
		q.Drain()
		select {
		case <-q.ready:
		case <-q.ctx.Done():
		}
	}
	watcher.Wait()
	q.Statuses() // whoever held the mutex has begun their work by now, and no more can begin
	q.running.Wait()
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

// Cancel ends a job, unless its pose has begun, and returns when it is over.
func (q *Queue) Cancel(id int) {
	q.whenIdle(id, (*job).interrupt, func(j *job) {
		if !j.IsOver() {
			j.Phase, j.Message, j.due = Cancelled, "Cancelled.", false
		}
	})
}

// Remove cancels a job, and takes it off the list.
func (q *Queue) Remove(id int) {
	q.whenIdle(id, (*job).interrupt, func(j *job) {
		j.Phase, j.due = Cancelled, false
		q.jobs = slices.DeleteFunc(q.jobs, func(other *job) bool { return other == j })
	})
}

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

// Retry queues again an order that has failed, was cancelled or is Waiting.
func (q *Queue) Retry(id int) {
	q.mu.Lock()
	defer q.mu.Unlock()
	if j := q.find(id); j != nil && (j.Action == Download || j.Action == Install) && (j.Phase == Waiting || j.Phase == Failed || j.Phase == Cancelled) {
		j.reset(q.opts.WatchDir)
		q.wake()
	}
}
