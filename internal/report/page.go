package report

import (
	"cmp"
	"path/filepath"
	"slices"
	"strings"
	"time"

	"github.com/lifeplay-revival/reprise/internal/campaign"
	"github.com/lifeplay-revival/reprise/internal/catalog/gallery"
	"github.com/lifeplay-revival/reprise/internal/cli"
	"github.com/lifeplay-revival/reprise/internal/pack"
	"github.com/lifeplay-revival/reprise/internal/publish"
)

// A page is all that the template shows.
type page struct {
	Date                      time.Time
	MakesPacks, HasRepository bool
	Interrupted               bool

	Cities, Offered, NotOffered, Warned int
	Roads, Buildings                    int
	GeoJSONBytes                        int64
	States                              []stateCount

	Steps           []campaign.Step
	Failures        []failureGroup
	PublishFailures []failureGroup
	DeadLinks       []deadLink
	Changes         []changeGroup
	Uploads         []upload
	UploadBytes     int64
	UploadList      file
	Notes           []string

	// Cards are the cities that have a conversion, and Rows are the others.
	Cards, Rows  []*card
	PlacesCredit string // empty if the page shows nothing from GeoNames

	cardsByKey map[string]*card
}

// A stateCount is one part of the bar of states, which is as long as there are cities.
type stateCount struct {
	State        campaign.State
	Start, Count int
}

// A subject is what a failure or a change is about. If that is a city, Card is its card.
type subject struct {
	Name string
	Card *card
}

// A failureGroup is failures that are alike. The first is shown whole, as the example.
type failureGroup struct {
	State    campaign.State // empty for failures that are no city's state
	Example  campaign.Problem
	Subjects []subject
	Others   []campaign.Problem // empty if they all have the example's very words
}

type deadLink struct {
	Subject      subject
	Version, Why string
}

// A changeGroup is the changes of one kind.
type changeGroup struct {
	Kind    publish.Kind
	Changes []change
}

type change struct {
	Subject subject
	Detail  string
}

type upload struct {
	Subject     subject
	Zip, SHA256 string
	Bytes       int64
}

func newPage(f *campaign.Folder, pending campaign.Pending, cities []*city) *page {
	p := &page{
		Date: time.Now(), MakesPacks: !f.IsConvertOnly(), HasRepository: f.Hosted != nil, Interrupted: f.LastRun.Unfinished,
		Cities: len(cities), Steps: f.NextSteps(pending), cardsByKey: map[string]*card{},
	}
	for _, c := range cities {
		p.addCity(f.Dir, c)
	}
	p.addStates(cities)
	p.addFailures(f, pending, cities)
	p.addPending(f.Dir, pending)
	for _, note := range slices.Concat(f.Notes, pending.Notes) {
		if note.City == "" {
			p.Notes = append(p.Notes, note.Text)
		} else if p.subject(note.City).Card == nil {
			p.Notes = append(p.Notes, note.City+": "+note.Text)
		}
	}
	return p
}

func (p *page) subject(name string) subject { return subject{name, p.cardsByKey[pack.CityKey(name)]} }

func (p *page) addCity(dir string, c *city) {
	shown := newCard(dir, c, p.MakesPacks)
	p.cardsByKey[pack.CityKey(c.Name)] = shown
	if c.isConverted() {
		p.Cards = append(p.Cards, shown)
	} else {
		p.Rows = append(p.Rows, shown)
	}
	if shown.IsOffered {
		p.Offered++
	} else {
		p.NotOffered++
	}
	if len(c.warnings) > 0 {
		p.Warned++
	}
	p.Roads += c.conversion.Written.Roads
	p.Buildings += c.conversion.Written.Buildings
	p.GeoJSONBytes += c.conversion.GeoJSON.Bytes
	if location := c.Location(); location.Country != "" || location.Warning != "" {
		p.PlacesCredit = gallery.PlacesCredit
	}
	for _, e := range c.Entries() {
		if len(e.Links) > 0 && len(e.LiveLinks()) == 0 {
			p.DeadLinks = append(p.DeadLinks, deadLink{subject{c.Name, shown}, e.Version, e.Links[len(e.Links)-1].Dead})
		}
	}
}

var statesWorstFirst = []campaign.State{
	campaign.Failed, campaign.OutOfDate, campaign.NotStarted, campaign.Converted,
	campaign.Packed, campaign.StatePublished, campaign.Withdrawn, campaign.InGame,
}

func (p *page) addStates(cities []*city) {
	counts := map[campaign.State]int{}
	for _, c := range cities {
		counts[c.Plan.State]++
	}
	start := 0
	for _, state := range statesWorstFirst {
		if counts[state] > 0 {
			p.States = append(p.States, stateCount{state, start, counts[state]})
			start += counts[state]
		}
	}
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

func (p *page) addPending(dir string, pending campaign.Pending) {
	for _, kind := range publish.Kinds {
		g := changeGroup{Kind: kind}
		for _, c := range pending.Changes {
			if c.Kind == kind {
				g.Changes = append(g.Changes, change{p.subject(c.Subject), c.Detail})
			}
		}
		if len(g.Changes) > 0 {
			p.Changes = append(p.Changes, g)
		}
	}
	for _, u := range pending.Uploads {
		p.Uploads = append(p.Uploads, upload{p.subject(u.City), u.Name.String(), u.SHA256, u.Bytes})
		p.UploadBytes += u.Bytes
	}
	if len(pending.Uploads) == 0 || p.HasRepository {
		return
	}
	if list := publish.FindUploadList(dir, pending.Uploads); list != "" {
		p.UploadList = newFile(dir, list, 0, "")
	}
}

// addTable tells of a table that could not be written, or that had to take another name.
func (p *page) addTable(path string, err error) {
	if err != nil {
		p.Failures = append(p.group("", []campaign.Problem{campaign.NewProblem(tableName, err)}), p.Failures...)
	} else if name := filepath.Base(cmp.Or(path, tableName)); name != tableName {
		p.Notes = append(p.Notes, tableName+" was edited or is open, so it is left as it is. The new table is "+name+".")
	}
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
