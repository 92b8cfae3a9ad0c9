package window

import (
	"context"
	"embed"
	"encoding/json"
	"errors"
	"net/http"
	"path"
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

const maxRequestSize = 1 << 20 // enough to name every city of an index

func (w *window) routes() http.Handler {
	mux := http.NewServeMux()
	mux.HandleFunc("GET /{$}", func(rw http.ResponseWriter, r *http.Request) { servePage(rw, r, "index.html") })
	mux.HandleFunc("GET /{file}", func(rw http.ResponseWriter, r *http.Request) { servePage(rw, r, r.PathValue("file")) })
	mux.HandleFunc("GET /api/state", w.serveState)
	mux.HandleFunc("GET /api/events", w.serveEvents)
	mux.HandleFunc("GET /api/licences", get(w, (*session).licences))
	mux.HandleFunc("GET /api/terms", get(w, (*session).terms))
	mux.HandleFunc("GET /api/backup", get(w, (*session).newestBackup))
	mux.HandleFunc("GET /api/versions", get(w, (*session).versions))
	mux.HandleFunc("GET /api/selection", get(w, (*session).selection))
	mux.HandleFunc("GET /api/search", get(w, (*session).search))
	mux.HandleFunc("GET /api/suggestion", get(w, (*session).suggestion))
	mux.HandleFunc("GET /api/picture", w.servePicture)
	mux.HandleFunc("POST /api/setup", withRequest(w.setUp))
	mux.HandleFunc("POST /api/start", w.post((*session).start))
	mux.HandleFunc("POST /api/queue", w.post((*session).enqueue))
	mux.HandleFunc("POST /api/retry", w.post((*session).retry))
	mux.HandleFunc("POST /api/cancel", w.postWithoutLock((*session).cancel))
	mux.HandleFunc("POST /api/dismiss", w.postWithoutLock((*session).dismiss))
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

// post is for a request that begins work, which must not happen while the set-up changes.
func (w *window) post(do func(*session, request) error) http.HandlerFunc {
	return withRequest(func(_ context.Context, r request) error {
		w.listable()
		w.changing.Lock()
		defer w.changing.Unlock()
		if s := w.ready(); s != nil {
			defer s.store.Save()
			return do(s, r)
		}
		return errNotSetUp
	})
}

// postWithoutLock is for a request that ends work, and may have to wait for a pose.
func (w *window) postWithoutLock(do func(*session, request)) http.HandlerFunc {
	return withRequest(func(_ context.Context, r request) error {
		if s := w.current(); s != nil {
			do(s, r)
			s.store.Save()
		}
		return nil
	})
}

// get answers a question about the game with JSON.
func get[T any](w *window, answer func(*session, *http.Request) (T, error)) http.HandlerFunc {
	return func(rw http.ResponseWriter, r *http.Request) {
		s := w.listable()
		if s == nil {
			reply(rw, errNotSetUp)
		} else if v, err := answer(s, r); err != nil {
			reply(rw, err)
		} else {
			sendJSON(rw, v)
		}
	}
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
