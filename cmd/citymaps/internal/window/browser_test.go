package window

import (
	"context"
	"fmt"
	"os"
	"slices"
	"strings"
	"testing"
	"time"

	"github.com/chromedp/cdproto/runtime"
	"github.com/chromedp/chromedp"
	"github.com/chromedp/chromedp/kb"

	"github.com/lifeplay-revival/reprise/fixtures"
	"github.com/lifeplay-revival/reprise/installer"
	"github.com/lifeplay-revival/reprise/internal/safefile"
	"github.com/lifeplay-revival/reprise/internal/testutil/headless"
	"github.com/lifeplay-revival/reprise/internal/testutil/testhost"
)

// A player has a host, and a tab in which to open its window.
type player struct {
	*testhost.Host
	t      *testing.T
	tab    context.Context
	window *launched
}

func (p *player) do(steps ...chromedp.Action[chromedp.Void]) {
	p.t.Helper()
	ctx, cancel := context.WithTimeout(p.tab, 30*time.Second)
	defer cancel()
	if err := chromedp.Do(ctx, steps...); err != nil {
		text, _ := chromedp.Run(p.tab, chromedp.Evaluate[string]("document.body.innerText"))
		p.t.Fatalf("%v; the page says:\n%s", err, text)
	}
}

func (p *player) visit(opts installer.Options) {
	p.t.Helper()
	p.window = launch(p.t, p.Host, opts, time.Hour)
	p.do(chromedp.Navigate(p.window.address))
}

func (p *player) until(condition string) {
	p.t.Helper()
	p.do(chromedp.Poll[chromedp.Void]("Boolean("+condition+")", chromedp.WithPollingInterval(10*time.Millisecond)))
}

// sees waits until the element is shown with that text in it.
func (p *player) sees(selector, text string) {
	p.t.Helper()
	p.until(fmt.Sprintf("[...document.querySelectorAll(%q)].some(e => e.checkVisibility() && e.innerText.includes(%q))", selector, text))
}

func (p *player) click(selectors ...string) {
	p.t.Helper()
	for _, selector := range selectors {
		p.sees(selector, "")
		p.do(chromedp.Click(chromedp.CSS(selector)))
	}
}

func card(city string) string { return fmt.Sprintf("[data-city=%q]", city) }

func (p *player) checkInstalled(e installer.Entry, want bool) {
	p.t.Helper()
	if safefile.Exists(p.Path("game/LifePlay/Mods", e.Pack)) != want {
		p.t.Errorf("%s installed: %v", e.City, !want)
	}
}

func TestInBrowser(t *testing.T) {
	tab := headless.ForTest(t)
	err := chromedp.Listen(tab, func(event any) {
		if e, ok := event.(*runtime.EventExceptionThrown); ok {
			t.Errorf("the page threw %s: %+v", e.ExceptionDetails.Text, e.ExceptionDetails.Exception)
		}
	})
	if err != nil {
		t.Fatal(err)
	}
	for name, story := range map[string]func(*player){
		"consent and install": consentAndInstall, "cancel and resume": cancelAndResume, "mismatch and chosen file": mismatchAndChosenFile,
		"Downloads folder": downloadsFolder, "markup": markup, "installed city": installedCity, "setup": setup, "keyboard": keyboard,
	} {
		t.Run(name, func(t *testing.T) { story(&player{Host: testhost.New(t, t.TempDir()), t: t, tab: tab}) })
	}
}

