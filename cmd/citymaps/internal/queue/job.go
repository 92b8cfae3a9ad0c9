package queue

import (
	"context"
	"errors"
	"path/filepath"
	"time"

	"github.com/lifeplay-revival/reprise/installer"
	"github.com/lifeplay-revival/reprise/internal/cause"
)

// Work is what a job does.
type Work func(context.Context, installer.GetOptions) (installer.Result, error)

// A job's fields are guarded by its queue's mutex.
type job struct {
	Status
	order    Order
	due      bool // it needs a turn
	hasTurn  bool
	hasZip   bool                            // a file of the player's has been checked and copied
	tried    map[installer.Sighting]*refusal // files of the browser's folder
	nearMiss FileProblem                     // that the last look there found
	cancel   context.CancelFunc              // of the work under way
	ended    chan struct{}                   // closed when that work ends
}

// reset makes the job wait for its turn. If only a browser can get its zip, the player is told so at once.
func (j *job) reset(watchDir string) {
	c := j.order.City
	j.Status = Status{ID: j.ID, City: c.Name, Action: j.order.Action, Phase: Queued}
	j.due, j.tried, j.nearMiss = true, map[installer.Sighting]*refusal{}, FileProblem{}
	if c.Page != "" && j.needsZip() {
		j.Phase, j.Link, j.WatchDir = Waiting, c.Page, watchDir
	}
}

func (q *Queue) conclude(j *job, result installer.Result, err error) {
	fallback, needsBrowser := errors.AsType[*installer.BrowserError](err)
	j.due, j.Kind = false, cause.Of(err)
	switch {
	case needsBrowser:
		j.Phase, j.Link, j.WatchDir, j.hasZip = Waiting, fallback.Link, q.opts.WatchDir, false
		if fallback.Cause != nil {
			j.Cause = err.Error()
		}
		j.setFileProblem(j.File)
	case errors.Is(err, context.Canceled) && q.ctx.Err() != nil:
		j.Phase, j.Message = Paused, ""
	case errors.Is(err, context.Canceled) && j.Total > 0 && j.Link == "":
		j.Phase, j.Message = Cancelled, "Cancelled. What has been downloaded is kept, and the next try goes on from there."
	case errors.Is(err, context.Canceled):
		j.Phase, j.Message = Cancelled, "Cancelled."
	case err != nil:
		j.Phase, j.Message = Failed, err.Error()
	default:
		j.Phase, j.Message, j.Warning, j.Backup, j.Changed = Done, result.Message, result.Warning, result.Backup, result.Changed
		if j.Action == Download {
			j.Folder = filepath.Dir(result.Zip)
		}
	}
}

// A runner does a job's work, and has end record the outcome.
type runner func(work Work, end func(*job, installer.Result, error))

// begin marks the job as Running. It returns nil if the job can't run, or the queue has ended.
// The caller holds the mutex, and must call the runner without it.
func (q *Queue) begin(j *job) runner {
	if j.Phase != Queued && j.Phase != Waiting || q.ctx.Err() != nil {
		return nil
	}
	// Not the queue's context: a pose that has begun is left to finish.
	ctx, cancel := context.WithCancel(context.Background())
	ended := make(chan struct{})
	j.Phase, j.Stage, j.Done, j.Total, j.Message, j.cancel, j.ended = Running, "", 0, 0, "", cancel, ended
	q.running.Add(1)
	return func(work Work, end func(*job, installer.Result, error)) {
		defer q.running.Done()
		defer close(ended)
		defer cancel()
		defer context.AfterFunc(q.ctx, func() { q.update(j, j.interrupt) })()
		result, err := q.watch(ctx, j, work)
		c := q.city(j)
		q.update(j, func() {
			end(j, result, err)
			j.Posing, j.Stalled, j.hasTurn, j.after = false, false, false, j.snapshotOf(c)
			q.revision++
		})
		q.wake()
	}
}

// A download that brings nothing for this long lets the next job begin beside it.
const patience = 5 * time.Second

// watch does work, and keeps the job's status up to date meanwhile.
func (q *Queue) watch(ctx context.Context, j *job, work Work) (installer.Result, error) {
	stall := func() {
		q.mu.Lock()
		defer q.mu.Unlock()
		j.Stalled = j.hasTurn && j.IsTransfer() && !j.Posing
		q.wake()
	}
	silence := time.AfterFunc(patience, stall)
	defer silence.Stop()
	return work(ctx, installer.GetOptions{
		Progress: func(stage string, done, total int64) {
			q.update(j, func() {
				if done != j.Done || stage != j.Stage {
					j.Message, j.Stalled = "", false
					silence.Reset(patience)
				}
				j.Stage, j.Done, j.Total, j.Posing = stage, done, total, stage == installer.StageInstalling
			})
		},
		Note: func(text string) {
			q.update(j, func() { j.Message = text })
			stall()
		},
	})
}

func (j *job) interrupt() {
	if !j.Posing {
		j.cancel()
	}
}
