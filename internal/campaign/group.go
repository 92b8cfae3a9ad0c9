package campaign

import (
	"regexp"
	"strings"

	"github.com/lifeplay-revival/reprise/internal/pack"
)

// A Group is problems that differ only in their city, their paths and their numbers, as when the
// engine is missing for every city. Show its first problem whole, as an example, and name the others.
type Group []Problem

// Subjects returns the subject of each problem.
func (g Group) Subjects() []string {
	subjects := make([]string, len(g))
	for i, p := range g {
		subjects[i] = p.Subject
	}
	return subjects
}

// AreIdentical reports whether the first problem's text holds for all of them, word for word.
func (g Group) AreIdentical() bool {
	for _, p := range g {
		if p.Cause != g[0].Cause || p.Next != g[0].Next {
			return false
		}
	}
	return true
}

// GroupAlike returns the groups in the order of their first problems.
func GroupAlike(problems []Problem) []Group {
	var groups []Group
	places := map[string]int{}
	for _, p := range problems {
		key := p.pattern()
		if _, seen := places[key]; !seen {
			places[key] = len(groups)
			groups = append(groups, nil)
		}
		groups[places[key]] = append(groups[places[key]], p)
	}
	return groups
}

// variableWord matches a word that has a slash or a digit in it, or that is the id of a pack.
var variableWord = regexp.MustCompile(`\S*(?:[/\\\d]|` + pack.IDPrefix + `)\S*`)

// pattern returns the problem's text without what varies from city to city.
func (p Problem) pattern() string {
	text := strings.ReplaceAll(p.Cause+"\n"+p.Next, `"`, "")
	if p.Subject != "" {
		text = strings.ReplaceAll(text, p.Subject, "0")
	}
	return variableWord.ReplaceAllString(text, "0")
}
