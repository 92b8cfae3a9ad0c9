package window

import (
	"context"
	"errors"
	"fmt"
	"net/http"
	"path/filepath"
	"slices"
	"strings"

	"github.com/lifeplay-revival/reprise/installer"
)

// A request is what the page posts. Each route reads its own fields.
type request struct {
	City        string `json:"city"`
	Action      string `json:"action"`
	Accepted    bool   `json:"accepted"`
	Job         int    `json:"job"`
	Folder      string `json:"folder"`
	Game        string `json:"game"`
	Index       string `json:"index"`
	GameVersion string `json:"game_version"`
}

// A refusal is an error with the status that the page gets.
type refusal struct {
	code int
	text string
}

func (r refusal) Error() string { return r.text }

var errNotSetUp = refusal{http.StatusConflict, "Say where the game is first."}

func (w *window) setUp(ctx context.Context, r request) error {
	w.mu.Lock()
	opts, ready := w.options, w.in != nil
	w.mu.Unlock()
	if ready {
		return refusal{http.StatusConflict, "The game has been found already."}
	}
	// Explorer's "Copy as path" adds quotes.
	const around = "\" \t"
	opts.Game, opts.Index, opts.GameVersion = strings.Trim(r.Game, around), strings.Trim(r.Index, around), strings.Trim(r.GameVersion, around)
	w.open(ctx, opts)
	return nil
}

func (w *window) start(_ context.Context, r request) error {
	in := w.installer()
	if in == nil {
		return errNotSetUp
	}
	c, err := in.City(r.City)
	if err != nil {
		return refusal{http.StatusNotFound, err.Error()}
	}
	act, err := w.actionFor(in, c, r)
	if err != nil {
		return err
	}
	if j := w.currentJob(); j != nil && !j.isOver() {
		return refusal{http.StatusConflict, "One thing at a time: " + j.snapshot().City + " is not finished."}
	}
	w.jobs++
	w.launch(act, status{ID: w.jobs, City: c.Name, Action: r.Action}, nil)
	return nil
}

func (w *window) actionFor(in *installer.Installer, c installer.City, r request) (action, error) {
	if (r.Action == "download" || r.Action == "install") && !r.Accepted {
		return nil, refusal{http.StatusForbidden, "Accept the licence of this map first."}
	}
	local := func(do func(context.Context, installer.City) (installer.Result, error)) action {
		return func(ctx context.Context, _ installer.GetOptions) (installer.Result, error) { return do(ctx, c) }
	}
	switch r.Action {
	case "download":
		return func(ctx context.Context, opts installer.GetOptions) (installer.Result, error) {
			return in.Download(ctx, c, opts)
		}, nil
	case "install":
		return func(ctx context.Context, opts installer.GetOptions) (installer.Result, error) {
			result, err := in.Install(ctx, c, opts)
			w.mu.Lock()
			defer w.mu.Unlock()
			w.restart[c.Pack] = w.restart[c.Pack] || result.Changed
			return result, err
		}, nil
	case "verify":
		return local(in.Verify), nil
	case "uninstall":
		return local(in.Uninstall), nil
	case "rollback":
		return local(in.Rollback), nil
	}
	return nil, refusal{http.StatusBadRequest, fmt.Sprintf("There is no action %q.", r.Action)}
}

func (w *window) launch(act action, s status, file *chosenFile) {
	// Not the server's context: only job.stop may end a job.
	ctx, cancel := context.WithCancel(context.Background())
	s.Phase, s.Message = running, ""
	j := &job{act: act, watchDir: w.watchDir, cancel: cancel, ended: make(chan struct{}), status: s}
	w.setJob(j)
	go func() {
		defer close(j.ended)
		defer cancel()
		result, err := j.run(ctx, file)
		w.mu.Lock()
		defer w.mu.Unlock()
		w.revision++
		j.update(func(s *status) { s.conclude(result, err) })
	}()
}

func (s *status) conclude(result installer.Result, err error) {
	switch {
	case errors.Is(err, context.Canceled) && s.Total == 0:
		s.Phase, s.Message = cancelled, "Cancelled."
	case errors.Is(err, context.Canceled):
		s.Phase, s.Message = cancelled, "Cancelled. What has been downloaded is kept, and the next try goes on from there."
	case err != nil:
		s.Phase, s.Message = failed, err.Error()
	default:
		s.Phase, s.Message, s.Backup = done, result.Message, result.Backup
		if s.Action == "download" {
			s.Folder = filepath.Dir(result.Zip)
		}
	}
}

func (w *window) setJob(j *job) {
	w.mu.Lock()
	defer w.mu.Unlock()
	w.job = j
}

func (w *window) cancelJob(context.Context, request) error {
	if j := w.currentJob(); j != nil {
		j.stop()
	}
	return nil
}

// dismiss follows the dialog's closing, which also ends the watch on the Downloads folder.
func (w *window) dismiss(_ context.Context, r request) error {
	if j := w.currentJob(); j != nil && j.snapshot().ID == r.Job {
		j.stop()
		w.setJob(nil)
	}
	return nil
}

// chooseFile goes on with the waiting job, whose licence has been accepted, from the request's body.
func (w *window) chooseFile(rw http.ResponseWriter, r *http.Request) {
	file := &chosenFile{Reader: r.Body, read: make(chan struct{})}
	err := w.change(r.Context(), func() error {
		j := w.currentJob()
		if j == nil || j.snapshot().Phase != waiting {
			return refusal{http.StatusConflict, "No map is waiting for a file."}
		}
		s := j.snapshot()
		// The page must not see the old job end.
		w.setJob(&job{status: s, cancel: j.cancel, ended: j.ended})
		j.stop()
		w.launch(j.act, s, file)
		return nil
	})
	if err == nil {
		<-file.read
	}
	reply(rw, err)
}

// showFolder opens only a folder that the page has been told of.
func (w *window) showFolder(_ context.Context, r request) error {
	in, j := w.installer(), w.currentJob()
	if in == nil {
		return errNotSetUp
	}
	offered := slices.ContainsFunc(in.SetAside(), func(f installer.Folder) bool { return f.Path == r.Folder })
	if !offered && (j == nil || r.Folder == "" || j.snapshot().Folder != r.Folder) {
		return refusal{http.StatusForbidden, "That folder is not one of City maps'."}
	}
	return w.openFolder(r.Folder)
}
