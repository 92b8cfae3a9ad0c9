package window

import (
	"context"
	"fmt"
	"io"
	"io/fs"
	"net/http"
	"os"
	"path"
	"regexp"
	"slices"
	"strings"
	"testing"
	"time"

	"github.com/lifeplay-revival/reprise/fixtures"
	"github.com/lifeplay-revival/reprise/installer"
	"github.com/lifeplay-revival/reprise/internal/safefile"
	"github.com/lifeplay-revival/reprise/internal/testutil/testhost"
	"github.com/lifeplay-revival/reprise/internal/testutil/testkit"
	"github.com/lifeplay-revival/reprise/internal/window/queue"
)

// A launched window serves a host's game.
type launched struct {
	*window
	t       *testing.T
	address string
	folders chan string // that "Open folder" has opened
	ended   chan struct{}
}

func launch(t *testing.T, host *testhost.Host, opts installer.Options, linger time.Duration) *launched {
	l := &launched{t: t, folders: make(chan string, 8), ended: make(chan struct{})}
	l.window = &window{linger: linger, watchEvery: 20 * time.Millisecond, watchDir: host.Path("Downloads"), openFolder: func(dir string) error {
		l.folders <- dir
		return nil
	}}
	ready := make(chan string)
	go func() {
		defer close(l.ended)
		if err := l.serve(t.Context(), Options{Installer: opts, SetupFile: host.Path("config", "citymaps.json"), Ready: func(address string) { ready <- address }}); err != nil {
			t.Error(err)
		}
	}()
	l.address = <-ready
	t.Cleanup(func() { <-l.ended })
	return l
}

func (l *launched) send(ctx context.Context, method, url, body string, change func(*http.Request)) *http.Response {
	l.t.Helper()
	req, err := http.NewRequestWithContext(ctx, method, url, strings.NewReader(body))
	if err != nil {
		l.t.Fatal(err)
	}
	req.Header.Set("Origin", "http://"+req.Host)
	if change != nil {
		change(req)
	}
	resp, err := http.DefaultClient.Do(req)
	if err != nil {
		l.t.Fatal(err)
	}
	return resp
}

func (l *launched) expect(want int, method, url, body string, change func(*http.Request)) {
	l.t.Helper()
	resp := l.send(l.t.Context(), method, url, body, change)
	defer resp.Body.Close()
	if text, _ := io.ReadAll(resp.Body); resp.StatusCode != want || !strings.HasPrefix(resp.Header.Get("Content-Security-Policy"), "default-src 'none'") {
		l.t.Errorf("%s %s %s: got %d, want %d: %.200s", method, url, body, resp.StatusCode, want, text)
	}
}

func (l *launched) expectPost(want int, route, body string) {
	l.t.Helper()
	l.expect(want, http.MethodPost, l.address+"api/"+route, body, nil)
}

func (l *launched) jobs() []queue.Status {
	all, _ := l.current().queue.Statuses()
	return all
}

func (l *launched) waitFor(what string, reached func(queue.Status) bool) {
	l.t.Helper()
	for deadline := time.Now().Add(time.Minute); ; time.Sleep(5 * time.Millisecond) {
		if slices.ContainsFunc(l.jobs(), reached) {
			return
		} else if time.Now().After(deadline) {
			l.t.Fatalf("still waiting for %s", what)
		}
	}
}

// serveHalf makes the host send the first half of a pack, and then nothing.
func serveHalf(host *testhost.Host) {
	host.Serve(func(w http.ResponseWriter, r *http.Request) {
		data, _ := os.ReadFile(host.Path(r.URL.Path))
		w.Header().Set("Content-Length", fmt.Sprint(len(data)))
		_, _ = w.Write(data[:len(data)/2])
		w.(http.Flusher).Flush()
		<-r.Context().Done()
	})
}

const installOslo = `{"cities": ["Oslo"], "action": "install", "accepted": true}`

