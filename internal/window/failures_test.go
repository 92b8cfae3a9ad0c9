package window

import (
	"context"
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
	"github.com/lifeplay-revival/reprise/internal/catalog"
	"github.com/lifeplay-revival/reprise/internal/testutil/testhost"
	"github.com/lifeplay-revival/reprise/internal/testutil/testkit"
	"github.com/lifeplay-revival/reprise/internal/window/status"
)

const (
	installed = status.State(installer.StateInstalled)
	outdated  = status.State(installer.StateUpdateAvailable)

	stalledAfter = 3 * time.Second

	osloCredits = "game/LifePlay/Content/Modules/lpm_city_oslo/CREDITS.txt"
)

func (d *driver) zip(e catalog.Entry) string { return testkit.Read(d.t, d.host.Path("packs", e.Zip)) }

func (d *driver) setUp(fields string) {
	d.t.Helper()
	d.post("setup", fmt.Sprintf(`{"game": %q, "index": %q%s}`, d.options.Game, d.options.Index, fields))
}

func TestEachFailureOfAHostHasItsOwnSentence(t *testing.T) {
	play(t, func(t *testing.T, d *driver) {
		e := d.host.Add(fixtures.PackOptions{City: "Oslo"})
		for text, handler := range map[string]http.HandlerFunc{
			"is having trouble":                respond(http.StatusServiceUnavailable, ""),
			"doesn't have this map any more":   respond(http.StatusNotFound, ""),
			"only gives this map to a browser": respond(http.StatusOK, "<html>Sign in"),
			"not the file that was published":  respond(http.StatusOK, "PK"+strings.Repeat("\x00", int(e.Size)-2)),
			"Check your connection":            silence,
		} {
			d.serve(handler)
			d.state()
			d.install("Oslo")
			wait(2 * time.Minute)
			d.expect("Oslo", status.Failed, text)
			s := d.status("Oslo")
			testkit.Has(t, s.Lines[len(s.Lines)-1].Text, text)
			testkit.Has(t, s.Notes[0].Detail, "Download failed: ")
			d.click(s.Actions, "Remove from queue")
		}
	})
}

func TestASilentHostHoldsUpNoOtherCity(t *testing.T) {
	play(t, func(_ *testing.T, d *driver) {
		silent := []string{"A", "B", "C", "D", "E", "F"}
		for _, name := range silent {
			d.host.Add(fixtures.PackOptions{City: name}, func(e *catalog.Entry) { e.Links = []catalog.Link{{URL: "https://silent.test/"}} })
		}
		d.host.Add(fixtures.PackOptions{City: "Oslo"})
		d.serve(func(w http.ResponseWriter, r *http.Request) {
			if r.URL.Host == "silent.test" {
				silence(w, r)
			}
			d.serveFiles(w, r)
		})
		d.state()
		d.install(append(silent, "Oslo")...)
		wait(stalledAfter + time.Second)
		d.expect("Oslo", installed)
		d.expect("A", status.Working, "Nothing is coming from silent.test")
	})
}

func TestDownloadsThatHangHoldUpNoOtherOfTheirHost(t *testing.T) {
	play(t, func(_ *testing.T, d *driver) {
		all := []string{"A", "B", "C", "D", "Oslo"}
		for _, name := range all {
			d.host.Add(fixtures.PackOptions{City: name})
		}
		d.serve(func(w http.ResponseWriter, r *http.Request) {
			if !strings.Contains(r.URL.Path, "oslo") {
				silence(w, r)
			}
			d.serveFiles(w, r)
		})
		d.state()
		d.install(all...)
		wait(4*stalledAfter + time.Second)
		d.expect("Oslo", installed)
	})
}

