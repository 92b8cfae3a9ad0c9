package main

import (
	"context"
	"errors"
	"fmt"
	"os"

	"github.com/lifeplay-revival/reprise/installer"
	"github.com/lifeplay-revival/reprise/internal/cli"
)

// say prints a result on stdout, and note a remark on stderr.
func say(text string)  { fmt.Fprintln(cli.Stdout, cli.Lines(text)) }
func note(text string) { fmt.Fprintln(os.Stderr, cli.Lines(text)) }

func warnText(text string) {
	if text != "" {
		note("citymaps: warning: " + cli.Line(text))
	}
}

func warn(warnings ...installer.Warning) {
	for _, w := range warnings {
		warnText(w.String())
	}
}

// warnOfCity prints what is wrong with the city's installed pack, and the command that would fix it.
func warnOfCity(c installer.City) {
	installed, remedy := c.Title+" "+c.InstalledVersion, "no other version is offered for this game"
	if c.State == installer.StateUpdateAvailable {
		remedy = "citymaps update replaces it with " + c.Version
	}
	if c.Damaged {
		warnText(c.Title + " is damaged; use citymaps repair")
	}
	if c.Unfit != "" {
		warnText(installed + " doesn't fit this game: " + c.Unfit + "; " + remedy)
	}
	if c.Withdrawn {
		warnText(installed + " was withdrawn; " + remedy)
	}
	if c.Warning != "" {
		warnText(c.Title + ": " + c.Warning)
	}
}

// A printer shows progress and each city's result as it comes, and remembers whether any has failed.
type printer struct {
	bar    cli.Bar
	label  string
	failed bool
}

func (p *printer) progress(label string, done, total int64) {
	if label != p.label {
		p.bar.Close() // Each stage has a rate of its own.
	}
	p.label = label
	p.bar.Set(label, done, total)
}

func (p *printer) result(r installer.Result, err error) {
	p.bar.Close()
	if err != nil {
		p.fail(err)
		return
	}
	say(r.Message)
	if r.Backup != "" {
		say("What was installed before is kept in " + r.Backup)
	}
	warn(r.Warnings...)
}

// fail prints a failure, unless it is only the player's Ctrl-C.
func (p *printer) fail(err error) {
	p.bar.Close()
	if !errors.Is(err, context.Canceled) {
		note("citymaps: " + err.Error())
		p.failed = true
	}
}

// outcome returns the command's error.
func (p *printer) outcome(ctx context.Context) error {
	p.bar.Close()
	if p.failed && ctx.Err() == nil {
		return cli.ErrReported
	}
	return ctx.Err()
}
