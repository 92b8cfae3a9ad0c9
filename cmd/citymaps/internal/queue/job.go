package queue

import (
	"context"
	"errors"
	"path/filepath"

	"github.com/lifeplay-revival/reprise/installer"
)

// A Phase is where a job stands.
type Phase string

// The phases. A job that is Waiting needs its zip to come through the browser, and holds up no other.
const (
	Queued    Phase = "queued"
	Running   Phase = "running"
	Waiting   Phase = "waiting"
	Done      Phase = "done"
	Failed    Phase = "failed"
	Cancelled Phase = "cancelled"
)

// The actions that wait their turn.
const (
	Download = "download"
	Install  = "install"
)

// A Status is a job as the player sees it.
type Status struct {
	ID       int    `json:"id"` // tells a job from an earlier one that ended the same way
	City     string `json:"city"`
	Action   string `json:"action"`
	Phase    Phase  `json:"phase"`
	Stage    string `json:"stage,omitempty"`
	Done     int64  `json:"done"`
	Total    int64  `json:"total"`
	Posing   bool   `json:"posing,omitempty"`
	Message  string `json:"message,omitempty"` // the latest setback, or how it ended
	Changed  bool   `json:"changed,omitempty"` // the game's files
	Warning  string `json:"warning,omitempty"`
	Folder   string `json:"folder,omitempty"` // that holds a zip that was only downloaded
	Backup   string `json:"backup,omitempty"`
	Link     string `json:"link,omitempty"`
	WatchDir string `json:"watch_dir,omitempty"`
	// Cause says how the addresses failed, for a job that is Waiting after it has tried some.
	Cause string `json:"cause,omitempty"`
}

// IsOver reports whether the job has ended, well or not.
func (s Status) IsOver() bool { return s.Phase == Done || s.Phase == Failed || s.Phase == Cancelled }

// Work is what a job does.
type Work func(context.Context, installer.GetOptions) (installer.Result, error)

// A job's fields are guarded by its queue's mutex.
type job struct {
	Status
	order  Order
	due    bool // it needs a turn
	hasZip bool // a file of the player's has been checked and copied
	seen   map[installer.Sighting]bool
	cancel context.CancelFunc // of the work under way
	ended  chan struct{}      // closed when that work ends
}

// reset makes the job wait for its turn. If only a browser can get its zip, the player is told so at once.
func (j *job) reset(watchDir string) {
	c := j.order.City
	j.Status = Status{ID: j.ID, City: c.Name, Action: j.order.Action, Phase: Queued}
	j.due, j.hasZip, j.seen = true, false, map[installer.Sighting]bool{}
	if c.Page != "" && c.Downloaded < c.Size && c.State != installer.StateInstalled {
		j.Phase, j.Link, j.WatchDir = Waiting, c.Page, watchDir
	}
}

func (j *job) conclude(result installer.Result, err error, watchDir string) {
	fallback, needsBrowser := errors.AsType[*installer.BrowserError](err)
	j.due = false
	switch {
	case needsBrowser:
		j.Phase, j.Link, j.WatchDir, j.hasZip = Waiting, fallback.Link, watchDir, false
		if fallback.Cause != nil {
			j.Message, j.Cause = err.Error(), err.Error()
		}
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

// begin marks the job as Running, unless it is, or is over, or the queue has ended. The caller holds the
// mutex, and then must call the returned function without it. That does the work, and has end record the outcome.
func (q *Queue) begin(j *job) func(work Work, end func(installer.Result, error)) {
	if j.Phase != Queued && j.Phase != Waiting || q.ctx.Err() != nil {
		return nil
	}
	// Not the queue's context: a pose that has begun is left to finish.
	ctx, cancel := context.WithCancel(context.Background())
	ended := make(chan struct{})
	j.Phase, j.Stage, j.Done, j.Total, j.cancel, j.ended = Running, "", 0, 0, cancel, ended
	q.running.Add(1)
	return func(work Work, end func(installer.Result, error)) {
		defer q.running.Done()
		defer close(ended)
		defer cancel()
		defer context.AfterFunc(q.ctx, func() { q.update(j, j.interrupt) })()
		result, err := work(ctx, installer.GetOptions{
			Progress: func(stage string, done, total int64) { q.update(j, func() { j.progress(stage, done, total) }) },
			Note:     func(text string) { q.update(j, func() { j.Message = text }) },
		})
		q.update(j, func() {
			end(result, err)
			j.Posing = false
			q.revision++
		})
		q.wake()
	}
}

func (j *job) interrupt() {
	if !j.Posing {
		j.cancel()
	}
}

func (j *job) progress(stage string, done, total int64) {
	if done != j.Done {
		j.Message = ""
	}
	j.Stage, j.Done, j.Total, j.Posing = stage, done, total, stage == installer.StageInstalling
}