func TestFailuresOutlastCancelAllAndARestart(t *testing.T) {
	play(t, func(t *testing.T, d *driver) {
		d.host.Add(fixtures.PackOptions{City: "Lima"}, testhost.OnMega)
		d.host.Add(fixtures.PackOptions{City: "Kyiv"}, testhost.OnMega)
		d.host.Add(fixtures.PackOptions{City: "Pau", EngineVersion: "5.7.0"})
		oslo := d.host.Add(fixtures.PackOptions{City: "Oslo"})
		testkit.OK(t, os.Rename(d.host.Path("packs", oslo.Zip), d.host.Path("elsewhere")))
		d.state()
		d.install("Kyiv", "Oslo", "Pau")
		wait(time.Minute)
		d.click(d.state().Queue.Actions, "Cancel all")
		d.click(d.state().Queue.Actions, "Clear finished")
		d.install("Lima")
		for range 2 {
			testkit.Has(t, d.state().Queue.Summary, "0 of 3 done, 2 failed, 1 waiting for you")
			d.expect("Oslo", status.Failed, "doesn't have this map any more")
			d.expect("Pau", status.Failed, "would crash")
			if row := d.state().Queue.Rows[0]; row.Phase != "Download it from Mega" || row.Actions[0].Link != "https://mega.nz/file/lpm_city_lima" {
				t.Errorf("the first row is %+v", row)
			}
			d.restart()
		}
		testkit.OK(t, os.Rename(d.host.Path("elsewhere"), d.host.Path("packs", oslo.Zip)))
		d.click(d.state().Queue.Actions, "Try all again")
		d.expect("Oslo", installed)
	})
}

func TestRepairThroughTheBrowser(t *testing.T) {
	play(t, func(t *testing.T, d *driver) {
		first := d.host.Add(fixtures.PackOptions{City: "Oslo"}, testhost.OnMega)
		d.state()
		d.install("Oslo")
		d.choose("Oslo", d.zip(first))
		newer := d.host.Add(fixtures.PackOptions{City: "Oslo", Version: "1.0.2"})
		d.host.Write(osloCredits, "")
		testkit.OK(t, os.Remove(d.host.Path("game/LifePlay/Saved/Downloads", first.Zip)))
		d.click(d.status("Oslo").Actions, "Repair")
		d.restart()
		d.choose("Oslo", d.zip(newer))
		d.expect("Oslo", status.Waiting, "That file is the map of Oslo 1.0.2, and not of Oslo 1.0.1.")
		d.host.Write("Downloads/from Mega.zip", d.zip(first))
		wait(defaultWatchEvery)
		d.expect("Oslo", outdated, "Repaired.")
	})
}

func TestTheQueueIsOfferedAgainAtTheNextStart(t *testing.T) {
	play(t, func(t *testing.T, d *driver) {
		for _, name := range []string{"Oslo", "Pau", "Rome"} {
			d.host.Add(fixtures.PackOptions{City: name})
		}
		d.serve(silence)
		d.state()
		d.install("Oslo", "Pau", "Rome")
		d.click(d.status("Pau").Actions, "Remove from queue")
		d.stop()
		d.serve(nil)
		d.host.Add(fixtures.PackOptions{City: "Rome", Version: "1.0.2"})
		d.restart()
		q := d.state().Queue
		testkit.Has(t, q.Summary, "0 of 2 done, 2 left from last time")
		d.click(q.Actions, "Resume all")
		d.expect("Oslo", installed)
		d.expect("Rome", status.Failed, "has changed since you accepted it")
		d.restart()
		if rows := d.state().Queue.Rows; len(rows) > 0 {
			t.Errorf("offered once more: %+v", rows)
		}
	})
}

