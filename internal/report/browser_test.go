package report_test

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

	installer "github.com/lifeplay-revival/reprise/cmd/reprise/internal/oldindex"
	"github.com/lifeplay-revival/reprise/cmd/reprise/internal/records"
	"github.com/lifeplay-revival/reprise/cmd/reprise/internal/report"
	"github.com/lifeplay-revival/reprise/cmd/reprise/internal/state"
	"github.com/lifeplay-revival/reprise/internal/testutil/headless"
	"github.com/lifeplay-revival/reprise/odbl"
)

const markup = `"><img src=x onerror="document.title='run'"></script><i>&amp;`

func TestInABrowser(t *testing.T) {
	tab := headless.ForTest(t)
	first := t.TempDir()
	hostile, lodz, tokyo := converted(t, first, markup, 5), converted(t, first, "Łódź", 90), converted(t, first, "Tokyo", 700)
	hostile.State, hostile.Failure, hostile.Warnings = state.OutOfDate, records.Failure{Cause: markup, Next: markup}, []string{markup}
	hostile.Conversion.Source = odbl.Source{File: markup, SHA256: markup, Collection: markup, CollectionURL: "javascript:alert(1)", Date: markup}
	hostile.Entry = installer.Entry{Zip: markup, Page: "javascript:alert(1)"}
	hostile.InIndex = true
	written(t, state.View{
		Dir: first, Produced: true, Notes: []string{markup},
		Cities: []*state.City{hostile, lodz, failed("Orléans", "is a web page", ""), packed(tokyo, "lpm_city_edo-1.0.2-for-LifePlay-2026.1.zip")},
	})
	dir := filepath.Join(t.TempDir(), "moved #2 é")
	must(t, os.Rename(first, dir))
	address := url.URL{Scheme: "file", Path: "/" + strings.TrimPrefix(filepath.ToSlash(filepath.Join(dir, report.FileName)), "/")}
	must(t, chromedp.Do(tab, chromedp.Navigate(address.String())))

	ask := func(t *testing.T, expression string) []string {
		t.Helper()
		values, err := chromedp.Run(tab, chromedp.Evaluate[[]string](expression, chromedp.EvalAwaitPromise))
		must(t, err)
		return values
	}
	// Keys are all that the steps use, so they also show that the page needs no mouse.
	press := func(t *testing.T, keys string, want ...string) {
		t.Helper()
		must(t, chromedp.Do(tab, chromedp.KeyEvent(keys)))
		got := ask(t, `[...document.querySelectorAll("article")].filter(e => e.offsetHeight).map(e => e.querySelector("h3").textContent)`)
		if !slices.Equal(got, want) {
			t.Fatalf("after %q the gallery shows %q, want %q", keys, got, want)
		}
	}

	t.Run("markup stays text", func(t *testing.T) {
		if made := ask(t, `[...document.querySelectorAll("i, img[src=x], a[href^=javascript]")].map(e => e.outerHTML)`); len(made) > 0 {
			t.Errorf("a name became %q", made)
		}
		got := ask(t, `[".who", ".cause", "#notes li", "h3", ".warnings li", "article code"]
			.map(s => document.querySelector(s).textContent)`)
		if !slices.Equal(got, slices.Repeat([]string{markup}, 6)) {
			t.Errorf("got %q", got)
		}
	})
	t.Run("pictures and links follow the folder", func(t *testing.T) {
		widths := ask(t, `Promise.all([...document.images].map(i => (i.loading = "eager", i.decode()).then(() => "" + i.naturalWidth)))`)
		if !slices.Equal(widths, []string{"800", "800", "800"}) {
			t.Errorf("pictures are %q wide", widths)
		}
		links := ask(t, `[...document.querySelectorAll("details a")].map(a => decodeURIComponent(a.pathname))`)
		if len(links) != 3 || !strings.HasSuffix(links[2], "/moved #2 é/"+filepath.Base(tokyo.Conversion.GeoJSON.Path)) {
			t.Errorf("links: %q", links)
		}
	})
	t.Run("the uploads are copied", func(t *testing.T) {
		got := ask(t, `new Promise(done => {
			navigator.clipboard.writeText = async text => done([text]);
			document.getElementById("copy").click();
		})`)
		if want := "lpm_city_edo-1.0.2-for-LifePlay-2026.1.zip\t139000123\t" + tokyo.Pack().SHA256 + "\n"; got[0] != want {
			t.Errorf("got %q, want %q", got[0], want)
		}
	})
	t.Run("both themes", func(t *testing.T) {
		var colours []string
		for _, dark := range []bool{true, false} {
			must(t, headless.SetDark(tab, dark))
			colours = append(colours, ask(t, `[getComputedStyle(document.body).backgroundColor]`)...)
		}
		if colours[0] == colours[1] {
			t.Errorf("dark and light are both %s", colours[0])
		}
	})
	t.Run("filter and sort", func(t *testing.T) {
		// Only the last key is typed, since each takes a frame to draw.
		filter := func(text, key string, want ...string) {
			t.Helper()
			ask(t, fmt.Sprintf(`document.activeElement.value = %q, []`, text))
			press(t, key, want...)
		}
		press(t, "/"+kb.Backspace+"Q") // chromedp types a key even if the page took it
		filter("ORLE", "A", "Orléans")
		filter("lod", "z", "Łódź")
		filter("łod", "z", "Łódź")
		filter("city_ed", "o", "Tokyo")
		filter("l", "a") // not the la of LifePlay
		filter("web pag", "e", "Orléans")
		filter(tokyo.Conversion.GeoJSON.SHA256[:8], " ", "Tokyo")
		filter("x", kb.Backspace, markup, "Łódź", "Tokyo", "Orléans")
		press(t, kb.Tab+kb.ArrowDown, markup)
		press(t, kb.ArrowDown, markup) // in the index, although out of date
		press(t, kb.ArrowDown, "Łódź", "Tokyo", "Orléans")
		press(t, kb.End, "Łódź")
		press(t, kb.Home+kb.Tab+strings.Repeat(kb.ArrowDown, 3), "Tokyo", "Łódź", markup, "Orléans")
		press(t, kb.Tab+" ", markup, "Łódź", "Tokyo", "Orléans")
	})
	t.Run("the address keeps them", func(t *testing.T) {
		press(t, kb.Tab+"/"+kb.Backspace+"z", "Łódź", "Tokyo")
		kept := ask(t, `[location.href]`)[0]
		if !strings.HasSuffix(kept, "#q=z&sort=buildings&reverse=1") {
			t.Errorf("the address is %s", kept)
		}
		must(t, chromedp.Do(tab, chromedp.Navigate("about:blank"), chromedp.Navigate(strings.TrimSuffix(kept, "&reverse=1"))))
		press(t, kb.Shift, "Tokyo", "Łódź")
		ask(t, `document.querySelector(".legend a").click(), []`)
		press(t, kb.Shift, "Orléans")
		ask(t, `new Promise(done => (addEventListener("hashchange", () => done([])), history.back()))`)
		press(t, kb.Shift, "Tokyo", "Łódź")
	})
}
