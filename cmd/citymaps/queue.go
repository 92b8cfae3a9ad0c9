package main

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"slices"
	"strings"
	"time"

	"github.com/pkg/browser"

	"github.com/lifeplay-revival/reprise/cmd/citymaps/internal/queue"
	"github.com/lifeplay-revival/reprise/installer"
	"github.com/lifeplay-revival/reprise/internal/cli"
)

const watchEvery = 2 * time.Second

// throughQueue gets all that the addresses give, then deals with the cities that need the browser.
func (g *getter) throughQueue(ctx context.Context, in *installer.Installer, cities []installer.City) {
	said := map[int]string{}
	q := queue.New(ctx, in, queue.Options{WatchDir: g.watchDir, OnChange: func(s queue.Status) {
		if ctx.Err() == nil {
			g.report(s, said)
		}
	}})
	zips := map[string]string{}
	for _, c := range cities {
		zips[c.Name] = c.Zip
		q.Add(queue.Order{City: c, Action: g.action, Downgrade: c.Downgrade}) // checkDowngrade has asked
	}
	defer g.noteUnfinished(q)
	// waiting works through the queue, and returns the jobs that are left.
	waiting := func() []queue.Status {
		q.Drain()
		q.Look()
		q.Drain()
		all, _ := q.Statuses()
		return slices.DeleteFunc(all, func(s queue.Status) bool { return s.Phase != queue.Waiting || ctx.Err() != nil })
	}
	for _, s := range waiting() {
		for s.Phase == queue.Waiting && s.Cause != "" && g.confirm(ctx, s.City+": "+s.Cause+". Try again?") {
			q.Retry(s.ID)
			q.Drain()
			s = q.Status(s.ID)
		}
	}
	left := waiting()
	for _, s := range left {
		why := cmp.Or(s.Cause, new(installer.BrowserError).Error())
		if g.answers == nil {
			g.out.fail(fmt.Errorf("%s\ndownload %s in your browser from %s into %s and run this again, or pass it with --file ZIP\nthe file to fetch is %s",
				why, s.City, s.Link, g.watchDir, zips[s.City]))
			continue
		}
		note(cli.Line(s.City+": "+why) + "\nThe file to fetch is " + cli.Line(zips[s.City]))
		if g.confirm(ctx, "Open "+s.Link+" in your browser?") {
			go openInBrowser(s.Link)
		}
	}
	if g.answers == nil || len(left) == 0 {
		return
	}
	note("Waiting for the zip in " + g.watchDir + ". If you save it elsewhere, press Ctrl-C and use --file.")
	for len(left) > 0 && q.Sleep(watchEvery) {
		left = waiting()
	}
}

func (g *getter) noteUnfinished(q *queue.Queue) {
	var names []string
	all, _ := q.Statuses()
	for _, s := range all {
		if s.Phase != queue.Done {
			names = append(names, s.City)
		}
	}
	g.out.failed = g.out.failed || len(names) > 0
	if len(names) > 0 && len(all) > 1 {
		note(cli.Line(fmt.Sprintf("%d of %d done. Not done: %s", len(all)-len(names), len(all), strings.Join(names, ", "))))
	}
}

// report prints what is new in a status. said holds each job's last message.
func (g *getter) report(s queue.Status, said map[int]string) {
	isNew := s.Message != "" && s.Message != said[s.ID] && s.Message != s.Cause
	said[s.ID] = s.Message
	switch {
	case s.Phase == queue.Done:
		g.out.result(installer.Result{Message: s.Message, Backup: s.Backup, Warning: s.Warning}, nil)
	case s.Phase == queue.Failed:
		g.out.fail(errors.New(s.Message))
	case isNew:
		g.out.bar.Close()
		note(cli.Line(s.Message))
	case s.Phase == queue.Running && s.Message == "":
		g.out.progress(s.Stage+" "+s.City, s.Done, s.Total)
	default:
		g.out.bar.Close()
	}
}

// openInBrowser may last as long as the browser does.
func openInBrowser(link string) {
	if err := browser.OpenURL(link); err != nil {
		note("No browser could be started; open " + link + " yourself.")
	}
}
