package publish

import (
	"bytes"
	"errors"
	"fmt"
	"io"
	"net/http"
	"net/http/httptest"
	"path/filepath"
	"slices"
	"strings"
	"testing"
	"time"

	installer "github.com/lifeplay-revival/reprise/cmd/reprise/internal/oldindex"
	"github.com/lifeplay-revival/reprise/internal/safefile"
	"github.com/lifeplay-revival/reprise/internal/testutil/testkit"
)

func TestCheckADirectLink(t *testing.T) {
	pack := testkit.Zip(t, testkit.File("LifePlay/Mods/lpm_city_oslo/map", make([]byte, 4*endBytes)))
	known := target{Entry: installer.Entry{Pack: "lpm_city_oslo", Size: int64(len(pack)), SHA256: safefile.HashBytes(pack)}, progress: io.Discard}
	unknown := known
	known.ends = hashEnds(testkit.Write(t, filepath.Join(t.TempDir(), "pack.zip"), pack), known.Size)
	serve := func(data []byte) http.HandlerFunc {
		return func(w http.ResponseWriter, r *http.Request) {
			http.ServeContent(w, r, "", time.Time{}, bytes.NewReader(data))
		}
	}
	changed := func(at int) http.HandlerFunc {
		data := slices.Clone(pack)
		data[at]++
		return serve(data)
	}
	const hash, ends, size = "confirmed by hash", "confirmed by size and ends", "confirmed by size"
	for name, c := range map[string]struct {
		host                    http.HandlerFunc
		quick, withoutPack, all string
	}{
		"right":          {serve(pack), ends, size, hash},
		"no ranges":      {func(w http.ResponseWriter, _ *http.Request) { _, _ = w.Write(pack) }, hash, hash, hash},
		"gone":           {http.NotFound, "404 Not Found", "404 Not Found", "404 Not Found"},
		"a page":         {serve([]byte("<html>")), "pack has 262", "pack has 262", "pack has 262"},
		"another start":  {changed(9), "unlike the pack", size, "not the pack's"},
		"another end":    {changed(len(pack) - 1), "unlike the pack", size, "not the pack's"},
		"another middle": {changed(2 * endBytes), ends, size, "not the pack's"},
		"another city":   {serve(bytes.ReplaceAll(pack, []byte("oslo"), []byte("lyon"))), "unlike the pack", "unlike the pack", "not the pack's"},
	} {
		host := httptest.NewTLSServer(c.host)
		p := newPlayer(host.Client().Transport)
		expect := func(want string) func(fmt.Stringer, error) {
			return func(check fmt.Stringer, err error) {
				if err == nil && check.String() != want || err != nil && !strings.Contains(err.Error(), want) {
					t.Errorf("%s: got %v, %v; want %q", name, check, err, want)
				}
			}
		}
		expect(c.quick)(p.checkEnds(t.Context(), host.URL, known))
		expect(c.withoutPack)(p.checkEnds(t.Context(), host.URL, unknown))
		expect(c.all)(p.checkWhole(t.Context(), host.URL, known))
		host.Close()
	}
}

// A fakeWeb answers in place of the network.
type fakeWeb func(http.ResponseWriter, *http.Request)

func (f fakeWeb) RoundTrip(r *http.Request) (*http.Response, error) {
	w := httptest.NewRecorder()
	f(w, r)
	return w.Result(), nil
}

func TestMegaAndPlainHTTPAreNeverAsked(t *testing.T) {
	for _, to := range []string{"https://mega.nz/file/id#key", "http://a.example/pack.zip"} {
		var asked []string
		p := newPlayer(fakeWeb(func(w http.ResponseWriter, r *http.Request) {
			asked = append(asked, r.URL.String())
			http.Redirect(w, r, to, http.StatusFound)
		}))
		_, direct := p.checkWhole(t.Context(), to, target{})
		_, redirected := p.checkWhole(t.Context(), "https://short.example/x", target{})
		if !errors.Is(direct, errNotForPrograms) || !errors.Is(redirected, errNotForPrograms) || len(asked) != 1 {
			t.Errorf("%s: %v, %v, after asking %v", to, direct, redirected, asked)
		}
	}
}

func TestAPageIsDeadOnlyIfItIsGone(t *testing.T) {
	for code, dead := range map[int]bool{200: false, 403: false, 429: false, 404: true, 410: true} {
		p := newPlayer(fakeWeb(func(w http.ResponseWriter, _ *http.Request) { w.WriteHeader(code) }))
		if check, err := p.checkPage(t.Context(), "https://a.example/page"); (err != nil) != dead || !dead && check.String() != "unconfirmed" {
			t.Errorf("%d: got %v, %v", code, check, err)
		}
	}
}
