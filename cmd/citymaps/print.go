package main

import (
	"context"
	"errors"
	"fmt"
	"os"
	"strings"

	"github.com/lifeplay-revival/reprise/installer"
	"github.com/lifeplay-revival/reprise/internal/cli"
	"github.com/lifeplay-revival/reprise/internal/jsonfile"
)

func say(text string)  { fmt.Fprintln(cli.Stdout, cli.Lines(text)) }
func note(text string) { fmt.Fprintln(os.Stderr, cli.Lines(text)) }

// warn prints each line of text as a warning.
func warn(text string) {
	for line := range strings.Lines(text) {
		note("citymaps: warning: " + strings.TrimSpace(line))
	}
}

func printJSON[T any](v T) error {
	data, err := jsonfile.EncodeASCII(v)
	if err == nil {
		_, err = cli.Stdout.Write(data)
	}
	return err
}

// A printer shows progress and each city's result as it comes, and remembers whether any has failed.
type printer struct {
	bar    cli.Bar
	label  string
	failed bool
}

func (p *printer) progress(label string, done, total int64) {
	if label != p.label {
		p.bar.Close() // each stage has a rate of its own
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
	warn(r.Warning)
}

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
