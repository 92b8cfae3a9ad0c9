package window

import (
	"context"
	"errors"
	"io"
	"sync"

	"github.com/lifeplay-revival/reprise/installer"
)

// A phase is where a job stands.
type phase string

const (
	running   phase = "running"
	waiting   phase = "waiting" // for the zip to come through the browser
	done      phase = "done"
	failed    phase = "failed"
	cancelled phase = "cancelled"
)

// A status is a job as the page sees it.
type status struct {
	ID       int    `json:"id"` // tells a job from an earlier one that ended the same way
	City     string `json:"city"`
	Action   string `json:"action"`
	Phase    phase  `json:"phase"`
	Stage    string `json:"stage,omitempty"`
	Done     int64  `json:"done"`
	Total    int64  `json:"total"`
	Posing   bool   `json:"posing,omitempty"`
	Message  string `json:"message,omitempty"` // the latest setback, or how it ended
	Folder   string `json:"folder,omitempty"`  // what "Open folder" opens
	Backup   string `json:"backup,omitempty"`
	Link     string `json:"link,omitempty"`
	WatchDir string `json:"watch_dir,omitempty"`
}

type action func(context.Context, installer.GetOptions) (installer.Result, error)

// A job is the one thing that the window does at a time. It outlives the page that started it.
type job struct {
	act      action
	watchDir string
	cancel   context.CancelFunc
	ended    chan struct{}

	mu     sync.Mutex
	status status
}

func (j *job) snapshot() status {
	j.mu.Lock()
	defer j.mu.Unlock()
	return j.status
}

func (j *job) update(change func(*status)) {
	j.mu.Lock()
	defer j.mu.Unlock()
	change(&j.status)
}

func (j *job) isOver() bool {
	p := j.snapshot().Phase
	return p != running && p != waiting
}

// stop cancels the job, unless its pose has begun, and waits for its end.
func (j *job) stop() {
	j.update(func(s *status) {
		if !s.Posing {
			j.cancel()
		}
	})
	<-j.ended
}

// A chosenFile is a zip that the page is sending. Its request lasts until read is closed.
type chosenFile struct {
	io.Reader
	read chan struct{}
}

// run takes the zip from file if there is one, else from the addresses, and failing that from the browser.
func (j *job) run(ctx context.Context, file *chosenFile) (installer.Result, error) {
	opts := installer.GetOptions{Progress: j.progress, Note: j.note}
	if file != nil {
		opts.File = file
	}
	result, err := j.act(ctx, opts)
	if file != nil {
		close(file.read)
	}
	fallback, exhausted := errors.AsType[*installer.BrowserError](err)
	switch {
	case exhausted:
		j.update(func(s *status) {
			s.Phase, s.Link, s.WatchDir, s.Message = waiting, fallback.Link, j.watchDir, ""
			if fallback.Cause != nil {
				s.Message = fallback.Cause.Error()
			}
		})
	case file != nil && errors.Is(err, installer.ErrMismatch):
		j.note(err.Error())
	default:
		return result, err
	}
	opts.File, opts.WatchDir = nil, j.watchDir
	return j.act(ctx, opts)
}

func (j *job) progress(stage string, done, total int64) {
	j.update(func(s *status) {
		if done != s.Done || s.Phase == waiting {
			s.Message = ""
		}
		s.Phase, s.Stage, s.Done, s.Total, s.Posing = running, stage, done, total, stage == installer.StageInstalling
	})
}

func (j *job) note(text string) {
	j.update(func(s *status) {
		if s.Message = text; s.Link != "" {
			s.Phase = waiting
		}
	})
}
