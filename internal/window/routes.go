package window

import (
	"context"
	"embed"
	"encoding/json"
	"errors"
	"net/http"
	"path"

	"github.com/lifeplay-revival/reprise/internal/cause"
	"github.com/lifeplay-revival/reprise/internal/window/status"
)

//go:embed page
var page embed.FS

// Package mime is not used, because it consults Windows' registry, which can call a script text/plain.
var contentTypes = map[string]string{
	".html": "text/html; charset=utf-8",
	".css":  "text/css; charset=utf-8",
	".js":   "text/javascript; charset=utf-8",
	".svg":  "image/svg+xml",
}

const maxRequestSize = 1 << 20 // enough to name every city of a list

func (w *window) routes() http.Handler {
	mux := http.NewServeMux()
	mux.HandleFunc("GET /{$}", func(rw http.ResponseWriter, r *http.Request) { servePage(rw, r, "index.html") })
	mux.HandleFunc("GET /{file}", func(rw http.ResponseWriter, r *http.Request) { servePage(rw, r, r.PathValue("file")) })
	mux.HandleFunc("GET /api/state", w.serveState)
	mux.HandleFunc("GET /api/events", w.serveEvents)
	mux.HandleFunc("GET /api/picture", w.servePicture)
	mux.HandleFunc("GET /api/terms", query(w, (*session).terms))
	mux.HandleFunc("GET /api/backups", query(w, (*session).backups))
	mux.HandleFunc("GET /api/selection", query(w, (*session).selection))
	mux.HandleFunc("GET /api/search", query(w, (*session).search))
	mux.HandleFunc("POST /api/setup", withBody(w.setUp))
	mux.HandleFunc("POST /api/version", withBody(w.setGameVersion))
	mux.HandleFunc("POST /api/folder", withBody(w.showFolder))
	mux.HandleFunc("POST /api/queue", w.beginsWork((*session).enqueue))
	mux.HandleFunc("POST /api/retry", w.beginsWork((*session).retry))
	mux.HandleFunc("POST /api/cancel", w.endsWork((*session).cancel))
	mux.HandleFunc("POST /api/dismiss", w.endsWork((*session).dismiss))
	mux.HandleFunc("POST /api/file", w.receiveFile)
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

// withBody decodes the request's JSON for do, and replies with do's error.
func withBody[Body status.Request | setupForm | versionForm](do func(context.Context, Body) error) http.HandlerFunc {
	return func(rw http.ResponseWriter, r *http.Request) {
		var body Body
		if err := json.NewDecoder(http.MaxBytesReader(rw, r.Body, maxRequestSize)).Decode(&body); err != nil {
			reply(rw, refusal{http.StatusBadRequest, err.Error()})
			return
		}
		reply(rw, do(r.Context(), body))
	}
}

// beginsWork serves a request that adds to the queue. It keeps the set-up from changing meanwhile.
func (w *window) beginsWork(do func(*session, status.Request) error) http.HandlerFunc {
	return withBody(func(_ context.Context, r status.Request) error {
		w.sessionWithList() // The live list may withdraw the city, so it is waited for.
		w.changing.Lock()
		defer w.changing.Unlock()
		s, err := w.usableSession()
		if err != nil {
			return errNotSetUp
		}
		defer s.queue.Save()
		return do(s, r)
	})
}

// endsWork serves a request that stops jobs. It takes no lock, because it may have to wait for a pose to finish.
func (w *window) endsWork(do func(*session, status.Request)) http.HandlerFunc {
	return withBody(func(_ context.Context, r status.Request) error {
		if s := w.current(); s != nil {
			do(s, r)
			s.queue.Save()
		}
		return nil
	})
}

// query answers a question about the game with JSON.
func query[Answer any](w *window, answer func(*session, *http.Request) (Answer, error)) http.HandlerFunc {
	return func(rw http.ResponseWriter, r *http.Request) {
		s := w.sessionWithList()
		if s == nil {
			reply(rw, errNotSetUp)
			return
		}
		v, err := answer(s, r)
		if err != nil {
			reply(rw, err)
			return
		}
		sendJSON(rw, http.StatusOK, v)
	}
}

// A refusal is an error in the player's words, with the HTTP status that the page gets.
type refusal struct {
	code int
	text string
}

func (r refusal) Error() string { return r.text }

// reply answers a request that returns no data. Every error is sent as a prompt, whose note the page shows.
func reply(rw http.ResponseWriter, err error) {
	refused, isRefusal := errors.AsType[refusal](err)
	p, isPrompt := errors.AsType[*prompt](err)
	switch {
	case err == nil:
		rw.WriteHeader(http.StatusNoContent)
	case isPrompt:
		sendJSON(rw, http.StatusUnprocessableEntity, p)
	case isRefusal:
		sendJSON(rw, refused.code, prompt{Note: status.Note{Tone: status.Bad, Text: refused.text}})
	default:
		note := status.Note{Tone: status.Bad, Text: status.Explain(cause.Of(err), ""), Detail: err.Error()}
		sendJSON(rw, http.StatusInternalServerError, prompt{Note: note})
	}
}

func sendJSON[T any](rw http.ResponseWriter, code int, v T) {
	rw.Header().Set("Content-Type", "application/json")
	rw.WriteHeader(code)
	_ = json.NewEncoder(rw).Encode(v) // a page that has gone needs no answer
}
