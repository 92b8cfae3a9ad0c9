package fetch

import (
	"bytes"
	"context"
	"errors"
	"maps"
	"net/http"
	"net/http/httptest"
	"os"
	"slices"
	"strings"
	"testing"
	"time"

	"github.com/lifeplay-revival/reprise/internal/safefile"
	"github.com/lifeplay-revival/reprise/internal/web"
)

type replies = []http.HandlerFunc

func TestDownload(t *testing.T) {
	good, busy := honest(thePack), status(http.StatusServiceUnavailable)
	page := append([]byte("<!DOCTYPE html><title>Log in</title>"), bytes.Repeat([]byte(" "), size)...)[:size]
	tooLong := slices.Concat(thePack, thePack)
	for name, tc := range map[string]struct {
		part, final []byte // before
		script      replies
		requests    string
		slept       []int
		rejected    [][]byte
		note        string
	}{
		"at once":                       {script: replies{good}, requests: "/a"},
		"already there":                 {final: thePack},
		"another file of that name":     {final: otherPack, script: replies{good}, requests: "/a", rejected: [][]byte{otherPack}},
		"resumed":                       {part: thePack[:half], script: replies{good}, requests: "/a 500-"},
		"a full part":                   {part: thePack},
		"a full part of something else": {part: otherPack, script: replies{good}, requests: "/a", rejected: [][]byte{otherPack}},
		"an oversized part":             {part: tooLong, script: replies{good}, requests: "/a", rejected: [][]byte{tooLong}},
		"a cut connection":              {script: replies{cut(thePack), good}, requests: "/a, /a 500-", slept: []int{2}, note: "ended after 500 of 1000"},
		"a short reply of no length":    {script: replies{raw(200, thePack[:half]), good}, requests: "/a, /a 500-", slept: []int{2}},
		"a server that ignores Range":   {part: thePack[:half], script: replies{raw(200, thePack)}, requests: "/a 500-", rejected: [][]byte{thePack[:half]}},
		"a zip that is called HTML":     {script: replies{raw(200, thePack, "Content-Type", "text/html")}, requests: "/a"},
		"a redirect":                    {part: thePack[:half], script: replies{status(302, "Location", "/c"), good}, requests: "/a 500-, /c 500-"},
		"a line that drops every fifth": {
			script:   replies{drops(200), drops(200), drops(200), drops(200), drops(200)},
			requests: "/a, /a 200-, /a 400-, /a 600-, /a 800-", slept: []int{2, 2, 2, 2},
		},
		"new bytes start the count again": {
			script: replies{busy, busy, drops(100), busy, busy, good}, requests: "/a, /a, /a, /a 100-, /a 100-, /a 100-", slept: []int{2, 4, 2, 2, 4},
		},
		"the same bytes again are not new": {
			script:   replies{cut(thePack), cut(thePack), cut(thePack), cut(thePack), good},
			requests: "/a, /a 500-, /a 500-, /a 500-, /b 500-", slept: []int{2, 2, 4, 8}, rejected: [][]byte{thePack[:half], thePack[:half], thePack[:half]},
		},
		"a 200 that resumes": {
			part: thePack[:half], script: replies{raw(200, thePack[half:], "Content-Range", "bytes 500-999/1000", "Content-Length", "500")}, requests: "/a 500-",
		},
		"a 200 that resumes, of no length": {
			part: thePack[:half], script: replies{raw(200, thePack[half:], "Content-Range", "bytes 500-999/1000")}, requests: "/a 500-",
		},
		"a 200 that only claims to resume": {
			part: thePack[:half], script: replies{raw(200, thePack, "Content-Range", "bytes 500-999/1000", "Content-Length", "1000")},
			requests: "/a 500-", rejected: [][]byte{thePack[:half]},
		},
		"a 200 that resumes without saying so": {
			part: thePack[:half], script: replies{raw(200, thePack[half:], "Content-Length", "500"), good},
			requests: "/a 500-, /a", slept: []int{2}, rejected: [][]byte{thePack[:half]},
		},
		"a 206 from elsewhere": {
			part: thePack[:half], script: replies{raw(206, thePack[400:], "Content-Range", "bytes 400-999/1000"), good},
			requests: "/a 500-, /a", slept: []int{2}, rejected: [][]byte{thePack[:half]}, note: "did not resume at byte 500",
		},
		"a 206 of another file": {
			part: thePack[:half], script: replies{honest(tooLong), good}, requests: "/a 500-, /a 500-", slept: []int{2}, note: "has 2000 bytes",
		},
		"a 416 from a server with a shorter file": {
			part: thePack[:half], script: replies{honest(thePack[:100]), honest(thePack[:100]), honest(thePack[:100]), good},
			requests: "/a 500-, /a, /a 500-, /b 500-", slept: []int{2, 4, 8},
		},
		"a 416 from a server that can't resume": {
			part: thePack[:half], script: replies{status(416), good}, requests: "/a 500-, /a", slept: []int{2}, rejected: [][]byte{thePack[:half]},
		},
		"pages and other lengths spare the part": {
			part:     thePack[:half],
			script:   replies{raw(200, page, "Content-Length", "1000"), raw(200, tooLong, "Content-Length", "2000"), raw(200, []byte(`{"error": 1}`)), raw(200, nil), good},
			requests: "/a 500-, /a 500-, /a 500-, /b 500-, /b 500-", slept: []int{2, 4, 8, 2}, note: "a web page instead of the pack",
		},
		"gzip that was not asked for": {
			part: thePack[:half], script: replies{raw(200, otherPack, "Content-Encoding", "gzip"), good}, requests: "/a 500-, /a 500-", slept: []int{2},
		},
		"more than the size is never taken": {
			script: replies{raw(200, tooLong), good}, requests: "/a, /a", slept: []int{2}, rejected: [][]byte{thePack}, note: "longer than",
		},
		"three tries, then the next address": {
			script: replies{busy, status(404), status(204), good}, requests: "/a, /a, /a, /b", slept: []int{2, 4, 8}, note: "404 Not Found; trying again in 4 s",
		},
		"Retry-After, up to a cap": {
			script: replies{
				status(429, "Retry-After", "17"), status(503, "Retry-After", "86400"), busy,
				status(503, "Retry-After", "Fri, 02 Oct 2026 12:00:45 GMT"), status(503, "Retry-After", "1"), good,
			},
			requests: "/a, /a, /a, /b, /b, /b", slept: []int{17, 60, 8, 45, 4},
		},
		"a mismatch": {script: replies{honest(otherPack), good}, requests: "/a, /b", rejected: [][]byte{otherPack}, note: "SHA-256 mismatch"},
		"a mismatch after resuming": {
			part: otherPack[:half], script: replies{good, good}, requests: "/a 500-, /a", rejected: [][]byte{slices.Concat(otherPack[:half], thePack[half:])},
		},
		"a mismatch after resuming, and again from zero": {
			part: otherPack[:half], script: replies{honest(otherPack), cut(otherPack), honest(otherPack), good},
			requests: "/a 500-, /a, /a 500-, /b", slept: []int{2}, rejected: [][]byte{otherPack, otherPack},
		},
	} {
		t.Run(name, func(t *testing.T) {
			b := newBench(t, tc.script...)
			if tc.part != nil {
				b.put(b.part(), tc.part)
			}
			if tc.final != nil {
				b.put(b.final(), tc.final)
			}
			path, err := b.Download(t.Context(), b.Request)
			must(t, err)
			b.checkFile(path, thePack)
			b.checkFile(b.part(), nil)
			b.checkRejected(tc.rejected...)
			if got := strings.Join(b.requests, ", "); got != tc.requests || !slices.Equal(b.clock.slept, tc.slept) {
				t.Errorf("asked %q and slept %v, want %q and %v", got, b.clock.slept, tc.requests, tc.slept)
			}
			if !strings.Contains(strings.Join(b.notes, "\n"), tc.note) {
				t.Errorf("noted %q, want %q", b.notes, tc.note)
			}
		})
	}
}

