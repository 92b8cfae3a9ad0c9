package window

import (
	"context"
	"encoding/json"
	"fmt"
	"io"
	"net/http"
	"net/http/httptest"
	"os"
	"runtime"
	"slices"
	"strings"
	"sync/atomic"
	"testing"
	"testing/synctest"
	"time"

	"github.com/lifeplay-revival/reprise/installer"
	"github.com/lifeplay-revival/reprise/internal/catalog"
	"github.com/lifeplay-revival/reprise/internal/testutil/testhost"
	"github.com/lifeplay-revival/reprise/internal/testutil/testkit"
	"github.com/lifeplay-revival/reprise/internal/window/queue"
	"github.com/lifeplay-revival/reprise/internal/window/status"
)

// A driver calls a window's routes in a synctest bubble: there is no socket, and waits take no time.
type driver struct {
	t       *testing.T
	host    *testhost.Host
	options installer.Options
	window  *window
	handler atomic.Pointer[http.HandlerFunc]
}

// drive returns a driver whose window begins at the first restart. It finds its lists as a player's does.
func drive(t *testing.T, host *testhost.Host) *driver {
	d := &driver{t: t, host: host}
	d.options = installer.Options{Game: host.Path("game"), GameVersion: testhost.GameVersion, Transport: d}
	d.serve(nil)
	t.Cleanup(d.stop)
	return d
}

// serve makes handler answer for every host. With nil, that is the test host's folder.
func (d *driver) serve(handler http.HandlerFunc) {
	if handler == nil {
		handler = d.serveFiles
	}
	d.handler.Store(&handler)
}

func (d *driver) serveFiles(w http.ResponseWriter, r *http.Request) {
	http.FileServer(http.Dir(d.host.Dir)).ServeHTTP(w, r)
}

func silence(_ http.ResponseWriter, r *http.Request) { <-r.Context().Done() }

func respond(code int, body string) http.HandlerFunc {
	return func(w http.ResponseWriter, _ *http.Request) {
		w.WriteHeader(code)
		_, _ = io.WriteString(w, body)
	}
}

func (d *driver) RoundTrip(r *http.Request) (*http.Response, error) {
	recorder := httptest.NewRecorder()
	(*d.handler.Load())(recorder, r)
	if err := r.Context().Err(); err != nil {
		return nil, err
	}
	return recorder.Result(), nil
}

func (d *driver) stop() {
	if d.window != nil {
		d.window.close()
	}
}

func (d *driver) restart() {
	d.stop()
	d.window = &window{watchEvery: defaultWatchEvery, watchDir: d.host.Path("Downloads"), openFolder: func(string) error { return nil }}
	d.window.open(context.Background(), Options{Installer: d.options, SetupFile: d.host.Path("config", "citymaps.json")})
	synctest.Wait()
}

// call returns once all that the request has begun is over, or waits for something.
func (d *driver) call(ctx context.Context, method, route, body string) *httptest.ResponseRecorder {
	recorder := httptest.NewRecorder()
	d.window.routes().ServeHTTP(recorder, httptest.NewRequestWithContext(ctx, method, "/api/"+route, strings.NewReader(body)))
	synctest.Wait()
	return recorder
}

func (d *driver) succeed(method, route, body string) []byte {
	d.t.Helper()
	response := d.call(d.t.Context(), method, route, body)
	if response.Code >= http.StatusBadRequest {
		d.t.Fatalf("%s %.200s: %d %s", route, body, response.Code, response.Body)
	}
	return response.Body.Bytes()
}

func (d *driver) get(route string) []byte {
	d.t.Helper()
	return d.succeed(http.MethodGet, route, "")
}

func (d *driver) post(route, body string) {
	d.t.Helper()
	d.succeed(http.MethodPost, route, body)
}

func (d *driver) state() (st state) {
	d.t.Helper()
	testkit.OK(d.t, json.Unmarshal(d.get("state"), &st))
	return st
}

func (d *driver) city(name string) city {
	d.t.Helper()
	st := d.state()
	i := slices.IndexFunc(st.Cities, func(c city) bool { return c.Name == name })
	if i < 0 {
		d.t.Fatalf("%s is not listed. %+v", name, st.Prompt)
	}
	return st.Cities[i]
}

func (d *driver) status(name string) status.Status {
	d.t.Helper()
	return d.city(name).Status
}

// press does what the page does with an action, accepting whatever is asked. pick chooses among kept versions.
func (d *driver) press(a status.Action, pick func(n int) int) {
	d.t.Helper()
	body := a.Request
	body.Accepted = a.Consent
	if a.Request.Action == queue.Rollback {
		var q status.Question
		testkit.OK(d.t, json.Unmarshal(d.get("backups?city="+a.Request.Cities[0]), &q))
		body.Backup = q.Choices[pick(len(q.Choices))].Backup
	}
	data, err := json.Marshal(body)
	testkit.OK(d.t, err)
	d.post(a.Route, string(data))
}

// click presses the action with that label.
func (d *driver) click(actions []status.Action, label string) {
	d.t.Helper()
	i := slices.IndexFunc(actions, func(a status.Action) bool { return a.Label == label })
	if i < 0 {
		d.t.Fatalf("no %q among %+v", label, actions)
	}
	d.press(actions[i], func(int) int { return 0 })
}

func (d *driver) install(names ...string) {
	d.t.Helper()
	d.press(status.Action{Route: "queue", Consent: true, Request: status.Request{Cities: names, Action: queue.Install}}, nil)
}

// choose gives a file to the city's job.
func (d *driver) choose(name, content string) {
	d.t.Helper()
	d.post(fmt.Sprintf("file?job=%d&name=chosen.zip", d.status(name).Row.Job), content)
}

func (d *driver) jobs() []queue.Status {
	all, _ := d.window.current().queue.Statuses()
	return all
}

func (d *driver) warnings() (text string) {
	for _, n := range d.state().Warnings {
		text += n.Text + " " + n.Detail + "\n"
	}
	return text
}

// wait lets time pass, and the window work.
func wait(duration time.Duration) {
	time.Sleep(duration)
	synctest.Wait()
}

// textOf returns the sentences of a status, without their details.
func textOf(s status.Status) (text string) {
	for _, n := range s.Notes {
		text += n.Text + "\n"
	}
	return text
}

func (d *driver) expect(name string, state status.State, texts ...string) {
	d.t.Helper()
	s := d.status(name)
	if s.State != state {
		d.t.Errorf("%s is %s, not %s: %+v", name, s.State, state, s.Notes)
	}
	testkit.Has(d.t, textOf(s), texts...)
}

// play runs a test in a bubble, with a window that reads the host's own catalog.
func play(t *testing.T, test func(*testing.T, *driver)) {
	host := testhost.New(t, memoryDir(t))
	synctest.Test(t, func(t *testing.T) {
		d := drive(t, host)
		d.options.Index = host.Path(catalog.FileName)
		d.restart()
		test(t, d)
	})
}

// memoryDir is t.TempDir, but in memory where Linux offers that, since every install waits for the disk.
func memoryDir(t *testing.T) string {
	if runtime.GOOS == "linux" {
		if dir, err := os.MkdirTemp("/dev/shm", "citymaps"); err == nil {
			t.Cleanup(func() { _ = os.RemoveAll(dir) })
			return dir
		}
	}
	return t.TempDir()
}
