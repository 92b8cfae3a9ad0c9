// Package headless starts Chromium for the browser tests and for screenshots.
package headless

import (
	"context"
	"errors"
	"fmt"
	"os/exec"
	"testing"
	"time"

	"github.com/chromedp/cdproto/emulation"
	"github.com/chromedp/chromedp"

	"github.com/lifeplay-revival/reprise/internal/testutil/testenv"
)

var programs = []string{"chromium", "chromium-browser", "google-chrome"}

// Start launches Chromium and returns the chromedp context of its one tab. stop ends it.
func Start(ctx context.Context) (tab context.Context, stop func(), err error) {
	for _, name := range programs {
		if path, err := exec.LookPath(name); err == nil {
			return launch(ctx, path)
		}
	}
	return nil, nil, errors.New("chromium is not installed")
}

// ForTest is Start for a test, which it skips without Chromium. The tab lasts as long as
// the test, and five minutes at most, so that a wait that never ends is a failure.
func ForTest(t testing.TB) context.Context {
	t.Helper()
	tab, stop, err := launch(context.Background(), testenv.Program(t, programs...))
	if err != nil {
		t.Fatal(err)
	}
	t.Cleanup(stop)
	tab, cancel := context.WithTimeout(tab, 5*time.Minute)
	t.Cleanup(cancel)
	return tab
}

func launch(ctx context.Context, path string) (context.Context, func(), error) {
	// chromedp adds --no-sandbox itself, and only for root.
	allocator, stopAllocator := chromedp.NewExecAllocator(ctx, append(chromedp.DefaultExecAllocatorOptions[:],
		chromedp.ExecPath(path), chromedp.DisableGPU, chromedp.WindowSize(1280, 900),
		chromedp.Flag("disable-quic", true), chromedp.Flag("disable-component-update", true))...)
	tab, closeTab := chromedp.NewContext(allocator)
	stop := func() {
		closeTab()
		stopAllocator()
	}
	if err := chromedp.Do(tab); err != nil {
		stop()
		return nil, nil, fmt.Errorf("starting %s: %w", path, err)
	}
	return tab, stop, nil
}

// SetDark makes the tab prefer dark colours, or light ones.
func SetDark(tab context.Context, dark bool) error {
	scheme := &emulation.MediaFeature{Name: "prefers-color-scheme", Value: "light"}
	if dark {
		scheme.Value = "dark"
	}
	_, err := chromedp.Call(tab, emulation.SetEmulatedMedia, emulation.SetEmulatedMediaParams{Features: []*emulation.MediaFeature{scheme}})
	return err
}
