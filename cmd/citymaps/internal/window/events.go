package window

import (
	"bytes"
	"encoding/json"
	"fmt"
	"net/http"
	"slices"
	"time"

	"github.com/lifeplay-revival/reprise/cmd/citymaps/internal/queue"
)

const pushEvery = 100 * time.Millisecond

// An event tells the page of the jobs' progress, and by its revision when to fetch the state again.
type event struct {
	Revision int            `json:"revision"`
	Job      *queue.Status  `json:"job"` // the last one of the start route
	Jobs     []queue.Status `json:"jobs"`
}

func (w *window) event() event {
	w.mu.Lock()
	defer w.mu.Unlock()
	if w.session == nil {
		return event{Revision: w.revision, Jobs: []queue.Status{}}
	}
	jobs, revision := w.session.queue.Statuses()
	e := event{Revision: w.revision + revision, Jobs: jobs}
	if i := slices.IndexFunc(jobs, func(j queue.Status) bool { return j.ID == w.session.jobOf(0) }); i >= 0 {
		// Those who follow this one job know of no turn to wait for.
		e.Job = new(jobs[i])
		if e.Job.Phase == queue.Queued {
			e.Job.Phase = queue.Running
		}
	}
	return e
}

// serveEvents lasts as long as its page is open, which is how the window knows when to end.
func (w *window) serveEvents(rw http.ResponseWriter, r *http.Request) {
	w.countPage(+1)
	defer w.countPage(-1)
	rw.Header().Set("Content-Type", "text/event-stream")
	ticker := time.NewTicker(pushEvery)
	defer ticker.Stop()
	var sent []byte
	for {
		if data, _ := json.Marshal(w.event()); !bytes.Equal(data, sent) {
			sent = data
			fmt.Fprintf(rw, "retry: 1000\ndata: %s\n\n", data)
			if http.NewResponseController(rw).Flush() != nil {
				return
			}
		}
		select {
		case <-r.Context().Done():
			return
		case <-ticker.C:
		}
	}
}