func consentAndInstall(p *player) {
	p.Index.Licences["lost"] = installer.Licence{Title: "Another", File: "Data/lost.txt"}
	oslo := p.Add(fixtures.PackOptions{City: "Oslo", PayloadSize: 1_200_000}, func(e *installer.Entry) { e.Licences = []string{"osm", "lost"} })
	p.Add(fixtures.PackOptions{City: "Rome"})
	p.Add(fixtures.PackOptions{City: "Athens"}, func(e *installer.Entry) { e.URLs = nil })
	p.visit(p.Options())
	p.sees("#unavailable", "neither an https URL nor a page")

	p.click(card("Rome"), "#accept", "#cancel", card("Oslo"))
	for _, text := range []string{"City map: Oslo", "1.0.1", "1.2 MB", "127.0.0.1", oslo.Source, "Active after the next game launch", testhost.LicenceTitle} {
		p.sees("dialog", text)
	}
	p.until(`!document.querySelector("#accept").checked && document.querySelectorAll("#download:disabled, #install:disabled").length === 2`)
	p.click("#read-licence")
	p.sees("#licence-text", testhost.LicenceText)
	p.sees("#licence-text", "Licence text not found: Data/lost.txt")
	if len(p.Requests()) > 0 {
		p.t.Error("something was fetched before consent")
	}

	p.click("#accept", "#install")
	p.sees("#message", "Installed. Restart the game to play Oslo.")
	p.checkInstalled(oslo, true)
	p.click("#close")
	p.sees("#downloadable "+card("Oslo"), "Restart required")
	p.click(card("Oslo"))
	p.until(`!document.querySelector("dialog").open && getComputedStyle(document.querySelector(".restart")).color === "rgb(153, 153, 255)"`)
}

func cancelAndResume(p *player) {
	e := p.Add(fixtures.PackOptions{City: "Oslo", PayloadSize: 1_000_000})
	serveHalf(p.Host)
	p.visit(p.Options())
	p.click(card("Oslo"), "#accept", "#download")
	p.sees("#bytes", "0.5 MB of 1.0 MB")
	p.window.waitFor("half of the pack", func(s status) bool { return s.Done == e.Size/2 })
	p.do(chromedp.Reload())
	p.sees("#bytes", "0.5 MB of 1.0 MB · 0 kB/s")
	p.click("#cancel")
	p.sees("#message", "Cancelled")

	p.Serve(nil)
	p.click("#back", "#accept", "#download")
	p.sees("#message", "Downloaded: "+p.Path("saved", "Downloads", e.Zip))
	if want := []string{"", fmt.Sprintf("bytes=%d-", e.Size/2)}; !slices.Equal(p.Requests(), want) {
		p.t.Errorf("asked for %q, want %q", p.Requests(), want)
	}
	p.click("#open-folder")
	if got := <-p.window.folders; got != p.Path("saved", "Downloads") {
		p.t.Errorf("opened %s", got)
	}
	p.checkInstalled(e, false)
}

func mismatchAndChosenFile(p *player) {
	e := p.Add(fixtures.PackOptions{City: "Oslo"})
	served, good := p.Path("packs", e.Zip), p.Path("mine.zip")
	if err := os.Rename(served, good); err != nil {
		p.t.Fatal(err)
	}
	p.Write("packs/"+e.Zip, "PK"+strings.Repeat("\x00", int(e.Size)-2))
	p.Write("large.zip", strings.Repeat("x", 8<<20))
	p.visit(p.Options())
	p.click(card("Oslo"), "#accept", "#install")
	p.sees("#message", "Download failed: 127.0.0.1: SHA-256 mismatch")
	p.sees(fmt.Sprintf("a[href=%q]", e.URLs[0]), "Open in browser")
	p.checkInstalled(e, false)

	for _, step := range [][2]string{{served, "other content"}, {p.Path("large.zip"), "the file is not " + e.Zip}, {good, "Installed."}} {
		p.sees("#choose-file", "Choose file…")
		p.do(chromedp.SetUploadFiles(chromedp.CSS("#file"), []string{step[0]}))
		p.sees("#message", step[1])
	}
	p.checkInstalled(e, true)
	p.click("#close")
	p.sees("footer", "MB in "+p.Path("saved", "Downloads", "_rejet"))
}

func downloadsFolder(p *player) {
	e := p.Add(fixtures.PackOptions{City: "Oslo"}, testhost.PageOnly)
	p.visit(p.Options())
	p.click(card("Oslo"), "#accept", "#install")
	p.sees("#fallback", "Watching "+p.Path("Downloads"))
	watching := p.window.currentJob()
	p.click("#cancel")
	<-watching.ended

	p.click(card("Oslo"), "#accept", "#download")
	p.sees(fmt.Sprintf("a[href=%q]", e.Page), "Open in browser")
	data, _ := os.ReadFile(p.Path("packs", e.Zip))
	p.Write("Downloads/saved by the browser.zip", string(data))
	p.sees("#message", "Downloaded: ")
	p.checkInstalled(e, false)
	if len(p.Requests()) > 0 || !safefile.Exists(p.Path("Downloads/saved by the browser.zip")) {
		p.t.Error("a request was made, or the player's file is gone")
	}
}

