package window

import (
	"encoding/json"
	"fmt"
	"net/http"
	"os"
	"strings"
	"testing"
	"testing/synctest"
	"time"

	"github.com/lifeplay-revival/reprise/fixtures"
	"github.com/lifeplay-revival/reprise/installer"
	"github.com/lifeplay-revival/reprise/internal/catalog/gallery"
	"github.com/lifeplay-revival/reprise/internal/hosted"
	"github.com/lifeplay-revival/reprise/internal/testutil/testhost"
	"github.com/lifeplay-revival/reprise/internal/testutil/testkit"
)

// bundledHost has given the player a bundle with Oslo and Lyon. Since then Lyon was withdrawn,
// and Rome published with a picture and a licence of its own.
func bundledHost(t *testing.T) *testhost.Host {
	host := testhost.New(t, t.TempDir())
	host.Add(fixtures.PackOptions{City: "Oslo"})
	host.Add(fixtures.PackOptions{City: "Lyon"})
	host.Write("game/"+installer.IndexName, testkit.Read(t, host.Path(installer.IndexName)))
	testkit.OK(t, hosted.Write(host.Path("game"), "https://forge.test/"+installer.IndexName))
	host.Index.Entries = host.Index.Entries[:1]
	host.Index.Licences["rome"] = installer.Licence{Title: "Rome's", File: `Data\Licenses\rome.txt`}
	host.Write("Data/Licenses/rome.txt", "When in Rome.")
	rome := host.Add(fixtures.PackOptions{City: "Rome"}, func(e *installer.Entry) { e.Licences = []string{"rome"} })
	host.Describe(gallery.Gallery{rome.Pack: {Country: "Italy"}})
	return host
}

func (d *driver) offers() string {
	var names []string
	for _, c := range d.state().Cities {
		if c.Reason == "" {
			names = append(names, c.Name+c.Country)
		}
	}
	return strings.Join(names, " ")
}

func TestTheLiveIndexAndItsLastGoodCopy(t *testing.T) {
	host := bundledHost(t)
	synctest.Test(t, func(t *testing.T) {
		d := drive(t, host)
		failures := map[string]http.HandlerFunc{
			"503":              respond(http.StatusServiceUnavailable, ""),
			"not a city index": respond(http.StatusOK, "<html>Sign in"),
			"has not answered": silence,
		}
		expect := func(offers, says string) {
			t.Helper()
			for cause, failure := range failures {
				d.serve(failure)
				start := time.Now()
				d.restart()
				if got := d.offers(); got != offers || time.Since(start) >= 3*time.Second {
					t.Errorf("%s: %q after %v", cause, got, time.Since(start))
				}
				testkit.Has(t, strings.Join(d.state().Warnings, ""), "forge.test", says, cause)
			}
		}
		expect("Lyon Oslo", "the list that came with citymaps")

		d.serve(nil)
		time.Sleep(2 * askAgainAfter)
		if st := d.state(); d.offers() != "Oslo RomeItaly" || len(st.Warnings) > 0 {
			t.Errorf("once the host is back: %q, %q", d.offers(), st.Warnings)
		}
		expect("Oslo RomeItaly", "its copy of 1 January 2000")
		d.get("picture?pack=lpm_city_rome")
		var terms []installer.Terms
		testkit.OK(t, json.Unmarshal(d.get("terms?city=Rome"), &terms))
		testkit.Has(t, fmt.Sprint(terms), "When in Rome.")

		// A newer bundle is not hidden by the copy.
		host.Add(fixtures.PackOptions{City: "Pau"})
		host.Write("game/"+installer.IndexName, testkit.Read(t, host.Path(installer.IndexName)))
		expect("Oslo Pau Rome", "the list that came with citymaps")
	})
}

func TestPicturesAndFactsDontHoldUpTheList(t *testing.T) {
	for slow, want := range map[string]string{".png": "Oslo RomeItaly", "/Data/": "Oslo Rome"} {
		host := bundledHost(t)
		synctest.Test(t, func(t *testing.T) {
			d, start := drive(t, host), time.Now()
			d.serve(func(w http.ResponseWriter, r *http.Request) {
				if r.Header.Get("Cache-Control") != "no-cache" || r.URL.RawQuery == "" {
					t.Errorf("a cache may answer %s", r.URL)
				}
				if strings.Contains(r.URL.Path, slow) {
					silence(w, r)
				}
				d.serveFiles(w, r)
			})
			d.restart()
			if got := d.offers(); got != want || time.Since(start) >= 3*time.Second || d.city("Rome").Picture != "" {
				t.Errorf("with a slow %s: %q after %v", slow, got, time.Since(start))
			}
		})
	}
}

func TestSetUpTurnsTheLiveIndexOff(t *testing.T) {
	host := bundledHost(t)
	synctest.Test(t, func(t *testing.T) {
		d := drive(t, host)
		d.restart()
		turn := func(on bool) {
			d.post("setup", fmt.Sprintf(`{"game": %q, "live": %v, "replace": true}`, host.Path("game"), on))
		}
		turn(false)
		d.post("queue", `{"cities": ["Lyon"], "action": "install", "accepted": true}`)
		d.serve(func(_ http.ResponseWriter, r *http.Request) { t.Errorf("%s was asked for", r.URL) })
		d.restart()
		time.Sleep(2 * askEvery)
		if got := d.offers(); got != "Lyon Oslo" {
			t.Errorf("turned off: %q", got)
		}

		d.serve(nil)
		turn(true)
		if got := d.offers(); got != "Oslo RomeItaly" || !d.city("Lyon").IsInstalled() {
			t.Errorf("turned on: %q, %+v", got, d.city("Lyon"))
		}
		d.post("start", `{"city": "Lyon", "action": "uninstall"}`)
		if _, err := os.Stat(host.Path("game/LifePlay/Mods/lpm_city_lyon")); err == nil || !d.city("Lyon").CanRollBack {
			t.Errorf("a withdrawn city after its uninstall: %+v", d.city("Lyon"))
		}
	})
}
