package window

import (
	"fmt"
	"net/http"
	"os"
	"strconv"
	"strings"
	"time"

	"github.com/chromedp/cdproto/input"
	"github.com/chromedp/chromedp"

	"github.com/lifeplay-revival/reprise/fixtures"
	"github.com/lifeplay-revival/reprise/installer"
	"github.com/lifeplay-revival/reprise/internal/catalog"
	"github.com/lifeplay-revival/reprise/internal/catalog/gallery"
	"github.com/lifeplay-revival/reprise/internal/safefile"
	"github.com/lifeplay-revival/reprise/internal/testutil/testhost"
	"github.com/lifeplay-revival/reprise/internal/testutil/testkit"
)

// addTowns fills the list with copies of an entry, each with a picture.
func (p *player) addTowns(e catalog.Entry, n int) {
	facts := gallery.Gallery{e.Pack: {}}
	for i := range n {
		e.City, e.Pack = fmt.Sprint("Town ", i), fmt.Sprint("lpm_city_town", i)
		p.Catalog.Entries, facts[e.Pack] = append(p.Catalog.Entries, e), gallery.City{}
	}
	p.Publish()
	p.Describe(facts)
}

const queueOrder = `[...document.querySelectorAll("#queue li")].map((e) => e.dataset.job).join()`

func rowsStayUnderThePointer(p *player) {
	p.Add(fixtures.PackOptions{City: "Oslo"})
	p.Add(fixtures.PackOptions{City: "Rome"})
	release := make(chan struct{})
	p.Serve(func(w http.ResponseWriter, r *http.Request) {
		<-release
		if strings.Contains(r.URL.Path, "oslo") {
			http.ServeFile(w, r, p.Path(r.URL.Path))
			return
		}
		_, _ = w.Write(append([]byte("PK"), make([]byte, p.Catalog.Entries[1].Size-2)...))
	})
	p.visit(p.Options())
	p.click(tick("Oslo"), tick("Rome"), "#install-ticked", "#accept", inDialog("install"))
	p.sees(row("Oslo"), "Downloading")
	// Until the pointer is on Rome's row, the row above may still grow and push it away.
	p.run(fmt.Sprintf("window.rome = document.querySelector(%q)", row("Rome")))
	for pointed := false; !pointed; {
		at, err := chromedp.Run(p.tab, chromedp.Evaluate[[]float64]("(({x, y}) => [x + 5, y + 5])(rome.getBoundingClientRect())"))
		testkit.OK(p.t, err)
		p.do(chromedp.MouseEvent(input.DispatchMouseEventTypeMouseMoved, at[0], at[1]))
		pointed, err = chromedp.Run(p.tab, chromedp.Evaluate[bool](fmt.Sprintf("Math.abs((window.romeAt = rome.getBoundingClientRect().y) + 5 - %f) < 1", at[1])))
		testkit.OK(p.t, err)
	}
	close(release)
	p.sees("#queue-count", "1 of 2 done, 1 failed")
	p.until(queueOrder + ` === "Oslo,Rome" && Math.abs(rome.getBoundingClientRect().y - romeAt) < 3`)
	p.do(chromedp.MouseEvent(input.DispatchMouseEventTypeMouseMoved, 5, 5))
	p.until(queueOrder + ` === "Rome,Oslo"`)
}

func failedDownloads(p *player) {
	p.Add(fixtures.PackOptions{City: "Agra"})
	p.Add(fixtures.PackOptions{City: "Lima", PayloadSize: 100}, testhost.OnMega)
	failing := []string{"Bern", "Kiel", "Oslo", "Pau", "Rome"}
	for _, name := range failing {
		p.Add(fixtures.PackOptions{City: name}, func(e *catalog.Entry) { e.Links[0].URL += fmt.Sprint("?size=", e.Size) })
	}
	p.addTowns(p.Catalog.Entries[0], 30)
	p.Serve(func(w http.ResponseWriter, r *http.Request) {
		// Another file fails at once. A 503 ends the same way, but only after 6 s of retries.
		if size, err := strconv.Atoi(r.FormValue("size")); err == nil {
			_, _ = w.Write(append([]byte("PK"), make([]byte, size-2)...))
			return
		}
		http.ServeFile(w, r, p.Path(r.URL.Path))
	})
	p.visit(p.Options())
	for _, name := range failing {
		p.click(tick(name))
	}
	p.click(tick("Agra"), tick("Lima"), "#install-ticked", "#accept", inDialog("install"))
	p.do(chromedp.MouseEvent(input.DispatchMouseEventTypeMouseMoved, 5, 5))
	p.sees("#queue-count", "1 of 7 done, 5 failed, 1 waiting for you")
	p.until(queueOrder + ` === "Lima,Bern,Kiel,Oslo,Pau,Rome,Agra" && !document.getAnimations().length`)
	// The first size is what a browser leaves of a laptop's screen of 1366 × 768.
	for width, last := range map[int64]string{1366: "Rome", 683: "Bern"} {
		p.resize(width, 650)
		p.run(`scrollTo(0, 1200)`)
		p.inView(row("Lima") + " " + button("browser"))
		p.inView(row(last) + " " + button("retry"))
		p.inView("#queue-actions " + button("retry"))
	}
	p.resize(1366, 650)
	p.click(card("Pau"))
	p.sees("#notes", "not the file that was published")
	p.sees(inDialog("retry"), "Try again")
	p.Serve(nil)
	p.sees("#queue-actions", "Try all again")
	p.click("#close", "#queue-actions "+button("retry"))
	p.sees("#queue-count", "6 of 7 done, 1 waiting for you")
}

