package window

import (
	"encoding/json"
	"fmt"
	"net/http"
	"strings"
	"testing"
	"testing/synctest"
	"time"

	"github.com/lifeplay-revival/reprise/fixtures"
	"github.com/lifeplay-revival/reprise/installer"
	"github.com/lifeplay-revival/reprise/internal/catalog"
	"github.com/lifeplay-revival/reprise/internal/catalog/gallery"
	"github.com/lifeplay-revival/reprise/internal/testutil/testhost"
	"github.com/lifeplay-revival/reprise/internal/testutil/testkit"
	"github.com/lifeplay-revival/reprise/internal/window/status"
)

// bundledHost has given the player a bundle with Oslo and Lyon. Since then Lyon was withdrawn,
// and Rome was published with a picture and a licence of its own.
func bundledHost(t *testing.T) *testhost.Host {
	host := testhost.New(t, t.TempDir())
	host.Add(fixtures.PackOptions{City: "Oslo"})
	host.Add(fixtures.PackOptions{City: "Lyon"})
	host.Bundle("game")
	host.Withdraw("Lyon")
	host.Catalog.Licences["rome"] = catalog.Licence{Title: "Rome's", File: `Data\Licenses\rome.txt`}
	host.Write("Data/Licenses/rome.txt", "When in Rome.")
	rome := host.Add(fixtures.PackOptions{City: "Rome"}, func(e *catalog.Entry) { e.Licences = []string{"rome"} })
	host.Describe(gallery.Gallery{rome.Pack: {Country: "Italy"}})
	return host
}

func (d *driver) offers() string {
	var names []string
	for _, c := range d.state().Cities {
		if c.Status.Offer != "" {
			names = append(names, c.Name+c.Country)
		}
	}
	return strings.Join(names, " ")
}

func TestAWithdrawalIsHeardOfJustBeforeAnInstall(t *testing.T) {
	host := bundledHost(t)
	synctest.Test(t, func(t *testing.T) {
		d := drive(t, host)
		d.restart()
		testkit.Has(t, d.offers(), "Oslo")
		host.Withdraw("Oslo")
		time.Sleep(time.Minute)
		d.install("Oslo")
		wait(time.Minute)
		d.expect("Oslo", status.Failed, "withdrawn by its maker")
	})
}

func TestTheLiveListAndItsLastGoodCopy(t *testing.T) {
	host := bundledHost(t)
	synctest.Test(t, func(t *testing.T) {
		d := drive(t, host)
		failures := map[string]http.HandlerFunc{
			"503":              respond(http.StatusServiceUnavailable, ""),
			"a web page":       respond(http.StatusOK, "<html>Sign in"),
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
				testkit.Has(t, d.warnings(), "127.0.0.1", says, cause)
			}
		}
		expect("Lyon Oslo", "the one that came with citymaps")

		d.serve(nil)
		time.Sleep(2 * askAgainAfter)
		if d.offers() != "Oslo RomeItaly" || d.warnings() != "" {
			t.Errorf("once the host is back: %q, %q", d.offers(), d.warnings())
		}
		d.get("terms?city=Rome")
		expect("Oslo RomeItaly", "as it was on 1 January 2000")
		d.get("picture?pack=lpm_city_rome")
		var terms []installer.Terms
		testkit.OK(t, json.Unmarshal(d.get("terms?city=Rome"), &terms))
		testkit.Has(t, fmt.Sprint(terms), "When in Rome.")

		// A newer bundle is not hidden by the copy.
		host.Add(fixtures.PackOptions{City: "Pau"})
		host.Bundle("game")
		expect("Oslo Pau Rome", "the one that came with citymaps")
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

func TestSetUpTurnsTheLiveListOff(t *testing.T) {
	host := bundledHost(t)
	synctest.Test(t, func(t *testing.T) {
		d := drive(t, host)
		noRequest := func(_ http.ResponseWriter, r *http.Request) { t.Errorf("%s was asked for", r.URL) }
		turn := func(on bool) { d.post("setup", fmt.Sprintf(`{"game": %q, "live": %v}`, host.Path("game"), on)) }
		d.restart()
		turn(false)
		host.Add(fixtures.PackOptions{City: "Pau"})
		d.serve(noRequest)
		d.restart()
		time.Sleep(2 * askHostsEvery)
		if got := d.offers(); got != "Oslo RomeItaly" {
			t.Errorf("turned off, the last list must still hold: %q", got)
		}

		host.Write("config/citymaps.json", `{"format": 1, "no_live_index": tr`)
		d.restart()
		time.Sleep(2 * askHostsEvery)
		testkit.Has(t, d.warnings(), "Your set-up can't be read, so citymaps doesn't look for new cities")

		d.serve(nil)
		turn(true)
		if got := d.offers(); got != "Oslo Pau RomeItaly" || d.warnings() != "" {
			t.Errorf("turned on: %q, %s", got, d.warnings())
		}
	})
}
