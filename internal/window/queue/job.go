package queue

import (
	"context"
	"errors"
	"time"

	"github.com/lifeplay-revival/reprise/installer"
)

// A job is an Order and its progress. Its fields are guarded by the queue's mutex.
type job struct {
	Status
	order Order

	// Jobs take turns: see Queue.next. A job that copies a file of the player's, or that
	// began at once because it needs no zip, is Running without having a turn.
	needsTurn, hasTurn bool

	hasZip   bool                             // a file of the player's has been checked and copied
	refused  map[installer.FoundFile]*refusal // files of the browser's folder
	nearMiss FileProblem                      // what was wrong in that folder at the last look

	// These are for the work under way.
	cancel context.CancelFunc
	ended  chan struct{}
}

// reset puts the job in that phase, and forgets how it went so far.
func (j *job) reset(phase Phase) {
	c := j.order.City
	j.Status = Status{ID: j.ID, City: c.Name, Title: c.Title, Action: j.order.Action, Phase: phase, Zip: c.Zip, Host: c.Host}
	j.needsTurn, j.refused, j.nearMiss = phase == Queued, map[installer.FoundFile]*refusal{}, FileProblem{}
}

// enqueue makes the job wait for its turn. If only a browser can get its zip, the player is told so at once.
func (j *job) enqueue() {
	j.reset(Queued)
	if page := j.order.City.Page; page != "" && j.lacksZip() {
		j.Phase, j.Link = Waiting, page
	}
}

// lacksZip reports whether a file of the player's would help the job.
func (j *job) lacksZip() bool {
	switch c := j.order.City; {
	case j.hasZip || j.order.File != "":
		return false
	case j.Phase == Waiting:
		return true
	default:
		return j.Phase == Queued && (j.Action == Download || j.Action == Install) && c.Downloaded < c.Size && !j.order.isFulfilled(c)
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

// A work is what a job does while it is Running.
type work func(context.Context, installer.GetOptions) (installer.Result, error)

// begin marks the job as Running. It returns false if the job can't run now, or the queue has ended.
// The caller holds the mutex, and must then call run without it.
func (q *Queue) begin(j *job) (ctx context.Context, ok bool) {
	if j.Phase != Queued && j.Phase != Waiting || q.ctx.Err() != nil {
		return nil, false
	}
	// This is not the queue's context, because a pose that has begun is left to finish.
	ctx, j.cancel = context.WithCancel(context.Background())
	j.ended = make(chan struct{})
	j.Phase, j.Stage, j.Done, j.Total = Running, "", 0, 0
	q.running.Add(1)
	return ctx, true
}

// run does the work of a job that has begun. It then calls conclude with the mutex, to give the job its next phase.
func (q *Queue) run(ctx context.Context, j *job, do work, conclude func(*job, installer.Result, error)) {
	// No mutex is needed to read j.ended, j.cancel and j.order, which don't change while the job is Running.
	defer q.running.Done()
	defer close(j.ended)
	defer j.cancel()
	stopWatching := context.AfterFunc(q.ctx, func() { q.update(j, j.interrupt) })
	defer stopWatching()

	result, err := q.trackProgress(ctx, j, do)
	c := q.cityFor(j.order.Action, q.cityNamed(j.order.City.Name))
	q.update(j, func() {
		conclude(j, result, err)
		j.Posing, j.Stalled, j.Setback, j.hasTurn = false, false, "", false
		j.lastSeen = j.snapshotOf(c)
		q.revision++
	})
	q.wake()
}

// start runs the job's order in the background, and reports whether it could. The caller holds the mutex.
func (q *Queue) start(j *job) bool {
	ctx, ok := q.begin(j)
	if !ok {
		return false
	}
	execute := func(ctx context.Context, opts installer.GetOptions) (installer.Result, error) {
		return q.execute(ctx, j.order, opts)
	}
	go q.run(ctx, j, execute, q.conclude)
	return true
}

// A download that brings nothing for this long lets the next job begin beside it. That also
// limits how fast new requests go to a host that is failing.
const stalledAfter = 3 * time.Second

// trackProgress does the work, and keeps the job's status up to date meanwhile.
func (q *Queue) trackProgress(ctx context.Context, j *job, do work) (installer.Result, error) {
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

// interrupt cancels the job's work. It does nothing once the pack is being put in the game, since that must finish.
func (j *job) interrupt() {
	if !j.Posing {
		j.cancel()
	}
}
