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
	"github.com/lifeplay-revival/reprise/internal/testutil/testhost"
	"github.com/lifeplay-revival/reprise/internal/testutil/testkit"
	"github.com/lifeplay-revival/reprise/internal/window/status"
)

const (
	installed = status.State(installer.StateInstalled)
	outdated  = status.State(installer.StateUpdateAvailable)

	osloCredits = "game/LifePlay/Content/Modules/lpm_city_oslo/CREDITS.txt"
)

func (d *driver) zip(e installer.Entry) string { return testkit.Read(d.t, d.host.Path("packs", e.Zip)) }

func (d *driver) setUp(fields string) {
	d.t.Helper()
	d.post("setup", fmt.Sprintf(`{"game": %q, "index": %q, "replace": true%s}`, d.options.Game, d.options.Index, fields))
}

func TestEachFailureOfAHostHasItsOwnSentence(t *testing.T) {
	play(t, func(t *testing.T, d *driver) {
		e := d.host.Add(fixtures.PackOptions{City: "Oslo"})
		for text, handler := range map[string]http.HandlerFunc{
			"is having trouble":              respond(http.StatusServiceUnavailable, ""),
			"doesn't have this map any more": respond(http.StatusNotFound, ""),
			"sent a web page":                respond(http.StatusOK, "<html>Sign in"),
			"has another file":               respond(http.StatusOK, "PK"+strings.Repeat("\x00", int(e.Size)-2)),
			"check your connection":          silence,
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
			d.host.Add(fixtures.PackOptions{City: name}, func(e *installer.Entry) { e.URLs = []string{"https://silent.test/"} })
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
		wait(6 * time.Second)
		d.expect("Oslo", installed)
		d.expect("A", status.Working, "Nothing is coming from silent.test")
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
		d.click(q.Actions, "Go on with all")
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
		lima := d.host.Add(fixtures.PackOptions{City: "Lima", PayloadSize: 5000}, testhost.PageOnly)
		kyiv := d.host.Add(fixtures.PackOptions{City: "Kyiv", PayloadSize: 9000}, testhost.PageOnly)
		// As large as Lima's zip, which only the hashes tell from it.
		d.host.Add(fixtures.PackOptions{City: "Riga"}, testhost.PageOnly, func(e *installer.Entry) { e.Size = lima.Size })
		oslo := d.host.Add(fixtures.PackOptions{City: "Oslo"})
		d.serve(respond(http.StatusServiceUnavailable, ""))
		d.state()
		d.install("Riga", "Lima", "Kyiv", "Oslo")
		d.choose("Riga", "something else")
		d.expect("Riga", status.Waiting, "That file is not the map of Riga")
		for _, e := range []installer.Entry{kyiv, lima} {
			d.choose("Riga", d.zip(e))
			d.expect(e.City, installed)
		}

		d.host.Write("Downloads/"+oslo.Zip, "PK")
		wait(time.Minute)
		d.expect("Oslo", status.Failed, "is having trouble", "is cut short")
		testkit.OK(t, os.Remove(d.host.Path("Downloads", oslo.Zip)))
		wait(defaultWatchEvery)
		if text := textOf(d.status("Oslo")) + textOf(d.status("Riga")); strings.Contains(text, "cut short") || strings.Contains(text, "That file") {
			t.Errorf("still shown: %s", text)
		}
	})
}

func TestAFailedCopyOrInstallNeedsNoSecondDownload(t *testing.T) {
	play(t, func(t *testing.T, d *driver) {
		lima := d.host.Add(fixtures.PackOptions{City: "Lima"}, testhost.PageOnly)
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
		wait(6 * time.Second)
		d.expect("Lima", installed)
	})
}

func TestVerifyAllAndRepairWithoutTheIndex(t *testing.T) {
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

		d.host.Index.Entries = nil
		d.host.Publish()
		testkit.OK(t, os.Remove(d.host.Path("game/LifePlay/Saved/Downloads", oslo.Zip)))
		d.restart()
		d.click(d.status("Oslo").Actions, "Repair")
		d.expect("Oslo", status.Damaged, "put it in your Downloads folder")
		d.host.Write("Downloads/"+oslo.Zip, d.zip(oslo))
		d.click(d.status("Oslo").Actions, "Try again")
		d.expect("Oslo", installed, "Repaired.")
	})
}

func TestPacksForAnotherBuildOfTheGame(t *testing.T) {
	play(t, func(t *testing.T, d *driver) {
		d.host.Add(fixtures.PackOptions{City: "Rome"})
		first := d.host.Add(fixtures.PackOptions{City: "Oslo"})
		d.state()
		d.install("Oslo")
		d.host.Add(fixtures.PackOptions{City: "Oslo", GameVersion: "2026.11"})
		d.expect("Oslo", outdated, "needs LifePlay 2026.11 or newer")
		var several status.Status
		testkit.OK(t, json.Unmarshal(d.get("selection?city=Oslo&city=Rome"), &several))
		testkit.Has(t, textOf(several), "Oslo needs LifePlay 2026.11 or newer")
		d.click(d.status("Oslo").Actions, "Update")

		d.host.Index.Entries = []installer.Entry{first}
		d.host.Publish()
		d.expect("Oslo", installed, "only an older build of 1.0.1")
		d.setUp(`, "game_version": "2026.10.2.2a"`)
		d.expect("Oslo", status.Unfit, "not made for this version of the game")
		d.click(d.status("Oslo").Actions, "Downgrade…")
		d.expect("Oslo", installed, "Installed.")
	})
}

func TestSavingSetUp(t *testing.T) {
	play(t, func(t *testing.T, d *driver) {
		d.host.Add(fixtures.PackOptions{City: "Oslo"})
		d.host.Add(fixtures.PackOptions{City: "Lima"}, testhost.PageOnly)
		d.state()
		d.install("Oslo", "Lima")
		for _, c := range [][2]string{{"", "1 of 2 done, 1 waiting for you"}, {`, "game_version": "2026.11"`, "0 of 1 done, 1 left from last time"}} {
			d.setUp(c[0])
			if got := d.state().Queue.Summary; got != c[1] || d.status("Oslo").Group != "restart" {
				t.Errorf("after saving %q: %s, %+v", c[0], got, d.status("Oslo"))
			}
		}

		// The player cancels just as the index comes.
		saved := testkit.Read(t, d.window.setupFile)
		ctx, cancel := context.WithCancel(t.Context())
		d.serve(func(w http.ResponseWriter, r *http.Request) {
			d.serveFiles(w, r)
			cancel()
		})
		d.call(ctx, http.MethodPost, "setup", fmt.Sprintf(`{"game": %q, "index": "https://slow.test/LPCityMaps.json", "replace": true}`, d.options.Game))
		if st := d.state(); st.GameVersion != "2026.11" || testkit.Read(t, d.window.setupFile) != saved {
			t.Errorf("it was saved: %s", st.Indexes)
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
		host.Write("game/"+installer.IndexName, testkit.Read(t, host.Path(installer.IndexName)))
		chosen := d.state().Game
		d.post("setup", fmt.Sprintf(`{"game": %q, "replace": true}`, chosen))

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
