package main

import (
	"cmp"
	"fmt"
	"strings"
	"text/tabwriter"

	"github.com/dustin/go-humanize"

	"github.com/lifeplay-revival/reprise/cmd/reprise/internal/state"
	"github.com/lifeplay-revival/reprise/internal/cli"
)

func (c *console) printStatus(v *state.View) { c.result(statusBlock(v)) }

func statusBlock(v *state.View) block {
	var text strings.Builder
	table := tabwriter.NewWriter(&text, 0, 0, 2, ' ', 0)
	fmt.Fprintln(table, "VILLE\tSTATE\tZIP\tSIZE\tDATE\tPACK\tLINK\tWHY")
	for _, c := range v.Cities {
		size := ""
		if c.ZipBytes > 0 {
			size = humanize.Bytes(uint64(c.ZipBytes))
		}
		cells := []string{c.Name, string(c.State), c.Zip, size, c.Date, c.PackName, c.Link(), c.Reasons()}
		for i, cell := range cells {
			cells[i] = cmp.Or(cli.Line(cell), "-")
		}
		fmt.Fprintln(table, strings.Join(cells, "\t"))
	}
	_ = table.Flush() // into memory
	lines := block(strings.Split(text.String(), "\n"))
	for _, p := range v.Problems {
		lines.add(fmt.Sprintf("FAILED %s: %v", p.Subject, p.Err()))
	}
	lines.addEach("NOTE ", v.Notes)
	if v.Interrupted {
		lines.add("The last run was interrupted, or is still going.")
	}
	var counts []string
	for _, s := range state.States {
		if n := v.Count(s); n > 0 {
			counts = append(counts, fmt.Sprintf("%d %s", n, s))
		}
	}
	lines.add(cli.Count(len(v.Cities), "city", "cities")+": "+strings.Join(counts, ", "), "Next: "+v.Next())
	return lines
}

type statusJSON struct {
	Format      int                 `json:"format"`
	Cities      []cityStatusJSON    `json:"cities"`
	Counts      map[state.State]int `json:"counts"`
	Problems    []state.Problem     `json:"problems,omitempty"`
	Notes       []string            `json:"notes,omitempty"`
	Interrupted bool                `json:"interrupted,omitempty"`
	Next        string              `json:"next"`
}

type cityStatusJSON struct {
	City     string      `json:"city"`
	State    state.State `json:"state"`
	Why      string      `json:"why"`
	Pack     string      `json:"pack"`
	Next     string      `json:"next,omitempty"`
	Zip      string      `json:"zip,omitempty"`
	ZipBytes int64       `json:"zip_bytes,omitempty"`
	Date     string      `json:"date,omitempty"`
	Link     string      `json:"link,omitempty"`
	Warnings []string    `json:"warnings,omitempty"`
}

func newStatusJSON(v *state.View) statusJSON {
	j := statusJSON{jsonFormat, []cityStatusJSON{}, map[state.State]int{}, v.Problems, v.Notes, v.Interrupted, v.Next()}
	for _, c := range v.Cities {
		j.Cities = append(j.Cities, cityStatusJSON{c.Name, c.State, c.Reasons(), c.PackName, c.Failure.Next, c.Zip, c.ZipBytes, c.Date, c.Link(), c.Warnings})
		j.Counts[c.State]++
	}
	return j
}