func TestEveryAddressFails(t *testing.T) {
	b := newBench(t, honest(otherPack), cut(thePack))
	_, err := b.Download(t.Context(), b.Request)
	if !errors.As(err, new(ExhaustedError)) || !errors.Is(err, errMismatch) || !strings.Contains(err.Error(), "410 Gone") {
		t.Errorf("got %v", err)
	}
	if !slices.Equal(b.clock.slept, []int{2, 2, 4}) {
		t.Errorf("slept %v: nothing follows the last try", b.clock.slept)
	}
	b.checkFile(b.part(), thePack[:half])
	b.checkFile(b.final(), nil)
}

func TestAFileOfAnotherLengthIsToldApart(t *testing.T) {
	for _, other := range [][]byte{thePack[:100], thePack[:900], slices.Concat(thePack, thePack)} {
		b := newBench(t, honest(other), honest(other), honest(other))
		b.URLs = b.URLs[:1]
		b.put(b.part(), thePack[:half])
		if _, err := b.Download(t.Context(), b.Request); !errors.As(err, new(lengthError)) || b.Held(b.Request) != half {
			t.Errorf("%d bytes: %v", len(other), err)
		}
	}
}

func TestLog(t *testing.T) {
	b := newBench(t, cut(otherPack), honest(otherPack), honest(thePack))
	b.City = "Os\nlo"
	_, err := b.Download(t.Context(), b.Request)
	must(t, err)
	got, err := os.ReadFile(string(b.log))
	must(t, err)
	want := strings.NewReplacer("URL", b.URLs[0], "GOOD", safefile.HashBytes(thePack), "BAD", safefile.HashBytes(otherPack)).Replace(
		`[LPCity] DOWNLOAD Os lo : URL statut 200 octets 500/1000 (reprise a 0)
[LPCity] DOWNLOAD Os lo : echec the connection ended after 500 of 1000 bytes
[LPCity] DOWNLOAD Os lo : URL statut 206 octets 1000/1000 (reprise a 500)
[LPCity] SHA256 Os lo : BAD ECART
[LPCity] DOWNLOAD Os lo : echec SHA-256 mismatch
[LPCity] DOWNLOAD Os lo : URL statut 200 octets 1000/1000 (reprise a 0)
[LPCity] SHA256 Os lo : GOOD conforme
`)
	if string(got) != want {
		t.Errorf("got\n%s\nwant\n%s", got, want)
	}
}

