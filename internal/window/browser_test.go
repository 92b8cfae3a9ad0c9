package window

import (
	"context"
	"fmt"
	"strings"
	"testing"
	"time"

	cdppage "github.com/chromedp/cdproto/page"
	"github.com/chromedp/cdproto/runtime"
	"github.com/chromedp/chromedp"

	"github.com/lifeplay-revival/reprise/fixtures"
	"github.com/lifeplay-revival/reprise/installer"
	"github.com/lifeplay-revival/reprise/internal/catalog"
	"github.com/lifeplay-revival/reprise/internal/safefile"
	"github.com/lifeplay-revival/reprise/internal/testutil/headless"
	"github.com/lifeplay-revival/reprise/internal/testutil/testhost"
	"github.com/lifeplay-revival/reprise/internal/testutil/testkit"
)

// A player has a host, and a tab in which to open its window.
type player struct {
	*testhost.Host
	t      *testing.T
	tab    context.Context
	window *launched
	// realTime keeps the page's own delays, for a test that is about them.
	realTime bool
}

// shortenDelays makes the page wait a tenth as long for a double click and between two polls.
// Longer timeouts are chromedp's own, and stay as they are.
const shortenDelays = `if (location.hash === "#quick") {
	const wait = setTimeout;
	window.setTimeout = (f, ms, ...args) => wait(f, ms >= 500 && ms <= 3000 ? ms / 10 : ms, ...args);
}`

func (p *player) do(steps ...chromedp.Action[chromedp.Void]) {
	p.t.Helper()
	ctx, cancel := context.WithTimeout(p.tab, 30*time.Second)
	defer cancel()
	if err := chromedp.Do(ctx, steps...); err != nil {
		text, _ := chromedp.Run(p.tab, chromedp.Evaluate[string]("document.body.innerText"))
		p.t.Fatalf("%v; the page says:\n%.1500s", err, strings.Join(strings.Fields(text), " "))
	}
}

func (p *player) visit(opts installer.Options) {
	p.t.Helper()
	p.window = launch(p.t, p.Host, opts, time.Hour)
	address := p.window.address
	if !p.realTime {
		address += "#quick"
	}
	p.do(chromedp.Navigate(address))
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
		p.sees(selector+":not(:disabled, [aria-disabled=true])", "")
		p.run(fmt.Sprintf(`document.querySelector(%q).scrollIntoView({block: "center"})`, selector))
		p.do(chromedp.Click(chromedp.CSS(selector)))
	}
}

func card(city string) string { return fmt.Sprintf("[data-city=%q]", city) }

func button(action string) string   { return fmt.Sprintf("[data-action=%q]", action) }
func inDialog(action string) string { return "dialog " + button(action) }

func tick(city string) string { return card(city) + " + .tick" }
func row(city string) string  { return fmt.Sprintf("[data-job=%q]", city) }

// installElsewhere does what a terminal would.
func (p *player) installElsewhere(pack fixtures.PackOptions) {
	p.t.Helper()
	p.Add(pack)
	in, err := installer.Open(p.t.Context(), p.Options())
	testkit.OK(p.t, err)
	c, err := in.City(pack.City)
	testkit.OK(p.t, err)
	_, err = in.Install(p.t.Context(), c, installer.GetOptions{})
	testkit.OK(p.t, err)
}

// chooseFile answers the file picker that the dialog's button opens.
func (p *player) chooseFile(path string) {
	p.t.Helper()
	p.sees(inDialog("choose")+":not([aria-disabled=true])", "Choose file…")
	p.run(fmt.Sprintf(`document.querySelector(%q).click()`, inDialog("choose")))
	p.do(chromedp.SetUploadFiles(chromedp.CSS("#file"), []string{path}))
}

// inView waits until the middle of the element can be seen, with nothing over it.
func (p *player) inView(selector string) {
	p.t.Helper()
	p.until(fmt.Sprintf(`((e) => { const r = e?.getBoundingClientRect(); return r && e.contains(document.elementFromPoint(r.x + r.width / 2, r.y + r.height / 2)) })(document.querySelector(%q))`, selector))
}

func (p *player) resize(width, height int64) {
	p.do(chromedp.EmulateViewport(width, height))
	p.t.Cleanup(func() { p.do(chromedp.EmulateViewport(1280, 900)) })
}

func (p *player) run(script string) {
	p.t.Helper()
	p.until("(" + script + ", true)")
}

func (p *player) checkInstalled(e catalog.Entry, want bool) {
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
	testkit.OK(t, err)
	_, err = chromedp.Call(tab, cdppage.AddScriptToEvaluateOnNewDocument, cdppage.AddScriptToEvaluateOnNewDocumentParams{Source: shortenDelays})
	testkit.OK(t, err)
	for name, story := range map[string]func(*player){
		"consent and install": consentAndInstall, "cancel and resume": cancelAndResume, "chosen file": chosenFile,
		"queue with a failure": queueWithAFailure, "update then verify": updateThenVerify, "double click": doubleClick,
		"states on cards": statesOnCards, "markup": markup, "set-up": rememberedSetup, "keyboard": keyboard,
		"failed downloads": failedDownloads, "consent takes a click of its own": consentTakesItsOwnClick, "moved game": movedGame,
		"roll back past a repair": rollBackPastARepair, "search": searchByPlace, "cancelled save": cancelledSave,
		"first start asks the version": firstStartAsksTheVersion, "updated game": updatedGame, "withdrawals": withdrawals,
		"repair and licence": repairAndLicence, "rows stay under the pointer": rowsStayUnderThePointer,
	} {
		t.Run(name, func(t *testing.T) { story(&player{Host: testhost.New(t, memoryDir(t)), t: t, tab: tab}) })
	}
}
