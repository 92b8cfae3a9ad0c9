package report_test

import (
	"net/url"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"testing"

	"github.com/chromedp/chromedp"
	"github.com/chromedp/chromedp/kb"

	"github.com/lifeplay-revival/reprise/cmd/reprise/internal/report"
	"github.com/lifeplay-revival/reprise/internal/testutil/headless"
	"github.com/lifeplay-revival/reprise/odbl"
)

const markup = `"><img src=x onerror="document.title='run'"></script><i>&amp;`

func TestInABrowser(t *testing.T) {
	tab := headless.ForTest(t)
	first := t.TempDir()
	hostile, orleans, tokyo := city(t, first, markup, 5), city(t, first, "Orléans", 90), city(t, first, "Tokyo", 700)
	hostile.State, hostile.Steps, hostile.Warnings = markup, []string{markup}, []string{markup}
	hostile.Source = odbl.Source{File: markup, SHA256: markup, Collection: markup, CollectionURL: "javascript:alert(1)", Date: markup}
	orleans.State = "packed"
	written(t, first, report.Page{
		Notes: []string{markup}, Failures: []report.Failure{{City: markup, Cause: markup, Next: markup}},
		Cities: []report.City{tokyo, hostile, orleans},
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
		got := ask(t, `[".who", ".cause", "#notes li", "h3", ".state", ".warnings li", "ol li", "code"]
			.map(s => document.querySelector(s).textContent)`)
		if !slices.Equal(got, slices.Repeat([]string{markup}, 8)) {
			t.Errorf("got %q", got)
		}
	})
	t.Run("pictures and links follow the folder", func(t *testing.T) {
		widths := ask(t, `Promise.all([...document.images].map(i => (i.loading = "eager", i.decode()).then(() => "" + i.naturalWidth)))`)
		if !slices.Equal(widths, []string{"960", "960", "960"}) {
			t.Errorf("pictures are %q wide", widths)
		}
		links := ask(t, `[...document.querySelectorAll("details a")].map(a => decodeURIComponent(a.pathname))`)
		if len(links) != 3 || !strings.HasSuffix(links[2], "/moved #2 é/"+filepath.Base(tokyo.GeoJSON.Path)) {
			t.Errorf("links: %q", links)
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
		erase := strings.Repeat(kb.Backspace, 10)
		press(t, "/"+kb.Backspace+"ORLEA", "Orléans") // chromedp types a key even if the page took it
		press(t, "x")
		press(t, erase+tokyo.GeoJSON.SHA256[:8], "Tokyo")
		press(t, erase, markup, "Orléans", "Tokyo")
		press(t, kb.Tab+kb.ArrowDown, markup)
		press(t, kb.End, "Orléans")
		press(t, kb.Home+kb.Tab+kb.ArrowDown+kb.ArrowDown, "Tokyo", "Orléans", markup)
		press(t, kb.Tab+kb.Enter, markup, "Orléans", "Tokyo")
	})
}