func TestRequestsSayNothingOfThePlayer(t *testing.T) {
	b := newBench(t, func(w http.ResponseWriter, r *http.Request) {
		want := http.Header{"User-Agent": {"LifePlay-CityMaps/1.0"}, "Accept-Encoding": {"identity"}}
		if !maps.EqualFunc(r.Header, want, slices.Equal) {
			t.Errorf("sent %v", r.Header)
		}
		honest(thePack)(w, r)
	})
	_, err := b.Download(t.Context(), b.Request)
	must(t, err)
}

func TestSilenceEndsATry(t *testing.T) {
	var b *bench
	beforeHeaders := func(_ http.ResponseWriter, r *http.Request) {
		b.clock.fire(30 * time.Second)
		<-r.Context().Done()
	}
	b = newBench(t, beforeHeaders, hang, honest(thePack))
	b.Progress = func(_ string, done int64) {
		if done == half && len(b.clock.slept) == 1 {
			b.clock.fire(30 * time.Second)
		}
	}
	path, err := b.Download(t.Context(), b.Request)
	must(t, err)
	b.checkFile(path, thePack)
	if strings.Count(strings.Join(b.notes, ""), "nothing came for 30 s") != 2 || b.requests[2] != "/a 500-" {
		t.Errorf("noted %q, and asked %q", b.notes, b.requests)
	}
}

func TestCancellingKeepsThePartAndOneRunHoldsIt(t *testing.T) {
	b := newBench(t, hang)
	ctx, cancel := context.WithCancel(t.Context())
	defer cancel()
	b.Progress = func(_ string, done int64) {
		if done < half {
			return
		}
		if _, err := b.Download(ctx, b.Request); err == nil || !strings.Contains(err.Error(), "another citymaps is fetching Oslo") {
			t.Errorf("a second run: %v", err)
		}
		cancel()
	}
	if _, err := b.Download(ctx, b.Request); !errors.Is(err, context.Canceled) {
		t.Errorf("got %v", err)
	}
	b.checkFile(b.part(), thePack[:half])
}

func TestOnlyTrustedHTTPS(t *testing.T) {
	plain := httptest.NewServer(http.HandlerFunc(func(http.ResponseWriter, *http.Request) { t.Error("a request without TLS") }))
	defer plain.Close()
	b := newBench(t, status(302, "Location", plain.URL))
	b.URLs[1] = plain.URL
	if _, err := b.Download(t.Context(), b.Request); err == nil || !strings.Contains(b.notes[0], "redirect refused") {
		t.Errorf("%v, after %q", err, b.notes)
	}

	b = newBench(t, honest(thePack))
	b.client = web.New(web.Options{})
	if _, err := b.Download(t.Context(), b.Request); err == nil || len(b.requests) > 0 {
		t.Errorf("a certificate that the system doesn't know: %v", err)
	}
}

func TestADownloadTooLargeForTheDisk(t *testing.T) {
	b := newBench(t)
	b.Size = 1 << 60
	if _, err := b.Download(t.Context(), b.Request); err == nil || !strings.HasPrefix(err.Error(), "disk full") || len(b.requests) > 0 {
		t.Errorf("got %v", err)
	}
}
