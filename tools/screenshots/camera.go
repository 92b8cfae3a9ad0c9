package main

import (
	"bytes"
	"context"
	"fmt"
	"image/png"
	"os"
	"path/filepath"
	"strings"

	"github.com/chromedp/chromedp"

	"github.com/lifeplay-revival/reprise/internal/safefile"
)

// A camera saves pictures of a browser's tab.
type camera struct {
	tab context.Context
	dir string
	// private is the name of this run's temporary folder. A page that shows it is refused.
	private string
}

type step = chromedp.Action[chromedp.Void]

// script is the step that runs some JavaScript, and awaits it.
func script(source string) step {
	return chromedp.Func(func(ctx context.Context, t *chromedp.Target) error {
		_, err := chromedp.Evaluate[bool]("(async () => { await ("+source+"); return true })()", chromedp.EvalAwaitPromise)(ctx, t)
		return err
	})
}

func (c camera) shoot(name string, steps ...step) error {
	picture, err := c.capture(steps)
	if err != nil {
		return fmt.Errorf("%s: %w", name, err)
	}
	if err := os.MkdirAll(c.dir, 0o777); err != nil {
		return err
	}
	path := filepath.Join(c.dir, name)
	if err := safefile.Write(path, picture); err != nil {
		return err
	}
	fmt.Println(path)
	return nil
}

func (c camera) capture(steps []step) ([]byte, error) {
	stopAnimations := script(`document.getAnimations().forEach((a) => a.cancel()), new Promise(requestAnimationFrame)`)
	if err := chromedp.Do(c.tab, append(steps, stopAnimations)...); err != nil {
		return nil, err
	}
	text, err := chromedp.Run(c.tab, chromedp.Evaluate[string]("document.body.innerText"))
	if err != nil {
		return nil, err
	}
	if strings.Contains(text, c.private) {
		return nil, fmt.Errorf("the page shows a path of this machine:\n%s", text)
	}
	shot, err := chromedp.Run(c.tab, chromedp.CaptureScreenshot())
	if err != nil {
		return nil, err
	}
	// Chromium compresses in a hurry, and every version of these files stays in the history.
	picture, err := png.Decode(bytes.NewReader(shot))
	if err != nil {
		return nil, err
	}
	var out bytes.Buffer
	err = (&png.Encoder{CompressionLevel: png.BestCompression}).Encode(&out, picture)
	return out.Bytes(), err
}
