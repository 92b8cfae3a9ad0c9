package window

import (
	"context"
	"encoding/json"
	"io"
	"net/http"
	"net/http/httptest"
	"slices"
	"strings"
	"sync/atomic"
	"testing"
	"testing/synctest"

	"github.com/lifeplay-revival/reprise/installer"
	"github.com/lifeplay-revival/reprise/internal/testutil/testhost"
	"github.com/lifeplay-revival/reprise/internal/testutil/testkit"
)

// A driver calls a window's routes in a synctest bubble: there is no socket, and waits take no time.
type driver struct {
	t       *testing.T
	host    *testhost.Host
	options installer.Options
	window  *window
	handler atomic.Pointer[http.HandlerFunc]
}

// drive returns a driver whose window begins at the first restart. It finds its indexes as a player's does.
func drive(t *testing.T, host *testhost.Host) *driver {
	d := &driver{t: t, host: host}
	d.options = installer.Options{Game: host.Path("game"), Transport: d}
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

func answer(code int, body string) http.HandlerFunc {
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
		d.t.Fatalf("%s is not listed. %s", name, st.Problem)
	}
	return st.Cities[i]
}
