package report

import (
	"cmp"
	"slices"
	"strings"

	"github.com/lifeplay-revival/reprise/internal/campaign"
	"github.com/lifeplay-revival/reprise/internal/cli"
)

// A failureGroup is failures that are alike. The first is shown whole, as the example.
type failureGroup struct {
	State    campaign.State // empty for failures that are no city's state
	Example  campaign.Problem
	Subjects []subject
	Others   []campaign.Problem // empty if they all have the example's very words
}

func (p *page) addFailures(f *campaign.Folder, pending campaign.Pending, cities []*city) {
	p.PublishFailures = p.group("", f.LastRun.PublishProblems)
	var others []campaign.Problem
	for _, problem := range slices.Concat(f.Problems, f.LastRun.Problems, pending.Problems) {
		if !slices.Contains(others, problem) && !slices.Contains(f.LastRun.PublishProblems, problem) {
			others = append(others, problem)
		}
	}
	byState := map[campaign.State][]campaign.Problem{}
	for _, c := range cities {
		if c.isFailure() {
			byState[c.Plan.State] = append(byState[c.Plan.State], campaign.Problem{Subject: c.Name, Cause: c.Plan.Why, Next: c.Plan.Next})
		}
	}
	p.Failures = p.group("", others)
	for _, state := range statesWorstFirst {
		p.Failures = append(p.Failures, p.group(state, byState[state])...)
	}
}

func (p *page) group(state campaign.State, problems []campaign.Problem) []failureGroup {
	var groups []failureGroup
	for _, alike := range campaign.GroupAlike(problems) {
		g := failureGroup{State: state, Example: alike[0]}
		for _, name := range alike.Subjects() {
			g.Subjects = append(g.Subjects, p.subject(name))
		}
		if !alike.AreIdentical() {
			g.Others = alike[1:]
		}
		groups = append(groups, g)
	}
	return groups
}

// FailureCount counts the failures in words, such as "2 cities failed, 1 city out of date".
func (p *page) FailureCount() string {
	counts := map[campaign.State]int{}
	for _, g := range p.Failures {
		counts[g.State] += len(g.Subjects)
	}
	var parts []string
	for _, state := range statesWorstFirst {
		if counts[state] > 0 {
			parts = append(parts, cli.Count(counts[state], "city", "cities")+" "+string(state))
		}
	}
	if n := counts[""]; n > 0 && len(parts) == 0 {
		parts = append(parts, cli.Count(n, "failure", "failures"))
	} else if n > 0 {
		parts = append(parts, cli.Count(n, "other failure", "other failures"))
	}
	return strings.Join(parts, ", ")
}

// Title says all that is wrong, or that nothing is.
func (p *page) Title() string {
	var parts []string
	if p.Interrupted {
		parts = append(parts, "interrupted")
	}
	if len(p.Failures) > 0 {
		parts = append(parts, p.FailureCount())
	}
	if len(p.PublishFailures) > 0 {
		parts = append(parts, "publish failed")
	}
	if len(p.DeadLinks) > 0 {
		parts = append(parts, cli.Count(len(p.DeadLinks), "dead link", "dead links"))
	}
	return cmp.Or(strings.Join(parts, ", "), "no failure")
}
