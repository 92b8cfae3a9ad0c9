package window

import (
	"fmt"
	"net/http"
	"os"
	"strings"

	"github.com/chromedp/chromedp"
	"github.com/chromedp/chromedp/kb"

	"github.com/lifeplay-revival/reprise/fixtures"
	"github.com/lifeplay-revival/reprise/installer"
	"github.com/lifeplay-revival/reprise/internal/catalog"
	"github.com/lifeplay-revival/reprise/internal/catalog/gallery"
	"github.com/lifeplay-revival/reprise/internal/safefile"
	"github.com/lifeplay-revival/reprise/internal/testutil/testhost"
	"github.com/lifeplay-revival/reprise/internal/testutil/testkit"
	"github.com/lifeplay-revival/reprise/internal/window/queue"
	"github.com/lifeplay-revival/reprise/odbl"
)

func consentAndInstall(p *player) {
	p.Catalog.Licences["lost"] = catalog.Licence{Title: "Another", File: "Data/lost.txt"}
	oslo := p.Add(fixtures.PackOptions{City: "Oslo", PayloadSize: 1_200_000, Extra: map[string]string{
		"LifePlay/Mods/lpm_city_oslo/lpm_city_oslo.uplugin": `{"VersionName": "1.0.1"}`,
	}}, func(e *catalog.Entry) { e.Licences = []string{"osm", "lost"} })
	p.Add(fixtures.PackOptions{City: "Rome"})
	p.Add(fixtures.PackOptions{City: "Athens"}, func(e *catalog.Entry) { e.Links = nil })
	p.visit(p.Options())
	p.sees("#unavailable", "Its entry in the list of cities is faulty.")
	p.until(`!document.querySelector(".pictures") && document.querySelector("#country").hidden`)

	p.click(card("Rome"), "#accept", "#close", card("Oslo"))
	for _, text := range []string{"City map: Oslo", "1.0.1", "1.2 MB", "127.0.0.1", "I have read and accept the licence of this map", "Active after the next game launch",
		testhost.LicenceTitle, "The usual terms", odbl.PackLicence, "Licence text not found: Data/lost.txt"} {
		p.sees("dialog", text)
	}
	p.until(`!document.querySelector("#accept").checked && document.querySelectorAll("#consents :disabled").length === 2`)
	p.click("#terms summary", "#technical summary")
	p.sees("#technical", oslo.Source)
	p.sees("#terms", testhost.LicenceText)
	if len(p.Requests()) > 0 {
		p.t.Error("something was fetched before consent")
	}

	p.click("#accept", inDialog("install"))
	p.sees(row("Oslo"), "Installed. Restart the game to play Oslo.")
	p.sees(row("Oslo"), "Not everything in this map could be checked")
	p.checkInstalled(oslo, true)
	p.sees("#restart "+card("Oslo"), "Restart the game")
	p.sees("#restart .count", "1")
	p.until(`getComputedStyle(document.querySelector(".restart")).color === "rgb(153, 153, 255)"`)
}

func cancelAndResume(p *player) {
	e := p.Add(fixtures.PackOptions{City: "Oslo", PayloadSize: 1_000_000})
	serveHalf(p.Host)
	p.visit(p.Options())
	p.click(card("Oslo"), "#accept", inDialog("download"))
	p.window.waitFor("half of the pack", func(s queue.Status) bool { return s.Done == e.Size/2 })
	p.do(chromedp.Reload())
	p.sees(row("Oslo"), "0.5 MB of 1.0 MB · 0 kB/s")
	p.click(row("Oslo") + " .stop")
	p.sees(row("Oslo"), "What was downloaded is kept")
	p.sees(card("Oslo"), "% downloaded")

	p.Serve(nil)
	p.click(row("Oslo") + " " + button("retry"))
	p.sees(row("Oslo"), "Downloaded: "+p.Path("saved", "Downloads", e.Zip))
	p.sees(card("Oslo"), "Downloaded")
	if got := p.Requests(); len(got) != 2 || got[1].Range != fmt.Sprintf("bytes=%d-", e.Size/2) {
		p.t.Errorf("asked for %q", got)
	}
	p.click(row("Oslo") + " " + button("folder"))
	if got := <-p.window.folders; got != p.Path("saved", "Downloads") {
		p.t.Errorf("opened %s", got)
	}
	p.checkInstalled(e, false)
}

