package window

import (
	"fmt"
	"net/http"
	"os"

	"github.com/chromedp/chromedp"
	"github.com/chromedp/chromedp/kb"

	"github.com/lifeplay-revival/reprise/fixtures"
	"github.com/lifeplay-revival/reprise/installer"
	"github.com/lifeplay-revival/reprise/internal/catalog"
	"github.com/lifeplay-revival/reprise/internal/testutil/testhost"
	"github.com/lifeplay-revival/reprise/internal/testutil/testkit"
)

// doubleClicked returns the options of a player who gives no flag but those that keep a test in its folder.
func (p *player) doubleClicked() installer.Options {
	opts := p.Options()
	opts.Index, opts.GameVersion = "", ""
	return opts
}

func (p *player) lacks(selector string) {
	p.t.Helper()
	p.until(fmt.Sprintf("![...document.querySelectorAll(%q)].some(e => e.checkVisibility())", selector))
}

func firstStartAsksTheVersion(p *player) {
	p.UpdateGame("the build of 2026")
	fitting := p.Add(fixtures.PackOptions{City: "Oslo"})
	p.Add(fixtures.PackOptions{City: "Oslo", Version: "1.0.2", GameVersion: "2027.1"})
	p.Add(fixtures.PackOptions{City: "Zagreb", GameVersion: "2027.1"})
	p.Bundle("game")
	p.visit(p.doubleClicked())
	p.sees("#version-choices", "2027.1")
	p.click(card("Zagreb"))
	p.sees("#notes", "Nothing can be installed until")
	p.lacks(inDialog("install"))
	p.window.expectPost(http.StatusNoContent, "queue", `{"cities": ["Zagreb"], "action": "install", "accepted": true}`)
	p.sees("#queue-count", "1 failed")
	p.click(inDialog("version"))
	p.until(`document.activeElement.id === "version-typed"`)
	p.do(chromedp.KeyEvent("2026" + kb.Enter))
	p.sees("#version-problem", "such as 2026.10.2.2a")

	p.click("#version-choices button:last-child")
	p.sees("#unavailable "+card("Zagreb"), "It needs LifePlay 2027.1 or newer")
	p.lacks("#version")
	p.click(card("Oslo"), "#accept", inDialog("install"))
	p.sees("#restart "+card("Oslo"), "Version "+fitting.Version)

	p.visit(p.doubleClicked())
	p.sees("footer", testhost.GameVersion)
	p.lacks("#version")
}

func updatedGame(p *player) {
	p.UpdateGame("the build of 2026")
	p.installElsewhere(fixtures.PackOptions{City: "Oslo"})
	p.installElsewhere(fixtures.PackOptions{City: "Rome"})
	p.Add(fixtures.PackOptions{City: "Oslo", Version: "1.0.2", GameVersion: "2027.1"})
	p.Bundle("game")
	p.visit(p.doubleClicked())
	p.sees("#installed "+card("Oslo"), "Version 1.0.1")
	p.lacks("#version, #for-all " + button("open"))

	p.UpdateGame("the longer build of 2027")
	p.run(`dispatchEvent(new Event("focus"))`)
	p.sees("#version", "The game has changed since you said that it was "+testhost.GameVersion)
	p.click("#version-choices button:first-child")
	p.sees(card("Rome"), "Doesn't fit this game")
	p.click("#for-all "+button("open"), "#accept", inDialog("install"))
	p.sees("#restart "+card("Oslo"), "Version 1.0.2")
	p.click(card("Oslo"), inDialog("rollback"))
	p.sees("#confirm", "None of the versions that are kept would work in this game.")
	p.lacks("#confirm-yes")

	// The maintainers have named the next build, so nobody is asked.
	p.Catalog.AddBuilds(catalog.Build{Version: "2027.2", Fingerprint: p.UpdateGame("a third build")})
	p.Publish()
	p.visit(p.doubleClicked())
	p.sees("footer", "2027.2, recognised by its files")
	p.lacks("#version")

	p.UpdateGame("a fourth build, which nobody has named")
	p.visit(p.doubleClicked())
	p.sees("#version", "Your game's files are not those of 2027.2")
}

func withdrawals(p *player) {
	p.Add(fixtures.PackOptions{City: "Lyon"})
	p.installElsewhere(fixtures.PackOptions{City: "Lyon", Version: "1.0.2"})
	p.Add(fixtures.PackOptions{City: "Agen"})
	p.Write("game/LifePlay/Config/"+catalog.IndexName, testkit.Read(p.t, p.Path(catalog.IndexName)))
	p.Bundle("game")
	p.Withdraw("Agen", "Lyon@1.0.2")
	for _, handler := range []http.HandlerFunc{nil, respond(http.StatusServiceUnavailable, "")} {
		p.Serve(handler)
		p.visit(p.doubleClicked())
		p.sees("#unavailable "+card("Agen"), "It was withdrawn.")
		p.sees(card("Lyon"), "Withdrawn")
	}
	p.sees("#warnings", "New cities may be missing.")
	p.until(`!document.querySelector("#warnings").innerText.includes("503")`)
	p.Serve(nil)
	p.click(card("Lyon"), "#accept")
	p.sees(inDialog("install"), "Go back to 1.0.1")
	p.click(inDialog("install"))
	p.sees("#restart "+card("Lyon"), "Version 1.0.1")
}

func repairAndLicence(p *player) {
	p.Bundle("game")
	p.installElsewhere(fixtures.PackOptions{City: "Oslo"})
	testkit.OK(p.t, os.Remove(p.Path("saved/Downloads", p.Catalog.Entries[0].Zip)))
	p.Write(osloCredits, "")
	p.Add(fixtures.PackOptions{City: "Oslo", Version: "1.0.2"})
	p.Write(testhost.LicenceFile, "Making sure you're not a bot")
	p.visit(p.doubleClicked())
	p.click(card("Oslo"))
	p.sees("#terms", "Licence text not found")
	p.click(inDialog("repair"))
	p.sees("#notes", "Repaired.")
	p.sees("#restart "+card("Oslo"), "Version 1.0.1")
}
