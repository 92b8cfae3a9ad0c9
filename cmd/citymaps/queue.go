package main

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"strings"
	"time"

	"github.com/pkg/browser"

	"github.com/lifeplay-revival/reprise/installer"
	"github.com/lifeplay-revival/reprise/internal/cli"
	"github.com/lifeplay-revival/reprise/internal/window/queue"
	"github.com/lifeplay-revival/reprise/internal/window/status"
)

const watchEvery = 2 * time.Second

// runQueue gets every city that can be downloaded, and then deals with those that need the browser.
func (a *app) runQueue(ctx context.Context, in *installer.Installer, action queue.Action, cities []installer.City) {
	watchDir, printed := installer.BrowserFolder(), map[int]string{}
	q := queue.New(ctx, in, queue.Options{WatchDir: watchDir, OnChange: func(s queue.Status) {
		if ctx.Err() == nil {
			a.printJob(s, printed)
		}
	}})
	for _, c := range cities {
		// checkDowngrade has asked the player already.
		q.Add(queue.Order{City: c, Action: action, Downgrade: c.Downgrade, File: a.file})
	}
	defer a.printUnfinished(q)
	for _, s := range q.Run() {
		for s.Phase == queue.Waiting && s.HasFailed() && a.terminal.confirm(ctx, whyWaiting(s)+" Try again?") {
			q.Retry(s.ID)
			q.Run()
			s = q.Status(s.ID)
		}
	}
	waiting := q.Run()
	for _, s := range waiting {
		a.offerBrowser(ctx, s, watchDir)
	}
	if !a.terminal.canAsk() || len(waiting) == 0 {
		return
	}
	note("Waiting for the zip in " + watchDir + ". If you save it elsewhere, press Ctrl-C and use --file.")
	for len(waiting) > 0 && q.Sleep(watchEvery) {
		waiting = q.Run()
	}
}

// whyWaiting says why the job needs the browser. After a failure, it ends with the advice that the window gives.
func whyWaiting(s queue.Status) string {
	if !s.HasFailed() {
		return s.Title + ": this map must be downloaded in your browser."
	}
	return s.Title + ": " + s.Failure.Text + ". " + status.Explain(s.Failure.Kind, s.Host)
}

func (a *app) offerBrowser(ctx context.Context, s queue.Status, watchDir string) {
	why := cli.Line(whyWaiting(s))
	if !a.terminal.canAsk() {
		a.out.fail(fmt.Errorf("%s\nSave %s from %s in %s and run this again, or give it with --file", why, s.Zip, s.Link, watchDir))
		return
	}
	note(why + "\nThe file to save is " + cli.Line(s.Zip))
	if a.terminal.confirm(ctx, "Open "+s.Link+" in your browser?") {
		go openInBrowser(s.Link)
	}
}

func (a *app) printUnfinished(q *queue.Queue) {
	var titles []string
	all, _ := q.Statuses()
	for _, s := range all {
		if s.Phase != queue.Done {
			titles = append(titles, s.Title)
			a.out.failed = true
		}
	}
	if len(titles) > 0 && len(all) > 1 {
		note(cli.Line(fmt.Sprintf("%d of %d done. Not done: %s", len(all)-len(titles), len(all), strings.Join(titles, "; "))))
	}
}

// printJob prints what is new in a status. printed holds each job's last message.
func (a *app) printJob(s queue.Status, printed map[int]string) {
	message := cmp.Or(s.Setback, s.File.Text)
	isNew := message != "" && message != printed[s.ID]
	printed[s.ID] = message
	switch {
	case s.Phase == queue.Done:
		a.out.result(*s.Result, nil)
	case s.Phase == queue.Failed:
		a.out.fail(errors.New(s.Failure.Text))
	case isNew:
		a.out.bar.Close()
		note(cli.Line(s.Title + ": " + message))
	case s.Phase == queue.Running && s.Setback == "":
		a.out.progress(s.Stage+" "+s.Title, s.Done, s.Total)
	default:
		a.out.bar.Close()
	}
}

// openInBrowser may not return until the browser is closed, so callers give it a goroutine.
func openInBrowser(link string) {
	if err := browser.OpenURL(link); err != nil {
		note("No browser could be started; open " + link + " yourself.")
	}
}