func chosenFile(p *player) {
	e := p.Add(fixtures.PackOptions{City: "Oslo"})
	served, good := p.Path("packs", e.Zip), p.Path("mine")
	testkit.OK(p.t, os.Rename(served, good))
	p.Write("packs/"+e.Zip, "PK"+strings.Repeat("\x00", int(e.Size)-2))
	p.Write("large.zip", strings.Repeat("x", 8<<20))
	p.visit(p.Options())
	p.click(card("Oslo"), "#accept", inDialog("install"))
	for _, text := range []string{"Download failed", "not the file that was published", "Try again"} {
		p.sees(row("Oslo"), text)
	}
	p.until(`!document.querySelector("#queue").innerText.includes("SHA-256")`)
	p.click(row("Oslo") + " summary")
	p.sees(row("Oslo"), "Download failed: 127.0.0.1: SHA-256 mismatch")
	p.click(row("Oslo") + " .name")
	p.sees(fmt.Sprintf("dialog a[href=%q]", e.URLs()[0]), "Open in browser")
	p.checkInstalled(e, false)

	larger := [2]string{p.Path("large.zip"), "large.zip: Download failed: SHA-256 mismatch: the file is not " + e.Zip}
	for _, step := range [][2]string{larger, {served, "other content"}, larger, {good, "Installed."}} {
		p.chooseFile(step[0])
		p.until(fmt.Sprintf(`document.querySelector("#queue").textContent.includes(%q)`, step[1]))
	}
	p.checkInstalled(e, true)
	p.sees("footer", "Wrong downloads")
}

func queueWithAFailure(p *player) {
	lima := p.Add(fixtures.PackOptions{City: "Lima", PayloadSize: 100_000}, testhost.OnMega)
	kyiv := p.Add(fixtures.PackOptions{City: "Kyiv", PayloadSize: 200_000}, testhost.OnMega)
	faulty := p.Add(fixtures.PackOptions{City: "Oslo", EngineVersion: "5.7.0"})
	rome := p.Add(fixtures.PackOptions{City: "Rome"})
	p.Describe(gallery.Gallery{rome.Pack: {PackSHA256: rome.SHA256, Terms: "Not for sale in Rome."}})
	p.visit(p.Options())
	p.click(tick("Lima"), tick("Kyiv"), tick("Oslo"), tick("Rome"))
	p.sees("#selection", "4 cities · 0.4 MB")
	p.click("#install-ticked")
	for _, text := range []string{"Not for sale in Rome.", "For Lima; Kyiv; Oslo", "For 2 cities, you will be given a link"} {
		p.sees("dialog", text)
	}
	p.until(`document.querySelectorAll("#terms details").length === 1`)
	p.click("#accept", inDialog("install"))
	p.sees(row("Rome"), "Installed.")
	p.sees(row("Oslo"), "would crash your version")
	p.sees(row("Lima"), lima.Zip)
	p.sees(row("Kyiv")+fmt.Sprintf(" a[href=%q]", kyiv.Page()), "Open in browser")
	p.sees("#queue", "watching "+p.Path("Downloads"))

	p.Write("Downloads/"+lima.Zip, "PK, and no more")
	p.Write("Downloads/saved by the browser", testkit.Read(p.t, p.Path("packs", kyiv.Zip)))
	p.sees(row("Kyiv"), "Installed.")
	p.sees(row("Lima"), "is cut short")
	p.Write("Downloads/"+lima.Zip, testkit.Read(p.t, p.Path("packs", lima.Zip)))
	p.sees("#queue-count", "3 of 4 done, 1 failed")
	p.sees("#downloadable "+card("Oslo"), "Failed")
	for _, e := range []catalog.Entry{lima, kyiv, faulty, rome} {
		p.checkInstalled(e, e.City != "Oslo")
	}
	if len(p.Requests()) != 2 || !safefile.Exists(p.Path("Downloads/saved by the browser")) {
		p.t.Errorf("%d requests were made, or the player's file is gone", len(p.Requests()))
	}
}

