package main

import (
	"github.com/lifeplay-revival/reprise/convert"
	"github.com/lifeplay-revival/reprise/internal/campaign"
	"github.com/lifeplay-revival/reprise/odbl"
)

type factsJSON struct {
	Totals      odbl.Counts `json:"totaux"`
	Extent      [4]float64  `json:"extent"`
	Placeholder string      `json:"placeholder,omitempty"`
	Warnings    struct {
		Count int      `json:"count"`
		First []string `json:"first,omitempty"`
	} `json:"warnings"`
}

func newFactsJSON(f convert.Facts) factsJSON {
	j := factsJSON{Totals: f.Totals, Placeholder: f.Placeholder, Extent: [4]float64{f.Extent.West, f.Extent.South, f.Extent.East, f.Extent.North}}
	j.Warnings.Count, j.Warnings.First = f.Warnings, f.FirstWarnings
	return j
}

type cityJSON struct {
	Name    string      `json:"name"`
	Resumed bool        `json:"resumed,omitempty"`
	Source  odbl.Source `json:"source"`
	Written odbl.Counts `json:"geojson"`
	factsJSON
	Files []fileJSON `json:"files"`
}

type fileJSON struct {
	Path   string `json:"path"`
	Bytes  int64  `json:"bytes"`
	SHA256 string `json:"sha256"`
}

// citiesJSON is what convert and verify print with --json, and the start of what produce prints.
type citiesJSON struct {
	Format   int             `json:"format"`
	Cities   []cityJSON      `json:"cities"`
	Failures []failureJSON   `json:"failures"`
	Notes    []campaign.Note `json:"notes"`
}

func (c *console) citiesJSON(outcomes []campaign.Outcome, notes []campaign.Note) citiesJSON {
	j := citiesJSON{jsonFormat, []cityJSON{}, c.failures(), orEmpty(notes)}
	for _, o := range outcomes {
		made := o.Conversion
		if made == nil {
			continue
		}
		city := cityJSON{Name: o.City, Resumed: !o.Converted, Source: made.Source, Written: made.Written, factsJSON: newFactsJSON(made.Facts)}
		for _, file := range []convert.Output{made.GeoJSON, made.Notice} {
			city.Files = append(city.Files, fileJSON{file.Path(o.Dir), file.Bytes, file.SHA256})
		}
		j.Cities = append(j.Cities, city)
	}
	return j
}
