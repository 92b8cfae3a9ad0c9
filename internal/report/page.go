package report

import (
	"cmp"
	"path/filepath"
	"slices"
	"time"

	"github.com/lifeplay-revival/reprise/internal/campaign"
	"github.com/lifeplay-revival/reprise/internal/catalog/gallery"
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

// addTable reports a table that could not be written, or that had to take another name.
func (p *page) addTable(path string, err error) {
	if err != nil {
		p.Failures = append(p.group("", []campaign.Problem{campaign.NewProblem(tableName, err)}), p.Failures...)
	} else if name := filepath.Base(cmp.Or(path, tableName)); name != tableName {
		p.Notes = append(p.Notes, tableName+" was edited or is open, so it is left as it is. The new table is "+name+".")
	}
}