func updateThenVerify(p *player) {
	p.installElsewhere(fixtures.PackOptions{City: "Oslo"})
	p.installElsewhere(fixtures.PackOptions{City: "Rome"})
	p.installElsewhere(fixtures.PackOptions{City: "Lima", Version: "1.0.3"})
	p.Add(fixtures.PackOptions{City: "Oslo", Version: "1.0.2"})
	p.Add(fixtures.PackOptions{City: "Rome", GameVersion: "2026.11"})
	p.Add(fixtures.PackOptions{City: "Lima"})
	p.ListOnly(p.Catalog.Entries[3:]...)
	opts := p.Options()
	opts.GameVersion = "2026.11"
	p.visit(opts)
	p.sees(card("Rome"), "Update to another build")
	p.sees("#for-all "+button("open"), "Update all (2)")
	p.click("#for-all "+button("open"), "#accept", inDialog("install"))
	p.sees("#restart .count", "2")
	p.click(card("Oslo"), inDialog("verify"))
	p.sees("#notes", "Oslo 1.0.2 is intact")

	p.window.expectPost(http.StatusConflict, "queue", `{"cities": ["Lima"], "action": "install", "accepted": true}`)
	p.click("#close", card("Lima"), "#accept", inDialog("install"))
	p.sees("#confirm", "Version 1.0.3 is installed")
	p.click("#confirm-yes")
	p.sees("#restart "+card("Lima"), "Version 1.0.1")
}

func doubleClick(p *player) {
	p.realTime = true
	p.installElsewhere(fixtures.PackOptions{City: "Oslo"})
	p.Write("game/LifePlay/Content/Modules/lpm_city_oslo/CREDITS.txt", "")
	p.installElsewhere(fixtures.PackOptions{City: "Oslo", Version: "1.0.2"})
	p.ListOnly()
	p.visit(p.Options())
	// A mouse's two clicks, and two at once, as from a key that bounces.
	twice := func(selector string) {
		p.sees(selector+":not([aria-disabled=true])", "")
		p.run(fmt.Sprintf(`[1, 2, 0].forEach((detail) => document.querySelector(%q).dispatchEvent(new MouseEvent("click", {detail, bubbles: true, cancelable: true})))`, selector))
	}
	p.click(card("Oslo"))
	twice(inDialog("rollback"))
	p.sees("#confirm", "Version 1.0.1")
	p.sees("#confirm", "That copy is damaged")
	shown, err := p.window.current().in.Backups(p.t.Context(), installer.City{Pack: "lpm_city_oslo"})
	testkit.OK(p.t, err)
	twice("#confirm-yes")
	p.sees("#notes", "Rolled back to 1.0.1")
	// A second tab that showed the same copy.
	p.window.expectPost(http.StatusNoContent, "queue", fmt.Sprintf(`{"cities": ["Oslo"], "action": "rollback", "backup": %q}`, shown[0].Path))
	p.sees("#notes", "so nothing was done")
	p.sees(card("Oslo"), "Version 1.0.1")

	p.click(inDialog("uninstall"), "#confirm-no")
	p.checkInstalled(catalog.Entry{Pack: "lpm_city_oslo"}, true)
	p.click(inDialog("uninstall"), "#confirm-yes")
	p.sees("#notes", "Uninstalled Oslo")
	p.click("#close", "#unavailable "+card("Oslo"), inDialog("rollback"), "#confirm-yes")
	p.sees("#restart "+card("Oslo"), "Version 1.0.2")
}

