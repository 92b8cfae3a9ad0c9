package web

import (
	"bytes"
	"context"
	"crypto/tls"
	"crypto/x509"
	"errors"
	"io"
	"log"
	"net/http"
	"net/http/httptest"
	"path/filepath"
	"slices"
	"strings"
	"sync"
	"sync/atomic"
	"testing"
	"time"

	"github.com/lifeplay-revival/reprise/internal/cli/hint"
	"github.com/lifeplay-revival/reprise/internal/safefile"
	"github.com/lifeplay-revival/reprise/internal/testutil/testkit"
)

var (
	thePack  = append([]byte("PK\x03\x04"), bytes.Repeat([]byte{1, 2, 3}, 100_000)...)
	wantPack = File{Size: int64(len(thePack)), SHA256: safefile.HashBytes(thePack)}
)

// A host gives its replies in order, and then repeats the last. It is also its client's clock.
type host struct {
	*httptest.Server
	client   *Client
	requests atomic.Int64
	now      time.Time
	slept    []int // seconds

	mu    sync.Mutex
	stall func() // ends the latest request as if it had been silent
}

func newHost(t *testing.T, replies ...http.HandlerFunc) *host {
	h := &host{now: time.Date(2026, 10, 2, 12, 0, 0, 0, time.UTC)}
	h.Server = httptest.NewUnstartedServer(http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) {
		replies[min(int(h.requests.Add(1)), len(replies))-1](w, r)
	}))
	h.Config.ErrorLog = log.New(io.Discard, "", 0)
	h.StartTLS()
	t.Cleanup(h.Close)
	h.client = New(Options{Transport: h.Client().Transport, Clock: h})
	return h
}

func (h *host) Now() time.Time { return h.now }

func (h *host) Sleep(ctx context.Context, d time.Duration) error {
	h.slept = append(h.slept, int(d.Seconds()))
	return ctx.Err()
}

func (h *host) AfterFunc(_ time.Duration, f func()) *time.Timer {
	h.mu.Lock()
	defer h.mu.Unlock()
	h.stall = f
	return time.NewTimer(time.Hour)
}

func reply(code int, body string, headers ...string) http.HandlerFunc {
	return func(w http.ResponseWriter, _ *http.Request) {
		for pair := range slices.Chunk(headers, 2) {
			w.Header().Set(pair[0], pair[1])
		}
		w.WriteHeader(code)
		_, _ = io.WriteString(w, body)
	}
}

func serve(data []byte) http.HandlerFunc {
	return func(w http.ResponseWriter, r *http.Request) {
		http.ServeContent(w, r, "", time.Time{}, bytes.NewReader(data))
	}
}

func TestTemporaryFailuresAreRetriedAsTheServerAsks(t *testing.T) {
	cut := reply(200, "te", "Content-Length", "4")
	h := newHost(t, reply(429, "", "Retry-After", "86400"), cut, reply(503, "", "Retry-After", "Fri, 02 Oct 2026 12:00:45 GMT"), reply(200, "text"))
	if data, err := h.client.GetMatching(t.Context(), h.URL, 4, nil); string(data) != "text" || !slices.Equal(h.slept, []int{60, 4, 45}) {
		t.Errorf("got %q, %v after %v", data, err, h.slept)
	}
}

func TestABusyHostIsWaitedForOnlyOnce(t *testing.T) {
	busy := reply(502, "")
	h := newHost(t, busy, busy, busy, busy, busy, reply(200, "up"), busy, reply(200, "up"))
	for i, want := range []struct {
		requests, waits int
		works           bool
	}{{4, 3, false}, {5, 3, false}, {6, 3, true}, {8, 4, true}} {
		_, err := h.client.GetMatching(t.Context(), h.URL, 10, nil)
		if IsTemporary(err) == want.works || int(h.requests.Load()) != want.requests || len(h.slept) != want.waits {
			t.Errorf("call %d: %v after %d requests and %v", i, err, h.requests.Load(), h.slept)
		}
	}
}

func TestASilentHostIsLeftAloneForAWhile(t *testing.T) {
	var h *host
	h = newHost(t, func(_ http.ResponseWriter, r *http.Request) {
		h.mu.Lock()
		h.stall()
		h.mu.Unlock()
		<-r.Context().Done()
	})
	for _, want := range []int64{4, 4, 5} {
		_, err := h.client.GetMatching(t.Context(), h.URL, 10, nil)
		if !errors.Is(err, errStalled) || !IsTemporary(err) || h.requests.Load() != want {
			t.Errorf("%v after %d requests, want %d", err, h.requests.Load(), want)
		}
		h.now = h.now.Add(unreachablePause / 2)
	}
}

