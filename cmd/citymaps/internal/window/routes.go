package window

import (
	"bytes"
	"context"
	"embed"
	"encoding/json"
	"errors"
	"fmt"
	"net/http"
	"path"
	"time"

	"github.com/lifeplay-revival/reprise/installer"
)

//go:embed page
var page embed.FS

// Windows' registry, which package mime consults, can call a script text/plain.
var contentTypes = map[string]string{
	".html": "text/html; charset=utf-8",
	".css":  "text/css; charset=utf-8",
	".js":   "text/javascript; charset=utf-8",
	".svg":  "image/svg+xml",
}

const (
	maxRequestSize = 64 << 10
	pushEvery      = 100 * time.Millisecond
)

func (w *window) routes() http.Handler {
	mux := http.NewServeMux()
	mux.HandleFunc("GET /{$}", func(rw http.ResponseWriter, r *http.Request) { servePage(rw, r, "index.html") })
	mux.HandleFunc("GET /{file}", func(rw http.ResponseWriter, r *http.Request) { servePage(rw, r, r.PathValue("file")) })
	mux.HandleFunc("GET /api/state", w.serveState)
	mux.HandleFunc("GET /api/licences", w.serveLicences)
	mux.HandleFunc("GET /api/events", w.serveEvents)
	mux.HandleFunc("POST /api/setup", w.post(w.setUp))
	mux.HandleFunc("POST /api/start", w.post(w.start))
	mux.HandleFunc("POST /api/cancel", w.post(w.cancelJob))
	mux.HandleFunc("POST /api/dismiss", w.post(w.dismiss))
	mux.HandleFunc("POST /api/file", w.chooseFile)
	mux.HandleFunc("POST /api/folder", withRequest(w.showFolder))
	return mux
}

func servePage(rw http.ResponseWriter, r *http.Request, name string) {
	data, err := page.ReadFile("page/" + name)
	if err != nil {
		http.NotFound(rw, r)
		return
	}
	rw.Header().Set("Content-Type", contentTypes[path.Ext(name)])
	_, _ = rw.Write(data)
}

func withRequest(do func(context.Context, request) error) http.HandlerFunc {
	return func(rw http.ResponseWriter, r *http.Request) {
		var req request
		if err := json.NewDecoder(http.MaxBytesReader(rw, r.Body, maxRequestSize)).Decode(&req); err != nil {
			reply(rw, refusal{http.StatusBadRequest, err.Error()})
			return
		}
		reply(rw, do(r.Context(), req))
	}
}

func (w *window) post(do func(context.Context, request) error) http.HandlerFunc {
	return withRequest(func(ctx context.Context, r request) error {
		return w.change(ctx, func() error { return do(ctx, r) })
	})
}

// change makes one change at a time, and none once the window is ending.
func (w *window) change(ctx context.Context, do func() error) error {
	w.changing.Lock()
	defer w.changing.Unlock()
	if err := ctx.Err(); err != nil {
		return err
	}
	return do()
}

func reply(rw http.ResponseWriter, err error) {
	if refused, ok := errors.AsType[refusal](err); ok {
		http.Error(rw, refused.text, refused.code)
	} else if err != nil {
		http.Error(rw, err.Error(), http.StatusInternalServerError)
	} else {
		rw.WriteHeader(http.StatusNoContent)
	}
}

func sendJSON[T any](rw http.ResponseWriter, v T) {
	rw.Header().Set("Content-Type", "application/json")
	_ = json.NewEncoder(rw).Encode(v) // a page that has gone needs no answer
}

// A state is everything that the page shows, the job aside.
type state struct {
	Game        string             `json:"game"`
	Index       string             `json:"index"`
	GameVersion string             `json:"game_version"`
	Problem     string             `json:"problem,omitempty"` // why the page must ask where things are
	NoGame      bool               `json:"no_game,omitempty"`
	NoInstall   string             `json:"no_install,omitempty"`
	Recovered   bool               `json:"recovered,omitempty"`
	Cities      []city             `json:"cities"`
	SetAside    []installer.Folder `json:"set_aside"`
}

type city struct {
	installer.City
	RestartRequired bool `json:"restart_required,omitempty"`
}

func (w *window) serveState(rw http.ResponseWriter, _ *http.Request) {
	w.mu.Lock()
	in, err := w.in, w.openError
	s := state{Game: w.options.Game, Index: w.options.Index, GameVersion: w.options.GameVersion, Cities: []city{}}
	w.mu.Unlock()
	if in == nil {
		s.Problem, s.NoGame = err.Error(), errors.Is(err, installer.ErrNoGame)
		sendJSON(rw, s)
		return
	}
	s.Game, s.Index, s.Recovered, s.SetAside = in.GameDir, in.IndexPath, in.Recovered, in.SetAside()
	if err := in.CheckPackaged(); err != nil {
		s.NoInstall = err.Error()
	}
	cities := in.Cities()
	w.mu.Lock()
	for _, c := range cities {
		s.Cities = append(s.Cities, city{c, w.restart[c.Pack]})
	}
	w.mu.Unlock()
	sendJSON(rw, s)
}

func (w *window) serveLicences(rw http.ResponseWriter, r *http.Request) {
	in := w.installer()
	if in == nil {
		reply(rw, errNotSetUp)
		return
	}
	c, err := in.City(r.FormValue("city"))
	if err != nil {
		reply(rw, refusal{http.StatusNotFound, err.Error()})
		return
	}
	sendJSON(rw, append([]installer.LicenceText{}, in.Licences(r.Context(), c)...))
}

// An event tells the page of the job, and by its revision when to fetch the state again.
type event struct {
	Revision int     `json:"revision"`
	Job      *status `json:"job"`
}

func (w *window) event() event {
	w.mu.Lock()
	defer w.mu.Unlock()
	e := event{Revision: w.revision}
	if w.job != nil {
		e.Job = new(w.job.snapshot())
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