func statesOnCards(p *player) {
	p.installElsewhere(fixtures.PackOptions{City: "Oslo"})
	p.Write("game/LifePlay/Mods/lpm_city_paris/lpm_city_paris.uplugin", `{"VersionName": "1.5.1", "FriendlyName": "Paris"}`)
	p.Add(fixtures.PackOptions{City: "Rome"})
	p.visit(p.Options())
	p.sees(card("Paris"), "Not checked")
	p.sees("#downloadable", "Rome")

	p.installElsewhere(fixtures.PackOptions{City: "Rome", Version: "1.0.2"})
	p.Write("game/LifePlay/Content/Modules/lpm_city_oslo/CREDITS.txt", "")
	p.Write("game/LifePlay/Mods/Paris - Copy/lpm_city_paris.uplugin", `{}`)
	p.run(`dispatchEvent(new Event("focus"))`)
	p.sees("#restart", "Rome")
	p.sees("#installed "+card("Oslo"), "Damaged")
	p.sees(card("Paris"), "Another copy")
}

func markup(p *player) {
	const text = `<img src=x onerror="document.title=1"><b>&amp;'`
	p.Catalog.Licences["osm"] = catalog.Licence{Title: text, File: "markup.txt"}
	p.Write("markup.txt", "Terms: "+text)
	e := p.Add(fixtures.PackOptions{City: text, ID: "lpm_city_markup"})
	p.Add(fixtures.PackOptions{City: "Unsafe"}, func(e *catalog.Entry) { e.Pack = "<b>" })
	p.Describe(gallery.Gallery{e.Pack: {Country: text, PackSHA256: e.SHA256, Terms: "Own: " + text}})
	p.visit(p.Options())
	p.sees("#downloadable .name", text)
	p.click(card("Unsafe"), "#notes summary")
	p.sees("#notes", `"<b>"`)
	p.click("#close", "#downloadable button", "#terms summary", "#technical summary")
	for selector, want := range map[string]string{"h2": "City map: " + text, "#technical": text + ".zip", "h4": text, "article": "Own: " + text, "pre": "Terms: " + text} {
		p.sees("dialog "+selector, want)
	}
	p.click("#accept", inDialog("install"))
	p.sees("#queue", "play "+text)
	p.until(`!document.querySelector("b, img[src=x]") && document.title !== "1"`)
}

func rememberedSetup(p *player) {
	p.Add(fixtures.PackOptions{City: "Oslo"})
	p.Write("bare/LifePlay/notes.txt", "")
	p.Write("game/LifePlay.exe", "")
	answer := func(field, value string) {
		p.do(chromedp.SetValue(chromedp.CSS(field), value))
		p.click("#setup-save")
	}
	unset := installer.Options{Saved: p.Path("saved")}
	p.visit(unset)
	p.sees("#setup", "Where is LifePlay?")
	answer("#setup-game", p.Path("bare"))
	p.sees("#setup", "Is this the game?")
	p.window.expectPost(http.StatusConflict, "queue", installOslo)
	// A wrong list is named as such, and the game's folder stays in its field.
	p.do(chromedp.SetValue(chromedp.CSS("#setup-index"), "my list"))
	answer("#setup-game", `"`+p.Path("game", "LifePlay.exe")+`"`)
	p.sees("#setup-problem", "There is no list of cities at my list.")
	p.until(`document.activeElement.id === "setup-index"`)
	answer("#setup-index", " ")
	p.sees("#setup-problem", "extract the whole zip")
	answer("#setup-index", p.Dir)
	p.sees("#downloadable", "Oslo")
	p.window.end()
	p.sees("#ended", "City maps has ended")
	p.until(`!document.querySelector("#list").checkVisibility()`)

	p.visit(unset)
	p.click("footer summary")
	p.sees("footer", p.Path(catalog.FileName))
	p.click("#change-setup")
	answer("#setup-game", p.Path("packs"))
	p.sees("#setup-problem", "The game is not in")
	answer("#setup-game", p.Path("bare"))
	p.click("#setup-anyway")
	p.sees("#warnings", "doesn't look like the game")
	p.visit(unset)
	p.sees("footer", p.Path("bare", "LifePlay"))
}