func TestFilesOfThePlayers(t *testing.T) {
	play(t, func(t *testing.T, d *driver) {
		lima := d.host.Add(fixtures.PackOptions{City: "Lima", PayloadSize: 5000}, testhost.OnMega)
		kyiv := d.host.Add(fixtures.PackOptions{City: "Kyiv", PayloadSize: 9000}, testhost.OnMega)
		// This is as large as Lima's zip, so only the hashes tell them apart.
		d.host.Add(fixtures.PackOptions{City: "Riga"}, testhost.OnMega, func(e *catalog.Entry) { e.Size = lima.Size })
		oslo := d.host.Add(fixtures.PackOptions{City: "Oslo"})
		d.serve(respond(http.StatusServiceUnavailable, ""))
		d.state()
		d.install("Riga", "Lima", "Kyiv", "Oslo")
		wait(stalledAfter)
		d.choose("Riga", "something else")
		d.expect("Riga", status.Waiting, "That file is not the map of Riga")
		for _, e := range []catalog.Entry{kyiv, lima} {
			d.choose("Riga", d.zip(e))
			d.expect("Riga", status.Waiting, "That file is the map of "+e.City)
			d.choose(e.City, d.zip(e))
			d.expect(e.City, installed)
		}

		d.host.Write("Downloads/"+oslo.Zip, "PK")
		wait(time.Minute)
		d.expect("Oslo", status.Failed, "is having trouble", "is cut short")
		testkit.OK(t, os.Remove(d.host.Path("Downloads", oslo.Zip)))
		wait(defaultWatchEvery)
		if text := textOf(d.status("Oslo")); strings.Contains(text, "cut short") {
			t.Errorf("still shown: %s", text)
		}
	})
}

func TestAFailedCopyOrInstallNeedsNoSecondDownload(t *testing.T) {
	play(t, func(t *testing.T, d *driver) {
		lima := d.host.Add(fixtures.PackOptions{City: "Lima"}, testhost.OnMega)
		d.host.Add(fixtures.PackOptions{City: "Oslo"})
		d.state()
		d.install("Lima")
		// Files where folders must go make the copy fail, and then the install.
		obstacle := "game/LifePlay/Saved/Downloads/" + lima.Pack
		testkit.OK(t, os.RemoveAll(d.host.Path(obstacle)))
		d.host.Write(obstacle, "")
		d.host.Write("game/LifePlay/Mods", "")
		d.host.Write("Downloads/map.zip", d.zip(lima))
		wait(defaultWatchEvery)
		d.expect("Lima", status.Waiting, "could not be copied")
		testkit.OK(t, os.Remove(d.host.Path(obstacle)))
		wait(time.Minute)
		d.expect("Lima", status.Failed)

		testkit.OK(t, os.Remove(d.host.Path("game/LifePlay/Mods")))
		testkit.OK(t, os.RemoveAll(d.host.Path("Downloads")))
		d.serve(silence)
		d.install("Oslo")
		d.click(d.status("Lima").Actions, "Try again")
		d.expect("Lima", status.Working)
		wait(stalledAfter + time.Second)
		d.expect("Lima", installed)
	})
}

func TestVerifyAllAndRepairOfAnUnlistedCity(t *testing.T) {
	play(t, func(t *testing.T, d *driver) {
		oslo := d.host.Add(fixtures.PackOptions{City: "Oslo", PayloadSize: 1_100_000})
		d.host.Add(fixtures.PackOptions{City: "Rome"})
		d.state()
		d.install("Oslo", "Rome")
		d.click(d.state().ForAll, "Verify all")
		d.expect("Oslo", installed, "is intact")

		// Too large for a quick look.
		large := d.host.Path("game/LifePlay/Mods/lpm_city_oslo/Content/Paks/Windows/lpm_city_oslo-Windows.ucas")
		testkit.Write(t, large, strings.Repeat("x", len(testkit.Read(t, large))))
		testkit.OK(t, os.Chtimes(large, time.Time{}, time.Now()))
		if text := textOf(d.status("Oslo")); text != "" {
			t.Errorf("over new damage: %s", text)
		}
		d.click(d.state().ForAll, "Verify all")
		testkit.Has(t, d.state().Queue.Summary, "1 of 2 done, 1 failed")

		d.host.ListOnly()
		testkit.OK(t, os.Remove(d.host.Path("game/LifePlay/Saved/Downloads", oslo.Zip)))
		d.restart()
		d.click(d.status("Oslo").Actions, "Repair")
		d.expect("Oslo", status.Damaged, "put it in your Downloads folder")
		d.host.Write("Downloads/"+oslo.Zip, d.zip(oslo))
		d.click(d.status("Oslo").Actions, "Try again")
		d.expect("Oslo", installed, "Repaired.")
	})
}

