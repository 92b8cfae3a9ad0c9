package main

import (
	"time"

	"github.com/lifeplay-revival/reprise/internal/campaign"
	"github.com/lifeplay-revival/reprise/internal/catalog"
	"github.com/lifeplay-revival/reprise/internal/publish"
)

type statusJSON struct {
	Format      int                    `json:"format"`
	Cities      []cityStatus           `json:"cities"`
	Counts      map[campaign.State]int `json:"counts"`
	Problems    []campaign.Problem     `json:"problems,omitempty"`
	Notes       []string               `json:"notes,omitempty"`
	Interrupted bool                   `json:"interrupted,omitempty"`
	Changes     []publish.Change       `json:"changes,omitempty"`
	Next        string                 `json:"next"`
	Steps       []campaign.Step        `json:"steps"`
	Disk        campaign.Disk          `json:"disk"`
	Hosted      string                 `json:"hosted_index,omitempty"`
}

type cityStatus struct {
	City     string         `json:"city"`
	State    campaign.State `json:"state"`
	Why      string         `json:"why"`
	Pack     string         `json:"pack"`
	Next     string         `json:"next,omitempty"`
	Zip      string         `json:"zip,omitempty"`
	ZipBytes int64          `json:"zip_bytes,omitempty"`
	Date     string         `json:"date,omitempty"`
	Link     string         `json:"link,omitempty"`
	Warnings []string       `json:"warnings,omitempty"`
	Links    []linkJSON     `json:"links,omitempty"`
}

type linkJSON struct {
	Link    string          `json:"link"`
	Verdict publish.Verdict `json:"verdict"`
	By      catalog.Proof   `json:"by,omitempty"`
	Time    time.Time       `json:"time,omitzero"`
	Cause   string          `json:"cause,omitempty"`
}

func newCityStatus(c *campaign.City) cityStatus {
	source := c.Source()
	row := cityStatus{
		City: c.Name, State: c.Plan.State, Why: c.Plan.Why, Next: c.Plan.Next, Pack: c.PackName(),
		Zip: source.File, ZipBytes: c.Found.Bytes, Date: source.Date, Link: c.Link(), Warnings: c.Warnings(),
	}
	for _, link := range c.Links() {
		row.Links = append(row.Links, linkJSON{link.URL, publish.VerdictOf(link), link.Proof, link.Since, link.Dead})
	}
	return row
}

func (s status) json() statusJSON {
	j := statusJSON{
		Format: jsonFormat, Cities: []cityStatus{}, Counts: s.countsByState(), Problems: s.problems(), Notes: s.notes(),
		Interrupted: s.LastRun.Unfinished, Changes: s.pending.Changes, Next: s.steps[0].String(), Steps: s.steps, Disk: s.disk,
	}
	if s.Hosted != nil {
		j.Hosted = s.Hosted.Address
	}
	for _, c := range s.Cities {
		j.Cities = append(j.Cities, newCityStatus(c))
	}
	return j
}
