package testforge

import (
	"bytes"
	"fmt"
	"io"
	"maps"
	"net/http"
	"net/http/httptest"
	"slices"
	"strings"
)

// A Fault answers a request in the forge's place. It may pass the request on to forge.
type Fault func(w http.ResponseWriter, r *http.Request, forge http.Handler)

// A Match chooses requests. It must not call the fake's methods.
type Match func(*http.Request) bool

// Always is the count of a fault that lasts until Heal.
const Always = -1

type injected struct {
	fault Fault
	match Match
	left  int
}

// Fail gives fault the next n requests that match. A nil match takes every request.
func (f *Fake) Fail(n int, match Match, fault Fault) {
	f.mu.Lock()
	defer f.mu.Unlock()
	f.faults = append(f.faults, &injected{fault, match, n})
}

// Down cuts every connection until Heal.
func (f *Fake) Down() { f.Fail(Always, nil, Cut) }

// Heal removes the faults that Fail and Down have added.
func (f *Fake) Heal() {
	f.mu.Lock()
	defer f.mu.Unlock()
	f.faults = nil
}

// IsCommit matches a request to commit files.
func IsCommit(r *http.Request) bool {
	return r.Method == http.MethodPost && strings.HasSuffix(r.URL.Path, "/contents")
}

// IsUpload matches the upload of a release's file.
func IsUpload(r *http.Request) bool {
	return r.Method == http.MethodPost && strings.HasSuffix(r.URL.Path, "/assets")
}

// IsDownload matches the download of a release's file.
func IsDownload(r *http.Request) bool { return strings.Contains(r.URL.Path, "/releases/download/") }

// IsRaw matches the reading of a committed file.
func IsRaw(r *http.Request) bool { return strings.Contains(r.URL.Path, "/raw/") }

// Status is a reverse proxy's error page, such as for 502 or 503.
func Status(code int) Fault {
	return func(w http.ResponseWriter, _ *http.Request, _ http.Handler) {
		writePage(w, code, http.StatusText(code))
	}
}

// TooManyRequests is a 429 that asks for a wait. If it outlasts a client's tries, that client
// leaves the host alone for as many real seconds.
func TooManyRequests(seconds int) Fault {
	return func(w http.ResponseWriter, _ *http.Request, _ http.Handler) {
		w.Header().Set("Retry-After", fmt.Sprint(seconds))
		writePage(w, http.StatusTooManyRequests, "Slow down")
	}
}

// BotWall is a challenge with status 200, as Anubis sends.
func BotWall(w http.ResponseWriter, _ *http.Request, _ http.Handler) {
	writePage(w, http.StatusOK, "Making sure you're not a bot!")
}

// Cut ends the connection before the forge gets the request.
func Cut(http.ResponseWriter, *http.Request, http.Handler) { panic(http.ErrAbortHandler) }

// CutAnswer lets the forge do its work, and ends the connection halfway through the answer.
func CutAnswer(w http.ResponseWriter, r *http.Request, forge http.Handler) {
	answer := httptest.NewRecorder()
	forge.ServeHTTP(answer, r)
	maps.Copy(w.Header(), answer.Header())
	w.WriteHeader(answer.Code)
	_, _ = w.Write(answer.Body.Next(answer.Body.Len() / 2))
	_ = http.NewResponseController(w).Flush()
	panic(http.ErrAbortHandler)
}

// AfterWork lets the forge do its work, and sends fault's answer instead of the forge's.
func AfterWork(fault Fault) Fault {
	return func(w http.ResponseWriter, r *http.Request, forge http.Handler) {
		forge.ServeHTTP(httptest.NewRecorder(), r)
		fault(w, r, forge)
	}
}

func writePage(w http.ResponseWriter, code int, title string) {
	w.Header().Set("Content-Type", "text/html; charset=utf-8")
	w.WriteHeader(code)
	fmt.Fprintf(w, "<!doctype html><html><head><title>%s</title></head><body></body></html>", title)
}

// serve is the reverse proxy: it counts, and applies the limit on size and the faults.
func (f *Fake) serve(w http.ResponseWriter, r *http.Request) {
	fault := f.admit(r)
	w = countingWriter{w, f}
	if fault == nil {
		f.forward(w, r)
	} else {
		fault(w, r, http.HandlerFunc(f.forward))
	}
}

// admit counts a request, and returns the fault that takes it, if any.
func (f *Fake) admit(r *http.Request) Fault {
	f.mu.Lock()
	defer f.mu.Unlock()
	f.counts.Requests++
	if f.settings.MaxBody > 0 && r.ContentLength > f.settings.MaxBody {
		return Status(http.StatusRequestEntityTooLarge)
	}
	i := slices.IndexFunc(f.faults, func(i *injected) bool { return i.left != 0 && (i.match == nil || i.match(r)) })
	if i < 0 {
		return nil
	}
	f.faults[i].left--
	return f.faults[i].fault
}

// forward reads the whole body first, so that a cut upload leaves nothing.
func (f *Fake) forward(w http.ResponseWriter, r *http.Request) {
	body, err := io.ReadAll(r.Body)
	if err != nil {
		panic(http.ErrAbortHandler)
	}
	f.mu.Lock()
	f.counts.BytesIn += int64(len(body))
	f.mu.Unlock()
	r.Body = io.NopCloser(bytes.NewReader(body))
	f.routes.ServeHTTP(w, r)
}

type countingWriter struct {
	http.ResponseWriter
	fake *Fake
}

func (w countingWriter) Unwrap() http.ResponseWriter { return w.ResponseWriter }

func (w countingWriter) Write(p []byte) (int, error) {
	w.fake.mu.Lock()
	w.fake.counts.BytesOut += int64(len(p))
	w.fake.mu.Unlock()
	return w.ResponseWriter.Write(p)
}