func markup(p *player) {
	const text = `<img src=x onerror="document.title=1"><b>&amp;'`
	p.Index.Licences["osm"] = installer.Licence{Title: text, File: "markup.txt"}
	p.Write("markup.txt", "Terms: "+text)
	p.Add(fixtures.PackOptions{City: text, ID: "lpm_city_markup"})
	p.Add(fixtures.PackOptions{City: "Unsafe"}, func(e *installer.Entry) { e.Pack = "<b>" })
	p.visit(p.Options())
	p.sees("#downloadable .name", text)
	p.sees("#unavailable", `"<b>"`)
	p.click("#downloadable button", "#read-licence")
	for selector, want := range map[string]string{"h2": "City map: " + text, "#facts": text + ".zip", "#licence-titles": text, "pre": "Terms: " + text} {
		p.sees("dialog "+selector, want)
	}
	p.click("#accept", "#install")
	p.sees("#message", "play "+text)
	p.until(`!document.querySelector("b, main img, dialog img") && document.title !== "1"`)
}

func installedCity(p *player) {
	for _, version := range []string{"1.0.1", "1.0.2"} {
		p.Add(fixtures.PackOptions{City: "Oslo", Version: version})
		p.visit(p.Options())
		p.click(card("Oslo"), "#accept", "#install")
		p.sees("#message", "Installed.")
	}
	p.visit(p.Options())
	p.sees("footer", p.Path("saved", "Downloads", "_ancien"))
	for _, step := range [][3]string{
		{"#verify", "Oslo 1.0.2 is intact", "Version 1.0.2"},
		{"#rollback", "Rolled back to 1.0.1", "Update to 1.0.2"},
		{"#uninstall", "Uninstalled Oslo", "MB"},
		{"#rollback", "Rolled back to 1.0.1", "Update to 1.0.2"},
	} {
		p.click(card("Oslo"), step[0])
		p.sees("#message", step[1])
		p.click("#close")
		p.sees(card("Oslo"), step[2])
	}
}

func setup(p *player) {
	p.Add(fixtures.PackOptions{City: "Oslo"})
	p.visit(installer.Options{Game: p.Path("packs"), Saved: p.Path("saved")})
	p.sees("#setup", "Where is LifePlay?")
	p.do(chromedp.SetValue(chromedp.CSS("#setup-game"), `"`+p.Path("game")+`"`))
	p.click("#setup button")
	p.sees("#setup-problem", "LPCityMaps.json was not found")
	p.do(chromedp.SetValue(chromedp.CSS("#setup-index"), p.Dir), chromedp.KeyEvent(kb.Enter))
	p.sees("#downloadable", "Oslo")
	p.window.end()
	p.sees("#ended", "City maps has ended")
}

func keyboard(p *player) {
	e := p.Add(fixtures.PackOptions{City: "São Paulo"})
	for i := range 279 {
		e.City, e.Pack = fmt.Sprint("Town ", i), fmt.Sprint("town", i)
		p.Index.Entries = append(p.Index.Entries, e)
	}
	p.Publish()
	p.visit(p.Options())
	p.sees("#downloadable .count", "280")
	focused := func(selector string) {
		p.t.Helper()
		p.until(fmt.Sprintf("document.activeElement.matches(%q)", selector))
	}
	p.do(chromedp.KeyEvent(kb.ArrowDown + kb.ArrowRight + kb.ArrowDown + kb.ArrowUp + kb.Enter))
	p.sees("dialog", "City map: Town 0")
	p.do(chromedp.KeyEvent(kb.Escape))
	focused(card("Town 0"))
	p.do(chromedp.KeyEvent(kb.ArrowUp + "sao p" + kb.Enter))
	p.sees("dialog", "City map: São Paulo")
	p.do(chromedp.KeyEvent(kb.Tab + kb.Tab + " " + kb.Tab + kb.Tab + kb.Enter))
	p.sees("#message", "Installed.")
	focused("#close")
	p.do(chromedp.KeyEvent(kb.Enter))
	focused("#search")
	p.do(chromedp.KeyEvent("zz"))
	p.sees("#no-match", "No city matches")
}
