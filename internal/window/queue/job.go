package queue

import (
	"context"
	"errors"
	"time"

	"github.com/lifeplay-revival/reprise/installer"
)

// A job's fields are guarded by its queue's mutex.
type job struct {
	Status
	order     Order
	needsTurn bool
	hasTurn   bool
	hasZip    bool                             // a file of the player's has been checked and copied
	refused   map[installer.FoundFile]*refusal // files of the browser's folder
	nearMiss  FileProblem                      // that the last look in that folder found
	cancel    context.CancelFunc               // of the work under way
	ended     chan struct{}                    // closed when that work ends
}

// restart forgets how the job went so far.
func (j *job) restart(phase Phase) {
	c := j.order.City
	j.Status = Status{ID: j.ID, City: c.Name, Title: c.Title, Action: j.order.Action, Phase: phase, Zip: c.Zip, Host: c.Host}
	j.needsTurn, j.refused, j.nearMiss = phase == Queued, map[installer.FoundFile]*refusal{}, FileProblem{}
}

// enqueue makes the job wait for its turn. If only a browser can get its zip, the player is told so at once.
func (j *job) enqueue() {
	j.restart(Queued)
	if page := j.order.City.Page; page != "" && j.lacksZip() {
		j.Phase, j.Link = Waiting, page
	}
}

// lacksZip reports whether a file of the player's would help the job.
func (j *job) lacksZip() bool {
	switch c := j.order.City; {
	case j.hasZip:
		return false
	case j.Phase == Waiting:
		return true
	default:
		return j.Phase == Queued && (j.Action == Download || j.Action == Install) && c.Downloaded < c.Size && !j.order.isMet(c)
	}
}

// conclude records how a job's work ended.
func (q *Queue) conclude(j *job, result installer.Result, err error) {
	browser, needsBrowser := errors.AsType[*installer.BrowserError](err)
	j.needsTurn, j.Failure = false, Failure{}
	switch {
	case needsBrowser:
		j.Phase, j.Link, j.hasZip = Waiting, browser.Link, false
		if browser.Cause != nil {
			j.Failure = failureOf(err)
		}
	case errors.Is(err, context.Canceled) && q.ctx.Err() != nil:
		j.Phase = Paused
	case errors.Is(err, context.Canceled):
		j.Phase = Cancelled
	case err != nil:
		j.Phase, j.Failure = Failed, failureOf(err)
	default:
		j.Phase, j.Result = Done, &result
	}
}

type (
	work       func(context.Context, installer.GetOptions) (installer.Result, error)
	conclusion func(*job, installer.Result, error)
)

// begin marks the job as Running, and returns the function that runs it. The caller holds the mutex, and
// must call that function without it. It returns nil if the job can't run, or the queue has ended.
func (q *Queue) begin(j *job, do work, conclude conclusion) (run func()) {
	if j.Phase != Queued && j.Phase != Waiting || q.ctx.Err() != nil {
		return nil
	}
	// This is not the queue's context, because a pose that has begun is left to finish.
	ctx, cancel := context.WithCancel(context.Background())
	ended, order := make(chan struct{}), j.order
	j.Phase, j.Stage, j.Done, j.Total, j.cancel, j.ended = Running, "", 0, 0, cancel, ended
	q.running.Add(1)
	return func() {
		defer q.running.Done()
		defer close(ended)
		defer cancel()
		defer context.AfterFunc(q.ctx, func() { q.update(j, j.interrupt) })()
		result, err := q.follow(ctx, j, do)
		c := q.wanted(order, q.cityNamed(order.City.Name))
		q.update(j, func() {
			conclude(j, result, err)
			j.Posing, j.Stalled, j.Setback, j.hasTurn = false, false, "", false
			j.after = j.snapshotOf(c)
			q.revision++
		})
		q.wake()
	}
}

// start runs the job's order in the background. The caller holds the mutex.
func (q *Queue) start(j *job) (started bool) {
	order := j.order
	run := q.begin(j, func(ctx context.Context, opts installer.GetOptions) (installer.Result, error) {
		return q.carryOut(ctx, order, opts)
	}, q.conclude)
	if run != nil {
		go run()
	}
	return run != nil
}

// A download that brings nothing for this long lets the next job begin beside it. That also
// limits how fast new requests go to a host that is failing.
const stalledAfter = 3 * time.Second

// follow does the work, and keeps the job's status up to date meanwhile.
func (q *Queue) follow(ctx context.Context, j *job, do work) (installer.Result, error) {
	silence := time.AfterFunc(stalledAfter, func() {
		q.update(j, func() { j.Stalled = j.hasTurn && j.Action.NeedsZip() && !j.Posing })
		q.wake()
	})
	defer silence.Stop()
	return do(ctx, installer.GetOptions{
		Progress: func(stage string, done, total int64) {
			q.update(j, func() {
				if done != j.Done || stage != j.Stage {
					j.Setback, j.Stalled = "", false
					silence.Reset(stalledAfter)
				}
				j.Stage, j.Done, j.Total, j.Posing = stage, done, total, stage == installer.StageInstalling
			})
		},
		Note: func(text string) { q.update(j, func() { j.Setback = text }) },
	})
}

func (j *job) interrupt() {
	if !j.Posing {
		j.cancel()
	}
}