func TestOnlyItsOwnPageCanDriveIt(t *testing.T) {
	host := testhost.New(t, t.TempDir())
	host.Add(fixtures.PackOptions{City: "Oslo"})
	l, other := launch(t, host, host.Options(), time.Hour), launch(t, host, host.Options(), time.Hour)
	token, start := path.Base(l.address), l.address+"api/queue"
	origin := func(o string) func(*http.Request) { return func(r *http.Request) { r.Header.Set("Origin", o) } }

	l.expect(http.StatusOK, http.MethodGet, l.address, "", origin(""))
	l.expect(http.StatusOK, http.MethodGet, strings.TrimSuffix(l.address, "/"), "", nil)
	l.expect(http.StatusForbidden, http.MethodGet, strings.TrimSuffix(l.address, token+"/"), "", nil)
	l.expect(http.StatusForbidden, http.MethodGet, l.address+"api/state", "", origin("https://site.test"))
	l.expect(http.StatusForbidden, http.MethodGet, l.address+"api/state", "", func(r *http.Request) { r.Host = "site.test" })
	l.expect(http.StatusForbidden, http.MethodPost, strings.Replace(start, token, path.Base(other.address), 1), installOslo, nil)
	for _, o := range []string{"", "null", "https://site.test", "http://127.0.0.1:1"} {
		l.expect(http.StatusForbidden, http.MethodPost, start, installOslo, origin(o))
	}
	l.expect(http.StatusMethodNotAllowed, http.MethodGet, start, installOslo, nil)

	l.expectPost(http.StatusForbidden, "queue", `{"cities": ["Oslo"], "action": "download", "accepted": false}`)
	l.expectPost(http.StatusForbidden, "queue", `{"cities": ["Oslo"], "action": "install"}`)
	l.expectPost(http.StatusNotFound, "queue", `{"cities": ["Oslo", "Lima"], "action": "install", "accepted": true}`)
	l.expect(http.StatusNotFound, http.MethodGet, l.address+"api/picture?pack=../../LPCityMaps.json", "", nil)
	l.expectPost(http.StatusConflict, "file", "a zip that nobody has accepted")
	l.expectPost(http.StatusBadRequest, "queue", `{"cities": ["Oslo"], "action": "delete"}`)
	l.expectPost(http.StatusBadRequest, "queue", `{`)
	l.expectPost(http.StatusForbidden, "folder", fmt.Sprintf(`{"folder": %q}`, host.Dir))
	l.expectPost(http.StatusUnprocessableEntity, "setup", `{"game": "elsewhere"}`)
	l.expectPost(http.StatusUnprocessableEntity, "version", `{"version": "../latest"}`)
	if len(l.jobs()) > 0 || len(host.Requests()) > 0 || len(l.folders) > 0 {
		t.Error("a refused request had an effect")
	}
}

func TestItEndsAfterItsLastPageAndKeepsThePart(t *testing.T) {
	host := testhost.New(t, t.TempDir())
	e := host.Add(fixtures.PackOptions{City: "Oslo"})
	serveHalf(host)
	l := launch(t, host, host.Options(), time.Millisecond)
	first, last := l.send(t.Context(), http.MethodGet, l.address+"api/events", "", nil), l.send(t.Context(), http.MethodGet, l.address+"api/events", "", nil)
	first.Body.Close()

	l.expectPost(http.StatusNoContent, "queue", installOslo)
	l.waitFor("half of the pack", func(s queue.Status) bool { return s.Done == e.Size/2 })
	l.expectPost(http.StatusConflict, "setup", fmt.Sprintf(`{"game": %q}`, host.Path("game")))
	last.Body.Close()
	<-l.ended
	if _, size, err := safefile.Hash(t.Context(), host.Path("saved", "Downloads", e.Pack, e.Zip+".part")); size != e.Size/2 {
		t.Errorf("the .part has %d bytes: %v", size, err)
	}
}

func TestThePagesScriptsImportOneWay(t *testing.T) {
	imports := regexp.MustCompile(`(?m)^import .* from "\./(.+)";$`)
	reached := map[string]bool{}
	var visit func(name string, from []string)
	visit = func(name string, from []string) {
		if slices.Contains(from, name) {
			t.Fatalf("a circle: %s, %s", strings.Join(from, ", "), name)
		}
		reached[name] = true
		source, err := page.ReadFile("page/" + name)
		testkit.OK(t, err)
		for _, m := range imports.FindAllStringSubmatch(string(source), -1) {
			visit(m[1], append(from, name))
		}
	}
	visit("main.js", nil)
	if scripts, _ := fs.Glob(page, "page/*.js"); len(scripts) != len(reached) {
		t.Errorf("of %q, main.js reaches only %v", scripts, reached)
	}
}
