package main

import (
	"bytes"
	"context"
	"errors"
	"fmt"
	"io"
	"os"
	"slices"
	"strings"

	"github.com/lifeplay-revival/reprise/internal/campaign"
	"github.com/lifeplay-revival/reprise/internal/cli"
	"github.com/lifeplay-revival/reprise/internal/jsonfile"
	"github.com/lifeplay-revival/reprise/internal/names"
	"github.com/lifeplay-revival/reprise/internal/settings"
)

// A console sends results to stdout and messages to stderr, around a progress bar.
type console struct {
	bar     cli.Bar
	asJSON  bool // stdout is kept for one JSON object
	verbose bool // a terminal gets the same lines as a pipe
	dryRun  bool
	// log gets every line, whatever is shown. Until a night has opened its file, the lines wait in early.
	log    io.Writer
	early  bytes.Buffer
	failed []campaign.Problem
	// held keeps the notes about cities until they can be shown in groups.
	held []campaign.Note
}

// A block is lines that are printed together.
type block []string

func (b *block) add(lines ...string) { *b = append(*b, lines...) }

func (b *block) addEach(prefix string, texts []string) {
	for _, text := range texts {
		b.add(prefix + text)
	}
}

func (b *block) addFailure(err error) { b.addEach("FAILED ", strings.Split(err.Error(), "\n")) }

func (b block) String() string {
	var text strings.Builder
	for _, line := range b {
		text.WriteString(cli.Line(line) + "\n")
	}
	return text.String()
}

// setMode reads the flags and keys that say how to print.
func (c *console) setMode(s *settings.Settings) {
	c.asJSON, c.verbose, c.dryRun = s.JSON, s.Verbose, s.DryRun
}

// decode returns the settings of a command that reads no file.
func (c *console) decode(flags settings.Flags) (*settings.Settings, error) {
	s, err := flags.Decode()
	if err == nil {
		c.setMode(s)
	}
	return s, err
}

// inFolder opens a folder, gives it to do, and closes it.
func (c *console) inFolder(ctx context.Context, opts campaign.Options, do func(*campaign.Folder) error) error {
	defer c.bar.Close()
	if _, err := c.decode(opts.Flags); err != nil {
		return err
	}
	opts.Tell, opts.Token = c.tell, forgeToken
	f, err := campaign.Open(ctx, opts)
	if err != nil {
		return err
	}
	c.setMode(f.Settings)
	return errors.Join(do(f), f.Close())
}

var stdoutIsTerminal = cli.IsTerminal(os.Stdout)

// brief reports whether a person reads stdout, and has not asked for every line.
func (c *console) brief() bool { return !c.verbose && !c.asJSON && stdoutIsTerminal }

func (c *console) record(lines block) {
	if c.log == nil {
		c.early.WriteString(lines.String())
	} else {
		_, _ = io.WriteString(c.log, lines.String())
	}
}

// show prints to stdout, and not to the log.
func (c *console) show(lines block) {
	if !c.asJSON {
		c.bar.Print(os.Stdout, lines.String())
	}
}

func (c *console) result(lines block) {
	c.show(lines)
	c.record(lines)
}

func (c *console) say(message string) {
	lines := block(strings.Split(message, "\n"))
	c.bar.Print(os.Stderr, lines.String())
	c.record(lines)
}

func failureLine(p campaign.Problem) string {
	return "reprise: " + p.Subject + ": " + strings.ReplaceAll(p.Err().Error(), "\n", "\n"+margin)
}

// fail reports a failure at once, and keeps it for the summary. It ignores a nil err.
func (c *console) fail(subject string, err error) {
	if err != nil {
		c.failAll([]campaign.Problem{campaign.NewProblem(subject, err)})
	}
}

// failAll is fail for several failures. A terminal gets those that are alike as one.
func (c *console) failAll(problems []campaign.Problem) {
	c.failed = append(c.failed, problems...)
	c.sayEach(problems, "failed", failureLine)
}

// sayEach says a line for each problem, or shows them in groups on a terminal.
func (c *console) sayEach(problems []campaign.Problem, heading string, line func(campaign.Problem) string) {
	for _, g := range campaign.GroupAlike(problems) {
		if !c.brief() || len(g) == 1 {
			for _, p := range g {
				c.say(line(p))
			}
			continue
		}
		c.show(groupLines(fmt.Sprintf("%d %s", len(g), heading), g))
		for _, p := range g {
			c.record(block{line(p)})
		}
	}
}

// end prints a block, with its failure if err is one.
func (c *console) end(subject string, lines block, err error) {
	c.fail(subject, err)
	if err != nil {
		lines.addFailure(err)
	}
	c.result(lines)
}

// finish prints the closing summary, and returns the error that sets the exit code.
// It names the failures without their causes, which were printed already.
func (c *console) finish(summary string, err error) error {
	c.bar.Close()
	c.releaseNotes()
	if len(c.failed) == 0 {
		c.say(summary)
		return err
	}
	var subjects []string
	for _, f := range c.failures() {
		subjects = append(subjects, f.Name)
	}
	c.say(fmt.Sprintf("%s\nfailed: %s", summary, listNames(slices.Compact(subjects), c.brief())))
	if err == nil {
		return cli.ErrReported
	}
	return err
}

type failureJSON struct {
	Name  string `json:"name"`
	Cause string `json:"cause"`
}

// failures returns what has failed so far, in name order.
func (c *console) failures() []failureJSON {
	sorted := []failureJSON{}
	for _, p := range c.failed {
		sorted = append(sorted, failureJSON{p.Subject, p.Err().Error()})
	}
	slices.SortStableFunc(sorted, func(a, b failureJSON) int { return names.Compare(a.Name, b.Name) })
	return sorted
}

const jsonFormat = 1

func printJSON[T any](c *console, v T) error {
	if !c.asJSON {
		return nil
	}
	data, err := jsonfile.EncodeASCII(v)
	c.bar.Print(os.Stdout, string(data))
	return err
}

// orEmpty makes a list print as [] and not as null.
func orEmpty[T any](list []T) []T { return append([]T{}, list...) }

func (c *console) wrote() string {
	if c.dryRun {
		return "dry run: would write "
	}
	return "wrote "
}
