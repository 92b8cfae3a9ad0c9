package main

import (
	"errors"
	"fmt"
	"io"
	"os"
	"slices"
	"strings"

	"github.com/lifeplay-revival/reprise/convert"
	"github.com/lifeplay-revival/reprise/internal/cli"
	"github.com/lifeplay-revival/reprise/internal/cli/hint"
	"github.com/lifeplay-revival/reprise/internal/jsonfile"
	"github.com/lifeplay-revival/reprise/internal/names"
	"github.com/lifeplay-revival/reprise/recipe"
)

// A console sends results to stdout and messages to stderr, around a progress bar.
type console struct {
	bar     cli.Bar
	asJSON  bool      // stdout is kept for one JSON object
	verbose bool      // a terminal gets the same lines as a pipe
	muted   bool      // a terminal gets no line, since a briefNight prints its own
	log     io.Writer // if set, it gets everything too
	failed  []failure
}

type failure struct {
	Name  string `json:"name"`
	Cause string `json:"cause"`

	err       error
	announced bool // when the run started
}

// A block is lines that are printed together.
type block []string

func (b *block) add(lines ...string) { *b = append(*b, lines...) }

func (b *block) addEach(prefix string, texts []string) {
	for _, text := range texts {
		b.add(prefix + text)
	}
}

func (b *block) addFailure(err error) { b.addEach("FAILED ", strings.Split(advise(err).Error(), "\n")) }

func (b block) String() string {
	var text strings.Builder
	for _, line := range b {
		text.WriteString(cli.Line(line) + "\n")
	}
	return text.String()
}

// brief reports whether a person reads stdout, and has not asked for every line.
func (c *console) brief() bool { return !c.verbose && !c.asJSON && cli.IsTerminal(os.Stdout) }

func (c *console) write(w *os.File, lines block) {
	text := lines.String()
	if hidden := w == os.Stdout && c.asJSON || c.muted && cli.IsTerminal(w); !hidden {
		c.bar.Print(w, text)
	}
	if c.log != nil {
		_, _ = io.WriteString(c.log, text)
	}
}

func (c *console) result(lines block) { c.write(os.Stdout, lines) }

func (c *console) say(message string) { c.write(os.Stderr, strings.Split(message, "\n")) }

func (c *console) note(text string) { c.say("note: " + text) }

func (c *console) notes(notes []convert.Note) {
	for _, n := range notes {
		c.note(n.Text)
	}
}

// fail reports a failure at once, and keeps it for the summary. It ignores a nil err.
func (c *console) fail(name string, err error) {
	if err != nil {
		c.say(c.keep(name, err))
	}
}

// failAsAnnounced is fail for a cause that stderr has had already.
func (c *console) failAsAnnounced(name string, err error) {
	c.keep(name, err)
	c.failed[len(c.failed)-1].announced = true
	c.say(fmt.Sprintf("reprise: %s: failed, for the cause that was given at the start", name))
}

func (c *console) keep(name string, err error) (message string) {
	text := advise(err).Error()
	c.failed = append(c.failed, failure{Name: name, Cause: text, err: advise(err)})
	return fmt.Sprintf("reprise: %s: %s", name, indent(text))
}

// advise names the flag for an error whose package knows none.
func advise(err error) error {
	switch {
	case hint.Has(err):
		return err
	case errors.As(err, new(*convert.OutOfDateError)):
		return hint.Wrap(err, "run convert or produce with --redo")
	case errors.As(err, new(*recipe.OutOfDateError)):
		return hint.Wrap(err, "undo the change, or run again with --redo")
	}
	return err
}

func indent(text string) string { return strings.ReplaceAll(text, "\n", "\n    ") }

func (c *console) progress(p convert.Progress) {
	c.bar.Set(fmt.Sprintf("%d/%d cities", p.Cities, p.TotalCities), p.Bytes, p.TotalBytes)
}

func (c *console) steps(label string, done, total int) { c.bar.SetSteps(label, done, total, 0) }

// finish prints the closing summary, and returns the error that sets the exit code. It names
// the failures without their causes, which stdout and stderr have each had once.
func (c *console) finish(summary string, err error) error {
	c.bar.Close()
	if len(c.failed) == 0 {
		c.say(summary)
		return err
	}
	lines := []string{fmt.Sprintf("%s; %d failed:", summary, len(c.failed))}
	for _, f := range c.failures() {
		lines = append(lines, "  "+f.Name)
	}
	c.say(strings.Join(lines, "\n"))
	if err == nil {
		return cli.ErrReported
	}
	return err
}

// failures returns what failed so far, in name order.
func (c *console) failures() []failure {
	sorted := append([]failure{}, c.failed...)
	slices.SortStableFunc(sorted, func(a, b failure) int { return names.Compare(a.Name, b.Name) })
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

func wrote(dryRun bool) string {
	if dryRun {
		return "dry run: would write "
	}
	return "wrote "
}

// end prints a block, with its failure if err is one.
func (c *console) end(name string, lines block, err error) {
	c.fail(name, err)
	if err != nil {
		lines.addFailure(err)
	}
	c.result(lines)
}
