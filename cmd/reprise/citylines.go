package main

import (
	"fmt"
	"path/filepath"

	"github.com/lifeplay-revival/reprise/convert"
	"github.com/lifeplay-revival/reprise/odbl"
)

func cityBlock(c convert.City) block {
	b := block{"VILLE " + c.Name}
	if c.Err != nil {
		b.addFailure(c.Err)
		return b
	}
	b.add("TOTAUX "+c.Totals.String(), fmt.Sprintf("GEOJSON %s octets=%d", c.Written, c.GeoJSON.Bytes))
	for _, f := range []convert.File{c.GeoJSON, c.Notice} {
		b.add(fmt.Sprintf("SHA256 %s %s", f.SHA256, filepath.Base(f.Path)))
	}
	b.addEach("WARNING ", c.Cautions())
	return b
}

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
	j := factsJSON{Totals: f.Totals, Placeholder: f.Placeholder}
	j.Extent = [4]float64{f.Extent.West, f.Extent.South, f.Extent.East, f.Extent.North}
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

// citiesJSON is what convert and verify print with --json.
type citiesJSON struct {
	Format   int            `json:"format"`
	Cities   []cityJSON     `json:"cities"`
	Failures []failure      `json:"failures"`
	Notes    []convert.Note `json:"notes"`
}

func newCitiesJSON(cities []convert.City, failures []failure, notes []convert.Note) citiesJSON {
	j := citiesJSON{jsonFormat, []cityJSON{}, failures, append([]convert.Note{}, notes...)}
	for _, c := range cities {
		if c.Err != nil {
			continue
		}
		city := cityJSON{Name: c.Name, Resumed: c.Resumed, Source: c.Source, Written: c.Written, factsJSON: newFactsJSON(c.Facts)}
		for _, f := range []convert.File{c.GeoJSON, c.Notice} {
			city.Files = append(city.Files, fileJSON{f.Path, f.Bytes, f.SHA256})
		}
		j.Cities = append(j.Cities, city)
	}
	return j
}
