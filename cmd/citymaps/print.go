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

// A printer shows progress and each city's result as it comes, and remembers whether any has failed.
type printer struct {
	bar    cli.Bar
	label  string
	failed bool
}

func (p *printer) progressOf(title string) func(stage string, done, total int64) {
	return func(stage string, done, total int64) {
		label := stage + " " + title
		if label != p.label {
			p.bar.Close() // each stage has a rate of its own
		}
		p.label = label
		p.bar.Set(label, done, total)
	}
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

// fail does nothing if err is nil.
func (p *printer) fail(err error) {
	p.bar.Close()
	if err != nil && !errors.Is(err, context.Canceled) {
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
