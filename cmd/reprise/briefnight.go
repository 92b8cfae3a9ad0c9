package main

import (
	"fmt"
	"path/filepath"
	"slices"
	"strings"
	"sync"

	"github.com/dustin/go-humanize"

	"github.com/lifeplay-revival/reprise/cmd/reprise/internal/alike"
	"github.com/lifeplay-revival/reprise/cmd/reprise/internal/index"
	installer "github.com/lifeplay-revival/reprise/cmd/reprise/internal/oldindex"
	"github.com/lifeplay-revival/reprise/cmd/reprise/internal/options"
	"github.com/lifeplay-revival/reprise/cmd/reprise/internal/packfacts"
	"github.com/lifeplay-revival/reprise/cmd/reprise/internal/produce"
	"github.com/lifeplay-revival/reprise/cmd/reprise/internal/progress"
	"github.com/lifeplay-revival/reprise/cmd/reprise/internal/records"
	"github.com/lifeplay-revival/reprise/cmd/reprise/internal/state"
	"github.com/lifeplay-revival/reprise/convert"
	"github.com/lifeplay-revival/reprise/internal/cli"
)

// A briefNight prints a night for a terminal: its first lines, a line for each city that it worked
// on, the failures and the next step. It holds messages back so as to group them: the first lines
// until the work starts, and the others until it ends.
type briefNight struct {
	print  func(block)
	dryRun bool
	before []installer.Entry // the index at the start

	mu      sync.Mutex
	layout  layout
	held    []string
	working bool
}

// watch makes opts tell b all that they tell already.
func (b *briefNight) watch(opts *produce.Options) {
	b.dryRun = opts.Given().On(options.DryRun)
	if before, err := index.Read(filepath.Join(opts.Given().Text(options.Output), installer.IndexName)); err == nil { // else the night reports it
		b.before = before.Entries
	}
	opts.Say = both(opts.Say, b.say)
	opts.Progress = both(opts.Progress, func(convert.Progress) { b.show(func() {}) })
	opts.Steps = both(opts.Steps, func(progress.Steps) { b.show(func() {}) })
	if opts.Given().On(options.DryRun) {
		opts.InOrder = both(opts.InOrder, b.review)
	} else {
		opts.Finished = both(opts.Finished, b.city)
	}
}

func both[T any](first, second func(T)) func(T) {
	return func(v T) {
		first(v)
		second(v)
	}
}

func (b *briefNight) say(message string) {
	b.mu.Lock()
	defer b.mu.Unlock()
	if !engineEvent.MatchString(message) {
		b.held = append(b.held, message)
	}
}

// show prints the first lines, if they are still held, and then what add lays out.
func (b *briefNight) show(add func()) {
	b.mu.Lock()
	defer b.mu.Unlock()
	if !b.working {
		b.working = true
		b.release(nil)
	}
	add()
	if len(b.layout.lines) > 0 {
		b.print(b.layout.lines)
		b.layout.lines = nil
	}
}

func (b *briefNight) release(cities []*state.City) {
	b.layout.messages(b.held, cities)
	b.held = nil
}

// close prints the messages of a night that ended without a result.
func (b *briefNight) close() { b.show(func() { b.release(nil) }) }

// workedOn reports whether the night converted a city or ran its recipe, or would have.
func workedOn(c produce.City) bool {
	return c.Conversion.Err == nil && (!c.Conversion.Resumed || c.Recipe != nil && c.Skip == "" && !c.Pack.Existed)
}

// review prints all that a dry run knows of a city but its failure, which comes at the end.
func (b *briefNight) review(c produce.City) {
	c.Err = nil
	if workedOn(c) {
		b.show(func() { b.layout.lines.add(nightBlock(c, true)...) })
	}
}

func (b *briefNight) city(c produce.City) {
	if !workedOn(c) || c.Announced && c.Conversion.Resumed {
		return
	}
	outcome := "converted"
	switch {
	case c.Announced:
		outcome = "converted, not packed"
	case c.Err != nil:
		outcome = "failed"
	case c.Skip != "":
		outcome = "converted, not packed: " + c.Skip
	case c.Pack.SHA256 != "" && !c.Pack.Existed:
		outcome = fmt.Sprintf("packed %s, %s", c.Recipe.Pack().Version, humanize.Bytes(uint64(c.Pack.Bytes)))
	}
	outcome += "; " + cli.Count(c.Conversion.Totals.Buildings, "building", "buildings")
	if n := c.Conversion.Warnings; n > 0 {
		outcome += ", " + cli.Count(n, "degenerate shape", "degenerate shapes")
	}
	b.show(func() {
		b.layout.wrap("", c.Name+": "+outcome)
		if c.Conversion.Placeholder != "" {
			b.held = append(b.held, "warning: "+c.Name+": placeholder map: "+c.Conversion.Placeholder)
		}
		for _, warning := range c.Pack.Warnings() {
			b.held = append(b.held, "warning: "+c.Name+": "+warning)
		}
	})
}

// end prints what follows the cities. The summary is the last thing before the next step.
func (b *briefNight) end(result produce.Result, failures []failure, summary string) {
	b.show(func() {
		l, view := &b.layout, result.View
		if result.Index != nil {
			if cities := b.newEntries(view); len(cities) > 0 {
				l.names("written to the index:", cities, maxNames)
			}
			for _, note := range slices.Concat(result.Index.Notes, result.Index.Doubts, packfacts.UnreadNotes(result.Index.Unread)) {
				b.held = append(b.held, "note: "+note)
			}
		}
		b.release(view.Cities)
		if len(result.Remaining) > 0 {
			l.names("remaining:", result.Remaining, maxNames)
		}
		l.failures(failures, view.Cities)
		for line := range strings.SplitSeq(summary, "\n") {
			l.wrap("", line)
		}
		if l.shortened && b.dryRun {
			l.wrap("", "--verbose shows every line")
		} else if l.shortened {
			l.wrap("", "every line is in "+filepath.Join(view.Dir, "produce.log"))
		}
		l.advice("", "Next: "+view.Next())
	})
}

// newEntries returns the cities whose entry now gives another pack, link or last game.
func (b *briefNight) newEntries(view *state.View) (cities []string) {
	for _, c := range view.Cities {
		now := c.Entry
		same := func(e installer.Entry) bool {
			return e.SHA256 == now.SHA256 && e.Page == now.Page && slices.Equal(e.URLs, now.URLs) && e.GameMax == now.GameMax
		}
		if now.Zip != "" && !slices.ContainsFunc(b.before, same) {
			cities = append(cities, c.Name)
		}
	}
	return cities
}

func (l *layout) failures(failures []failure, cities []*state.City) {
	var items []alike.Item
	var announced []string
	for _, f := range failures {
		if f.announced {
			announced = append(announced, f.Name)
		} else {
			items = append(items, alike.Item{Kind: "failed", Problem: records.Problem{Subject: f.Name, Failure: records.NewFailure(f.err)}})
		}
	}
	if len(announced) > 0 {
		l.names(fmt.Sprintf("%d failed, as said at the start:", len(announced)), announced, maxNames)
	}
	for _, g := range alike.Groups(items, cities) {
		l.group(g, len(g.Each))
	}
}