func keyboard(p *player) {
	e := p.Add(fixtures.PackOptions{City: "Łódź", ID: "lpm_city_lodz"})
	facts := gallery.Gallery{e.Pack: {Country: "Poland", Width: 4200, Height: 3140, Buildings: 12345}}
	for i := range 279 {
		e.City, e.Pack = fmt.Sprint("Town ", i), fmt.Sprint("lpm_city_town", i)
		p.Catalog.Entries, facts[e.Pack] = append(p.Catalog.Entries, e), gallery.City{Country: []string{"Peru", "Côte d'Ivoire"}[i%2]}
	}
	p.Publish()
	p.Describe(facts)
	p.visit(p.Options())
	p.sees("#downloadable .count", "280")
	p.sees(card("Łódź"), "4.2 × 3.1 km · 12,345 buildings")
	p.sees("#downloadable", odbl.Attribution)
	p.until(`((loaded) => loaded[0] && !loaded.at(-1))([...document.querySelectorAll("#list img")].map((i) => i.naturalWidth))`)
	focused := func(selector string) {
		p.t.Helper()
		p.until(fmt.Sprintf("document.activeElement.matches(%q)", selector))
	}
	p.do(chromedp.KeyEvent(kb.ArrowDown + kb.ArrowRight + kb.ArrowDown + kb.ArrowUp + kb.Enter))
	p.sees("dialog", "City map: Town 0")
	p.do(chromedp.KeyEvent(kb.Escape))
	focused(card("Town 0"))
	p.do(chromedp.KeyEvent(" " + kb.ArrowRight + " " + kb.Tab))
	p.sees("#selection", "2 cities")
	focused("#install-ticked")
	p.do(chromedp.KeyEvent(kb.Tab + kb.Enter + kb.Home + kb.ArrowUp + "cote d"))
	p.sees("#downloadable .count", "139")
	p.do(chromedp.KeyEvent(strings.Repeat(kb.Backspace, 6) + kb.Tab + "Peru"))
	p.sees("#downloadable .count", "140")

	p.do(chromedp.Focus(chromedp.CSS("#search")), chromedp.KeyEvent("lodx"))
	p.sees("#no-match", "No city in Peru matches “lodx”.")
	p.do(chromedp.KeyEvent(kb.Tab+kb.Home), chromedp.Focus(chromedp.CSS("#search")))
	p.sees("#no-match", "Showing “Łódź” instead.")
	p.do(chromedp.KeyEvent(kb.End + strings.Repeat(kb.Backspace, 4) + "lodz" + kb.Enter))
	p.sees("dialog", testhost.LicenceTitle)
	p.sees("#accept:enabled", "")
	// From the last licence, since Tab also stops at a column that is long enough to scroll.
	p.do(chromedp.Focus(chromedp.CSS("#terms summary")), chromedp.KeyEvent(kb.Tab+" "+kb.Tab+kb.Tab+kb.Enter))
	p.sees("#queue", "Installed.")
	focused("#restart " + card("Łódź"))
}

func searchByPlace(p *player) {
	for _, name := range []string{"NYC", "AWestNewYork", "LA", "Lagos"} {
		p.Add(fixtures.PackOptions{City: name})
	}
	p.Describe(gallery.Gallery{p.Add(fixtures.PackOptions{City: "Bali"}).Pack: {Place: "Denpasar"}})
	p.visit(p.Options())
	p.sees(card("LA")+" .name", "Los Angeles")
	p.sees(card("Bali")+" .name", "Bali")
	p.sees("footer", gallery.PlacesCredit)
	p.do(chromedp.KeyEvent("new york"))
	p.until(`[...document.querySelectorAll("button.city")].map((b) => b.dataset.city).join() === "NYC,AWestNewYork"`)
	p.do(chromedp.KeyEvent(kb.Enter))
	p.sees("dialog", "City map: New York City")
}
