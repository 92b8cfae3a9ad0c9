package fetch

import (
	"bytes"
	"context"
	"fmt"
	"io"
	"log"
	"maps"
	"math/rand/v2"
	"net/http"
	"net/http/httptest"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"sync"
	"testing"
	"time"

	"github.com/lifeplay-revival/reprise/installer/internal/gamelog"
	"github.com/lifeplay-revival/reprise/internal/safefile"
)

const size, half = 1000, 500

var thePack, otherPack = noise(1), noise(2)

func noise(seed byte) []byte {
	data := make([]byte, size)
	_, _ = rand.NewChaCha8([32]byte{seed}).Read(data)
	copy(data, "PK\x03\x04")
	return data
}

func must(t *testing.T, err error) {
	t.Helper()
	if err != nil {
		t.Fatal(err)
	}
}

// A fakeClock never waits. Its timers fire only through fire.
type fakeClock struct {
	mu      sync.Mutex
	slept   []int // seconds
	onSleep func()
	timers  map[time.Duration]func() // the latest of each duration
}

func (*fakeClock) Now() time.Time { return time.Date(2026, 10, 2, 12, 0, 0, 0, time.UTC) }

func (c *fakeClock) Sleep(ctx context.Context, d time.Duration) error {
	c.slept = append(c.slept, int(d.Seconds()))
	if c.onSleep != nil {
		c.onSleep()
	}
	return ctx.Err()
}

func (c *fakeClock) AfterFunc(d time.Duration, f func()) *time.Timer {
	c.mu.Lock()
	defer c.mu.Unlock()
	c.timers[d] = f
	return time.NewTimer(time.Hour)
}

func (c *fakeClock) fire(d time.Duration) {
	c.mu.Lock()
	defer c.mu.Unlock()
	c.timers[d]()
}

// A bench is a store and a TLS server that gives its scripted replies in order.
type bench struct {
	transfer
	t      *testing.T
	clock  *fakeClock
	server *httptest.Server
	notes  []string

	mu       sync.Mutex
	script   []http.HandlerFunc
	requests []string // such as "/a 500-"
}

func newBench(t *testing.T, script ...http.HandlerFunc) *bench {
	b := &bench{t: t, clock: &fakeClock{timers: map[time.Duration]func(){}}, script: script}
	b.server = httptest.NewUnstartedServer(b)
	b.server.Config.ErrorLog = log.New(io.Discard, "", 0)
	b.server.StartTLS()
	t.Cleanup(b.server.Close)
	dir := t.TempDir()
	b.Store = newStore(filepath.Join(dir, "Downloads"), b.server.Client().Transport, gamelog.Log(filepath.Join(dir, "log")), b.clock)
	b.Request = Request{
		City: "Oslo", ID: "oslo", Zip: "oslo.zip", Size: size, SHA256: strings.ToUpper(safefile.HashBytes(thePack)),
		URLs:     []string{b.server.URL + "/a", b.server.URL + "/b"},
		Progress: func(string, int64) {},
		Note:     func(text string) { b.notes = append(b.notes, text) },
	}
	return b
}

func (b *bench) ServeHTTP(w http.ResponseWriter, r *http.Request) {
	b.mu.Lock()
	b.requests = append(b.requests, strings.TrimSpace(r.URL.Path+" "+strings.TrimPrefix(r.Header.Get("Range"), "bytes=")))
	reply := status(http.StatusGone)
	if len(b.script) > 0 {
		reply, b.script = b.script[0], b.script[1:]
	}
	b.mu.Unlock()
	reply(w, r)
}

func (b *bench) put(path string, data []byte) {
	must(b.t, os.MkdirAll(filepath.Dir(path), 0o777))
	must(b.t, os.WriteFile(path, data, 0o666))
}

func (b *bench) checkFile(path string, want []byte) {
	b.t.Helper()
	if got, err := os.ReadFile(path); !bytes.Equal(got, want) || want == nil && err == nil {
		b.t.Errorf("%s has %d bytes (%v), and not the %d expected", path, len(got), err, len(want))
	}
}

func (b *bench) checkRejected(want ...[]byte) {
	b.t.Helper()
	var got [][]byte
	entries, _ := os.ReadDir(b.RejectDir())
	for _, e := range entries {
		data, err := os.ReadFile(filepath.Join(b.RejectDir(), e.Name()))
		must(b.t, err)
		got = append(got, data)
		if !strings.HasPrefix(e.Name(), "20261002-120000-") {
			b.t.Errorf("%s has no time stamp", e.Name())
		}
	}
	slices.SortFunc(got, bytes.Compare)
	if !slices.EqualFunc(got, slices.SortedFunc(slices.Values(want), bytes.Compare), bytes.Equal) {
		b.t.Errorf("_rejet holds %v, and not the %d files expected", entries, len(want))
	}
}

// honest serves data as a good server does.
func honest(data []byte) http.HandlerFunc {
	return func(w http.ResponseWriter, r *http.Request) {
		http.ServeContent(w, r, "", time.Time{}, bytes.NewReader(data))
	}
}

func status(code int, headers ...string) http.HandlerFunc { return raw(code, nil, headers...) }

// raw sends body whatever was asked, with no length but the one in headers.
func raw(code int, body []byte, headers ...string) http.HandlerFunc {
	return func(w http.ResponseWriter, _ *http.Request) {
		for pair := range slices.Chunk(headers, 2) {
			w.Header().Set(pair[0], pair[1])
		}
		w.WriteHeader(code)
		w.(http.Flusher).Flush()
		_, _ = w.Write(body)
		w.(http.Flusher).Flush()
	}
}

func cut(data []byte) http.HandlerFunc {
	return raw(http.StatusOK, data[:half], "Content-Length", fmt.Sprint(size))
}

// drops answers as a good server does, over a line that fails after n bytes.
func drops(n int) http.HandlerFunc {
	return func(w http.ResponseWriter, r *http.Request) {
		whole := httptest.NewRecorder()
		honest(thePack)(whole, r)
		maps.Copy(w.Header(), whole.Header())
		raw(whole.Code, whole.Body.Next(n))(w, r)
	}
}

// hang sends the first half and then nothing.
func hang(w http.ResponseWriter, r *http.Request) {
	cut(thePack)(w, r)
	<-r.Context().Done()
}