func TestEachCauseHasItsAdvice(t *testing.T) {
	changed := slices.Clone(thePack)
	changed[len(changed)-1]++
	for _, c := range []struct {
		reply  http.HandlerFunc
		cause  error
		advice string
	}{
		{reply(404, ""), ErrNotFound, "address"},
		{reply(403, ""), ErrRefused, "signing in"},
		{reply(200, "\ufeff\n<!doctype html>", "Content-Type", "application/zip"), ErrPage, "browser"},
		{reply(200, "Access denied", "Content-Type", "text/html"), ErrPage, "browser"},
		{reply(200, "version https://git-lfs.github.com/spec/v1\noid sha256:0\n"), ErrLFSPointer, ".gitattributes"},
		{serve(changed), ErrWrongFile, "upload"},
		{serve(thePack[:1000]), ErrWrongFile, "upload"},
	} {
		h, dir := newHost(t, c.reply), t.TempDir()
		path := testkit.Write(t, filepath.Join(dir, "pack.zip"), thePack)
		_, getErr := h.client.GetMatching(t.Context(), h.URL, wantPack.Size, func(data []byte) bool { return bytes.Equal(data, thePack) })
		for _, err := range []error{
			getErr, h.client.Prove(t.Context(), h.URL, wantPack), h.client.ProveByEnds(t.Context(), h.URL, wantPack, path),
			h.client.Download(t.Context(), h.URL, wantPack, path),
		} {
			if !errors.Is(err, c.cause) || len(h.slept) > 0 {
				t.Fatalf("got %v after %v, want %v", err, h.slept, c.cause)
			}
			_, next := hint.Split(err)
			testkit.Has(t, next, c.advice)
		}
		if left := testkit.Tree(t, dir); len(left) != 1 || testkit.Read(t, path) != string(thePack) {
			t.Errorf("%v: a failed download changed the folder", c.cause)
		}
	}
}

func TestGetTakesNoPageAndNothingTooLarge(t *testing.T) {
	h := newHost(t, reply(200, "<html>a page that is over the limit"), reply(200, "12345"), reply(200, "{}", "Content-Type", "text/html"))
	for _, want := range []error{ErrPage, ErrTooLarge, nil} {
		if _, err := h.client.GetMatching(t.Context(), h.URL, 4, nil); !errors.Is(err, want) {
			t.Errorf("got %v, want %v", err, want)
		}
	}
}

func TestDownloadStartsAgainAfterACut(t *testing.T) {
	h := newHost(t, reply(200, string(thePack[:1000]), "Content-Length", "300004"), serve(thePack))
	path, want, done := filepath.Join(t.TempDir(), "pack.zip"), wantPack, int64(0)
	want.Progress = func(n int64) { done = n }
	testkit.OK(t, h.client.Download(t.Context(), h.URL, want, path))
	if testkit.Read(t, path) != string(thePack) || done != want.Size {
		t.Errorf("wrong content, or progress ended at %d", done)
	}
}

func TestProveByEndsReadsAllOnlyWhenItMust(t *testing.T) {
	path := testkit.Write(t, filepath.Join(t.TempDir(), "pack.zip"), thePack)
	for name, c := range map[string]struct {
		reply http.HandlerFunc
		path  string
		whole bool
	}{
		"ranges":    {serve(thePack), path, false},
		"no ranges": {reply(200, string(thePack)), path, true},
		"no copy":   {serve(thePack), path + "x", true},
	} {
		h, want, readWhole := newHost(t, c.reply), wantPack, false
		want.Progress = func(int64) { readWhole = true }
		if err := h.client.ProveByEnds(t.Context(), h.URL, want, c.path); err != nil || readWhole != c.whole {
			t.Errorf("%s: %v, read whole: %v", name, err, readWhole)
		}
	}
}

func TestRedirects(t *testing.T) {
	other := newHost(t, reply(200, "text"))
	plain := httptest.NewServer(reply(200, "text"))
	defer plain.Close()
	for name, c := range map[string]struct {
		to      string
		request Request
		want    error
	}{
		"to another host": {other.URL, Request{}, nil},
		"with a token":    {other.URL, Request{Header: http.Header{"Authorization": {"token t"}}}, ErrAddress},
		"of a POST":       {other.URL, Request{Method: http.MethodPost}, ErrAddress},
		"to plain http":   {plain.URL, Request{}, ErrAddress},
		"in a circle":     {"/", Request{}, ErrAddress},
	} {
		h := newHost(t, reply(302, "", "Location", c.to))
		c.request.URL = h.URL
		if _, err := h.client.read(t.Context(), c.request, 10, nil); !errors.Is(err, c.want) || IsTemporary(err) {
			t.Errorf("%s: got %v", name, err)
		}
	}
	if got := other.requests.Load(); got != 1 {
		t.Errorf("the other host got %d requests", got)
	}
}

func TestCertificatesAndTheClock(t *testing.T) {
	h := newHost(t, reply(200, "text"))
	trusted := x509.NewCertPool()
	trusted.AddCert(h.Certificate())
	for _, c := range []struct {
		now    time.Time
		roots  *x509.CertPool
		cause  error
		advice string
	}{
		{h.Certificate().NotBefore.AddDate(-1, 0, 0), trusted, ErrClock, "clock"},
		{h.Certificate().NotAfter.AddDate(1, 0, 0), trusted, ErrCertificate, "administrator"},
		{h.now, x509.NewCertPool(), ErrCertificate, "antivirus"},
	} {
		h.now = c.now
		client := New(Options{Clock: h, Transport: &http.Transport{TLSClientConfig: &tls.Config{RootCAs: c.roots, Time: h.Now}}})
		if _, err := client.GetMatching(t.Context(), h.URL, 10, nil); !errors.Is(err, c.cause) || IsTemporary(err) || !strings.Contains(err.Error(), c.advice) {
			t.Errorf("got %v, want %v", err, c.cause)
		}
	}
}

func TestCancellingIsNotAnOutage(t *testing.T) {
	ctx, cancel := context.WithCancel(t.Context())
	defer cancel()
	h := newHost(t, func(_ http.ResponseWriter, r *http.Request) {
		cancel()
		<-r.Context().Done()
	})
	if _, err := h.client.GetMatching(ctx, h.URL, 10, nil); !errors.Is(err, context.Canceled) || IsTemporary(err) || len(h.client.outages) > 0 {
		t.Errorf("got %v", err)
	}
}