func TestAnOlderListOffersOnlyADowngrade(t *testing.T) {
	play(t, func(_ *testing.T, d *driver) {
		d.post("version", `{"version": "2026.11"}`)
		first := d.host.Add(fixtures.PackOptions{City: "Oslo"})
		d.host.Add(fixtures.PackOptions{City: "Oslo", GameVersion: "2026.11"})
		d.state()
		d.install("Oslo")
		d.host.ListOnly(first)
		d.expect("Oslo", installed, "only an older build of 1.0.1")
		d.click(d.status("Oslo").Actions, "Downgrade…")
		d.expect("Oslo", installed, "Installed.")
	})
}

func TestSavingSetUp(t *testing.T) {
	play(t, func(t *testing.T, d *driver) {
		d.host.Add(fixtures.PackOptions{City: "Oslo"})
		d.host.Add(fixtures.PackOptions{City: "Lima"}, testhost.OnMega)
		d.state()
		d.install("Oslo", "Lima")
		for _, c := range [][2]string{{`, "live": true`, "1 of 2 done, 1 waiting for you"}, {`, "live": false`, "0 of 1 done, 1 waiting for you"}} {
			d.setUp(c[0])
			if got := d.state().Queue.Summary; got != c[1] || d.status("Oslo").Group != "restart" {
				t.Errorf("after saving %q: %s, %+v", c[0], got, d.status("Oslo"))
			}
		}

		// The player cancels just as the list comes.
		saved := testkit.Read(t, d.window.setupFile)
		ctx, cancel := context.WithCancel(t.Context())
		d.serve(func(w http.ResponseWriter, r *http.Request) {
			d.serveFiles(w, r)
			cancel()
		})
		d.call(ctx, http.MethodPost, "setup", fmt.Sprintf(`{"game": %q, "index": "https://slow.test/LPCityMaps.json"}`, d.options.Game))
		if st := d.state(); st.Index != d.options.Index || testkit.Read(t, d.window.setupFile) != saved {
			t.Errorf("it was saved: %s", st.Lists)
		}
	})
}

func TestACopyNearTheProgramIsAskedAbout(t *testing.T) {
	host := testhost.New(t, t.TempDir())
	testkit.OK(t, fixtures.WriteGame(host.Path("copy")))
	t.Chdir(host.Path("packs"))
	synctest.Test(t, func(t *testing.T) {
		d := drive(t, host)
		d.options.Game = ""
		d.restart()
		testkit.Has(t, d.state().Prompt.Note.Text, "extract the whole zip")
		d.post("setup", fmt.Sprintf(`{"game": %q}`, host.Path("game")))
		testkit.Has(t, d.state().Prompt.Note.Text, "extract the whole zip")
		host.Write("game/"+catalog.FileName, testkit.Read(t, host.Path(catalog.FileName)))
		chosen := d.state().Game
		d.post("setup", fmt.Sprintf(`{"game": %q}`, chosen))

		testkit.OK(t, os.Chdir(host.Path("copy")))
		d.restart()
		answers := d.state().Prompt.Answers
		testkit.Has(t, answers[0].Label+answers[1].Label, "Keep "+chosen, "Use "+host.Path("copy", "LifePlay"))
		keep, _ := json.Marshal(answers[0])
		d.post("setup", string(keep))
		d.restart()
		if st := d.state(); st.Game != chosen || st.Prompt != nil {
			t.Errorf("after keeping it: %s, %+v", st.Game, st.Prompt)
		}
	})
}
