package main

import (
	"fmt"
	"slices"
	"strings"

	"github.com/lifeplay-revival/reprise/cmd/reprise/internal/alike"
	"github.com/lifeplay-revival/reprise/internal/cli"
)

// A layout is lines for a terminal of some width.
type layout struct {
	width int
	lines block
	// shortened is set once something is left out that --verbose would show.
	shortened bool
}

const (
	margin   = "    "
	maxNames = 12
)

func (l *layout) wrap(first, text string) {
	for line := range strings.SplitSeq(text, "\n") {
		l.lines.add(cli.Wrap(strings.Fields(line), l.width, first, margin)...)
		first = margin
	}
}

// advice is wrap, but leaves a line with a command to the terminal, so that it is copied in one piece.
func (l *layout) advice(first, text string) {
	if strings.Contains(text, "reprise ") {
		l.lines.add(strings.Split(first+text, "\n")...)
	} else {
		l.wrap(first, text)
	}
}

// names lists the first names, up to limit, after a heading.
func (l *layout) names(heading string, names []string, limit int) {
	l.lines.add(cli.Wrap(append(strings.Fields(heading), l.list(names, limit)...), l.width, "", "  ")...)
}

// list returns names with their commas, so that a line can break between two.
func (l *layout) list(names []string, limit int) []string {
	words := slices.Clone(names)
	if len(names) > limit+1 {
		words, l.shortened = append(words[:limit], fmt.Sprintf("and %d more", len(names)-limit)), true
	}
	for i := range len(words) - 1 {
		words[i] += ","
	}
	return words
}

// group gives the count, kind and names of a group, then their cause and next step, or the first one's as an example.
func (l *layout) group(g alike.Group, limit int) {
	l.names(fmt.Sprintf("%d %s:", len(g.Each), g.Kind), g.Subjects(), limit)
	first := g.Each[0]
	if g.Cause != first.Cause {
		first.Cause = "e.g. " + first.Cause
	}
	if g.Next != first.Next {
		first.Next = "e.g. " + first.Next
	}
	if first.Cause != "" {
		l.wrap(margin, first.Cause)
	}
	if first.Next != "" {
		l.advice(margin, "to fix: "+first.Next)
	}
	l.shortened = l.shortened || g.Differs
}
