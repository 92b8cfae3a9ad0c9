// Screenshots makes the README's pictures of the report and of the window, from the demo's data.
//
//	go run ./tools/screenshots [-o docs/images]
package main

import (
	"bufio"
	"cmp"
	"context"
	"errors"
	"flag"
	"fmt"
	"log"
	"net/url"
	"os"
	"os/exec"
	"os/signal"
	"path/filepath"
	"strings"
	"time"

	"github.com/chromedp/chromedp"

	"github.com/lifeplay-revival/reprise/internal/catalog"
	"github.com/lifeplay-revival/reprise/internal/testutil/headless"
	"github.com/lifeplay-revival/reprise/tools/internal/gobuild"
)

func main() {
	log.SetFlags(0)
	log.SetPrefix("screenshots: ")
	out := flag.String("o", "", "write report.png and window.png to `DIR` (default docs/images)")
	flag.Parse()
	if flag.NArg() > 0 {
		flag.Usage()
		os.Exit(2)
	}
	if err := run(*out); err != nil {
		log.Fatal(err)
	}
}

func run(out string) error {
	ctx, stop := signal.NotifyContext(context.Background(), os.Interrupt)
	defer stop()
	tree, err := gobuild.Find(ctx)
	if err != nil {
		return err
	}
	scratch, err := os.MkdirTemp("", "reprise-screenshots-")
	if err != nil {
		return err
	}
	defer os.RemoveAll(scratch)
	reprise, err := tree.Build(ctx, "reprise", scratch, gobuild.BuildOptions{})
	if err != nil {
		return err
	}
	citymaps, err := tree.Build(ctx, "citymaps", scratch, gobuild.BuildOptions{})
	if err != nil {
		return err
	}
	demo := filepath.Join(scratch, "demo")
	// The report's commands hold the folder's path as it was given, so that path must be a relative one.
	makeDemo := exec.CommandContext(ctx, reprise, "demo", "-o", "demo")
	makeDemo.Dir = scratch
	if output, err := makeDemo.CombinedOutput(); err != nil {
		return fmt.Errorf("reprise demo: %w\n%s", err, output)
	}

	// A page that has changed would otherwise keep a step waiting for ever.
	ctx, cancel := context.WithTimeout(ctx, 2*time.Minute)
	defer cancel()
	tab, closeBrowser, err := headless.Start(ctx)
	if err != nil {
		return err
	}
	defer closeBrowser()
	c := camera{tab: tab, dir: cmp.Or(out, tree.Path("docs/images")), private: filepath.Base(scratch)}
	if err := headless.SetDark(tab, false); err != nil {
		return err
	}
	return errors.Join(shootReport(c, demo), shootWindow(ctx, c, citymaps, demo))
}

func shootReport(c camera, demo string) error {
	path := filepath.ToSlash(filepath.Join(demo, "report.html"))
	address := url.URL{Scheme: "file", Path: "/" + strings.TrimPrefix(path, "/")}
	return c.shoot("report.png", chromedp.EmulateViewport(1200, 1030), chromedp.Navigate(address.String()),
		script(`Promise.all([...document.images].map((image) => image.decode()))`))
}

// shootWindow shows the list, with two cities ticked.
func shootWindow(ctx context.Context, c camera, citymaps, demo string) error {
	game := filepath.Join(demo, "game")
	cmd := exec.CommandContext(ctx, citymaps, "ui", "--no-browser", "--game", game, "--game-version", "2026.10.2.2a",
		"--saved", filepath.Join(game, "LifePlay", "Saved"), "--index", filepath.Join(demo, catalog.IndexName))
	output, err := cmd.StdoutPipe()
	if err != nil {
		return err
	}
	if err := cmd.Start(); err != nil {
		return err
	}
	defer func() {
		_ = cmd.Process.Kill()
		_ = cmd.Wait()
	}()
	address, err := bufio.NewReader(output).ReadString('\n')
	if err != nil {
		return fmt.Errorf("citymaps ui printed no address: %w", err)
	}
	return c.shoot("window.png", chromedp.EmulateViewport(900, 545), chromedp.Navigate(strings.TrimSpace(address)),
		chromedp.WaitVisible("#downloadable button"),
		script(`[...document.querySelectorAll("#downloadable input")].slice(0, 2).forEach((box) => box.click())`),
		script(`Promise.all([...document.images].map((image) => (image.loading = "eager", image.decode())))`),
		// The footer lists this run's folders.
		script(`document.getElementById("footer").style.display = "none", document.activeElement.blur()`),
		script(`document.documentElement.style.overflow = "hidden"`))
}
