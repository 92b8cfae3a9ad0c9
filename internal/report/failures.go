package report

import (
	"slices"

	"github.com/lifeplay-revival/reprise/cmd/reprise/internal/alike"
	"github.com/lifeplay-revival/reprise/cmd/reprise/internal/records"
	"github.com/lifeplay-revival/reprise/cmd/reprise/internal/state"
)

type failureGroup struct {
	State state.State // empty for a problem that is no city's
	alike.Group
	Logs map[string]string // the addresses of the engine's logs, by city
}

func groupFailures(view *state.View) (groups []failureGroup) {
	for _, p := range view.Problems {
		if i := slices.IndexFunc(groups, func(g failureGroup) bool { return g.Failure == p.Failure }); i >= 0 {
			groups[i].Each = append(groups[i].Each, p)
		} else {
			groups = append(groups, failureGroup{Group: alike.Group{Each: []records.Problem{p}, Failure: p.Failure}})
		}
	}
	var items []alike.Item
	logs := map[string]string{}
	for _, c := range view.Cities {
		if c.Failure.Cause != "" {
			logs[c.Name] = logLink(view, c)
			items = append(items, alike.Item{Kind: string(c.State), Problem: records.Problem{Subject: c.Name, Failure: c.Failure}})
		}
	}
	for _, g := range alike.Groups(items, view.Cities) {
		groups = append(groups, failureGroup{state.State(g.Kind), g, logs})
	}
	return groups
}