func consentTakesItsOwnClick(p *player) {
	p.realTime = true
	p.addTowns(p.Add(fixtures.PackOptions{City: "Oslo"}), 1)
	p.visit(p.Options())
	for _, size := range [][2]int64{{683, 384}, {400, 700}} {
		p.resize(size[0], size[1])
		p.click(card("Oslo"))
		p.sees("#accept-label", "")
		// A second click, which the system has counted as such or not, lands on the box.
		clickLabel := `document.querySelector("#accept-label").dispatchEvent(new MouseEvent("click", {detail: %d, bubbles: true, cancelable: true}))`
		p.sees("#accept:enabled", "")
		p.run(fmt.Sprintf(clickLabel, 2))
		p.until(`!document.querySelector("#accept").checked`)
		p.run(fmt.Sprintf(`document.querySelector("#close").click(), document.querySelector(%q).click(), setTimeout(() => %s)`, card("Oslo"), fmt.Sprintf(clickLabel, 1)))
		p.sees("#accept:enabled", "")
		p.until(`!document.querySelector("#accept").checked`)

		p.inView("#terms article h4")
		p.inView("#accept")
		p.until(`!document.querySelector("#picture").checkVisibility()`)
		p.click("#accept")
		p.sees(inDialog("install")+":enabled", "Full install")
		p.click("#close")
	}
}

func movedGame(p *player) {
	p.Add(fixtures.PackOptions{City: "Oslo"})
	release := make(chan struct{})
	p.Serve(func(w http.ResponseWriter, r *http.Request) {
		<-release
		http.ServeFile(w, r, p.Path(r.URL.Path))
	})
	p.visit(p.Options())
	p.click(card("Oslo"), "#accept", inDialog("install"))
	p.sees(row("Oslo"), "Downloading")
	testkit.OK(p.t, os.Rename(p.Path("game"), p.Path("moved")))
	close(release)
	p.sees("#setup", "The game has been moved or deleted")
	p.do(chromedp.SetValue(chromedp.CSS("#setup-game"), p.Path("moved")))
	p.click("#setup-save", "#queue-actions "+button("retry"))
	p.sees(row("Oslo"), "Installed.")
	if safefile.Exists(p.Path("game")) || !safefile.Exists(p.Path("moved/LifePlay/Mods/lpm_city_oslo")) {
		p.t.Error("it was installed where the game no longer is")
	}

	// A copy of the game appears near the program.
	testkit.OK(p.t, fixtures.WriteGame(p.Path("copy")))
	p.t.Chdir(p.Path("copy"))
	p.visit(installer.Options{Saved: p.Path("saved")})
	p.sees("#setup", "Which game?")
	p.sees("#setup-answers", "Use "+p.Path("copy", "LifePlay"))
	p.click("#setup-answers button")
	p.sees("footer", p.Path("moved", "LifePlay"))
}

func rollBackPastARepair(p *player) {
	for _, version := range []string{"1.0.1", "1.0.2", "1.0.3"} {
		p.installElsewhere(fixtures.PackOptions{City: "Oslo", Version: version})
	}
	p.Write(osloCredits, "")
	p.visit(p.Options())
	p.click(card("Oslo"), inDialog("repair"))
	p.sees("#notes", "Repaired.")
	versions := func(want string) {
		p.t.Helper()
		p.click(inDialog("rollback"))
		p.sees("#choices", "Version")
		p.until(fmt.Sprintf(`[...document.querySelectorAll("#choices label")].map((e) => e.innerText.slice(8, 13)).join() === %q`, want))
	}
	versions("1.0.2,1.0.1")
	p.click("#confirm-yes")
	p.sees("#notes", "Rolled back to 1.0.2")
	versions("1.0.3,1.0.1")
	p.click("#choices label:last-child", "#confirm-yes")
	p.sees("#notes", "Rolled back to 1.0.1")
}

func cancelledSave(p *player) {
	asked, dropped := make(chan struct{}), make(chan struct{})
	p.Serve(func(_ http.ResponseWriter, r *http.Request) {
		close(asked)
		<-r.Context().Done()
		close(dropped)
	})
	p.visit(p.Options())
	p.click("#change-setup")
	p.do(chromedp.SetValue(chromedp.CSS("#setup-index"), p.Server.URL+"/"+catalog.FileName))
	p.click("#setup-save")
	<-asked
	p.click("#setup-cancel")
	select {
	case <-dropped:
	case <-time.After(20 * time.Second): // before the request ends by itself
		p.t.Error("the Save goes on")
	}
	p.sees("#installed", "Central London")
}
