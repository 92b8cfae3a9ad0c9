package report

import (
	"fmt"
	"net/url"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"testing"

	"github.com/chromedp/chromedp"
	"github.com/chromedp/chromedp/kb"

	"github.com/lifeplay-revival/reprise/internal/campaign"
	"github.com/lifeplay-revival/reprise/internal/testutil/headless"
	"github.com/lifeplay-revival/reprise/internal/testutil/testkit"
)

const markup = `"><img src=x onerror="document.title='run'"></script> --flag<i>&amp;`

func TestInABrowser(t *testing.T) {
	tab := headless.ForTest(t)
	w := newWorld(t, "Agen", "Łódź", "Tokyo")
	testkit.Write(t, w.zip("Orléans"), "<html>Quota exceeded</html>")
	w.produce()
	f := w.open(false)
	f.Notes = []campaign.Note{{Text: markup}, {City: "Agen", Text: markup}}
	f.Problems = []campaign.Problem{{Subject: markup, Cause: markup, Next: markup}}
	tokyo := f.Cities[2].Plan.Current
	w.report(f)

	dir := filepath.Join(w.root, "moved #2 é")
	testkit.OK(t, os.Rename(w.dir, dir))
	address := url.URL{Scheme: "file", Path: "/" + strings.TrimPrefix(filepath.ToSlash(filepath.Join(dir, FileName)), "/")}
	testkit.OK(t, chromedp.Do(tab, chromedp.Navigate(address.String())))

	ask := func(t *testing.T, expression string) []string {
		t.Helper()
		values, err := chromedp.Run(tab, chromedp.Evaluate[[]string](expression, chromedp.EvalAwaitPromise))
		testkit.OK(t, err)
		return values
	}
	expect := func(t *testing.T, expression string, want ...string) {
		t.Helper()
		if got := ask(t, expression); !slices.Equal(got, want) {
			t.Errorf("got %q, want %q", got, want)
		}
	}
	const shownCities = `[...document.querySelectorAll("article")].filter(e => e.offsetHeight).map(e => e.querySelector("h3").textContent)`
	press := func(t *testing.T, keys string, want ...string) {
		t.Helper()
		testkit.OK(t, chromedp.Do(tab, chromedp.KeyEvent(keys)))
		expect(t, shownCities, want...)
	}

	t.Run("markup stays text", func(t *testing.T) {
		expect(t, `[...document.querySelectorAll("i, img[src=x]")].map(e => e.outerHTML)`)
		expect(t, `[".who", ".cause", ".next span", "#notes li", ".warnings li"].map(s => document.querySelector(s).textContent)`, slices.Repeat([]string{markup}, 5)...)
	})
	t.Run("pictures follow the folder", func(t *testing.T) {
		expect(t, `Promise.all([...document.images].map(i => (i.loading = "eager", i.decode()).then(() => "" + i.naturalWidth)))`, "800", "800", "800")
	})
	t.Run("one click copies", func(t *testing.T) {
		const copied = `new Promise(done => {
			navigator.clipboard.writeText = async text => done([text]);
			document.querySelector(%q).click();
		})`
		expect(t, fmt.Sprintf(copied, ".command button"), "reprise publish --config "+filepath.Join(w.root, "reprise.toml")+" --to https://HOST/OWNER/REPO")
		testkit.Has(t, ask(t, fmt.Sprintf(copied, "#uploads button"))[0], fmt.Sprintf("\n%s\t%d\t%s\n", tokyo.Zip, tokyo.Bytes, tokyo.SHA256))
	})
	t.Run("filter and sort with the keyboard", func(t *testing.T) {
		// Only the last key is typed, since each takes a frame to draw.
		filter := func(text, key string, want ...string) {
			t.Helper()
			ask(t, fmt.Sprintf(`document.activeElement.value = %q, []`, text))
			press(t, key, want...)
		}
		press(t, "/"+kb.Backspace+"Q") // chromedp types a key even if the page took it.
		filter("ORLE", "A", "Orléans")
		filter("lod", "z", "Łódź")
		filter(tokyo.SHA256[:8], " ", "Tokyo")
		filter("x", kb.Backspace, "Agen", "Tokyo", "Łódź", "Orléans")
		press(t, kb.Tab+kb.ArrowDown, "Agen") // with warnings
		press(t, kb.End, "Agen", "Tokyo", "Łódź")
		press(t, kb.Tab+strings.Repeat(kb.ArrowDown, 3), "Tokyo", "Łódź", "Agen")
		expect(t, `[location.hash]`, "#show=packed&sort=buildings")
	})
	t.Run("a link reaches a card that the filter hid, and Back restores the filter", func(t *testing.T) {
		const afterNavigating = `new Promise(done => (addEventListener("hashchange", () => done([])), %s))`
		ask(t, fmt.Sprintf(afterNavigating, `document.querySelector("#failures a").click()`))
		expect(t, `[...document.querySelectorAll(":target h3")].filter(e => e.offsetHeight && e.getBoundingClientRect().bottom < innerHeight).map(e => e.textContent)`, "Orléans")
		ask(t, fmt.Sprintf(afterNavigating, `history.back()`))
		expect(t, shownCities, "Tokyo", "Łódź", "Agen")
	})
}
