package window

import (
	"bytes"
	"encoding/json"
	"fmt"
	"net/http"
	"time"

	"github.com/lifeplay-revival/reprise/internal/window/queue"
)

const pushEvery = 100 * time.Millisecond

// An event tells the page of the running jobs' progress. When its revision changes, the page fetches the state again.
type event struct {
	Revision int                 `json:"revision"`
	Progress map[string]progress `json:"progress"` // by city
}

type progress struct {
	Done  int64 `json:"done"`
	Total int64 `json:"total"`
}

func (w *window) event() event {
	w.mu.Lock()
	defer w.mu.Unlock()
	e := event{Revision: w.revision, Progress: map[string]progress{}}
	if w.session == nil {
		return e
	}
	jobs, revision := w.session.queue.Statuses()
	e.Revision += revision
	for _, j := range jobs {
		if j.Phase == queue.Running {
			e.Progress[j.City] = progress{j.Done, j.Total}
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
