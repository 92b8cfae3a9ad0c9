package main

import (
	"fmt"
	"regexp"
	"strings"

	"github.com/lifeplay-revival/reprise/cmd/reprise/internal/alike"
	"github.com/lifeplay-revival/reprise/cmd/reprise/internal/state"
)

// A run's messages are released lines, so their forms are fixed.
var (
	aboutCity   = regexp.MustCompile(`(?s)^(note: |warning: |)(.+?)( will fail: | is not located: |: )(.*)$`)
	engineEvent = regexp.MustCompile(`: (classique|cuire) (starts|took \S+|was done by an earlier run)$`)
)

// messages says like messages once, with the cities that they are about, or else with their number.
func (l *layout) messages(messages []string, cities []*state.City) {
	var items []alike.Item
	for _, text := range messages {
		item := alike.Item{Kind: "%s"}
		item.Cause = text
		if m := aboutCity.FindStringSubmatch(text); m != nil {
			item.Kind, item.Subject, item.Cause = m[1]+"%s"+m[3], m[2], m[4]
		}
		items = append(items, item)
	}
	for _, g := range alike.Groups(items, cities) {
		switch {
		case g.Each[0].Subject != "" && (len(g.Each) > 2 || !g.Differs || strings.HasSuffix(g.Kind, " will fail: ")):
			l.advice("", fmt.Sprintf(g.Kind, strings.Join(l.list(g.Subjects(), maxNames), " "))+g.Cause)
			l.shortened = l.shortened || g.Differs
		case len(g.Each) > 2:
			l.advice("", fmt.Sprintf("%s (%d times)", g.Cause, len(g.Each)))
			l.shortened = true
		default:
			for _, p := range g.Each {
				l.advice("", fmt.Sprintf(g.Kind, p.Subject)+p.Cause)
			}
		}
	}
}
