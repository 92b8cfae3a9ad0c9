package main

import (
	"cmp"
	"fmt"
	"maps"
	"os"
	"slices"
	"strings"
	"text/tabwriter"

	"github.com/dustin/go-humanize"

	"github.com/lifeplay-revival/reprise/cmd/reprise/internal/alike"
	"github.com/lifeplay-revival/reprise/cmd/reprise/internal/diskspace"
	"github.com/lifeplay-revival/reprise/cmd/reprise/internal/index"
	"github.com/lifeplay-revival/reprise/cmd/reprise/internal/linkrecord"
	"github.com/lifeplay-revival/reprise/cmd/reprise/internal/records"
	"github.com/lifeplay-revival/reprise/cmd/reprise/internal/state"
	"github.com/lifeplay-revival/reprise/internal/cli"
)

func (c *console) printStatus(v *state.View, disk diskspace.Use) {
	if c.brief() {
		c.result(briefStatus(v, disk, cli.Width(os.Stdout)))
	} else {
		c.result(statusBlock(v, disk))
	}
}

func statusBlock(v *state.View, disk diskspace.Use) block {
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
	for _, c := range v.Cities {
		for _, link := range c.Standing.Links {
			lines.add(fmt.Sprintf("LINK %s: %s: %s", c.Name, linkVerdict(link), link.Address))
		}
	}
	lines.addEach("NOTE ", slices.Concat(v.Notes, v.Reissues, diskLines(disk)))
	if v.Interrupted {
		lines.add(interruptedLine)
	}
	lines.add(stateCounts(v), "Next: "+v.Next())
	return lines
}

var worstFirst = []state.State{state.Failed, state.OutOfDate, state.NotStarted, state.Converted, state.Packed, state.Published, state.Withdrawn, state.Base}

// briefStatus is statusBlock for a terminal: cities of the same state and like reasons are listed together.
func briefStatus(v *state.View, disk diskspace.Use, width int) block {
	l := layout{width: width}
	for _, s := range worstFirst {
		var items []alike.Item
		for _, c := range v.Cities {
			if c.State != s {
				continue
			}
			why := records.Failure{Cause: c.Reasons()}
			if s == state.Failed {
				why.Next = c.Failure.Next
			}
			items = append(items, alike.Item{Kind: string(s), Problem: records.Problem{Subject: c.Name, Failure: why}})
		}
		limit := maxNames
		if s == state.Failed || s == state.OutOfDate {
			limit = len(items)
		}
		for _, g := range alike.Groups(items, v.Cities) {
			l.group(g, limit)
		}
	}
	l.lines.add("")
	l.links(v.Cities)
	for _, p := range v.Problems {
		l.advice("", fmt.Sprintf("failed: %s: %v", p.Subject, p.Err()))
	}
	var notes []string
	for _, note := range v.Notes {
		notes = append(notes, "note: "+note)
	}
	l.messages(notes, v.Cities)
	for _, reissue := range v.Reissues {
		l.advice("", "note: "+reissue)
	}
	for _, line := range diskLines(disk) {
		l.wrap("", line)
	}
	if v.Interrupted {
		l.wrap("", interruptedLine)
	}
	summary := stateCounts(v)
	if l.shortened {
		summary += "; --verbose shows each"
	}
	l.wrap("", summary)
	l.advice("", "Next: "+v.Next())
	return l.lines
}

func linkVerdict(link index.Link) string {
	if link.Cause != "" {
		return fmt.Sprintf("%s (%s)", link.Check, link.Cause)
	}
	return link.String()
}

// links lists the cities by what is known of their links. A dead one has a line of its own among the failures.
func (l *layout) links(cities []*state.City) {
	byVerdict := map[string][]string{}
	for _, c := range cities {
		for _, link := range c.Standing.Links {
			if link.Verdict != linkrecord.Dead {
				byVerdict[linkVerdict(link)] = append(byVerdict[linkVerdict(link)], c.Name)
			}
		}
	}
	for _, verdict := range slices.Sorted(maps.Keys(byVerdict)) {
		l.names(cli.Count(len(byVerdict[verdict]), "link", "links")+" "+verdict+":", slices.Compact(byVerdict[verdict]), maxNames)
	}
}

const interruptedLine = "The last run was interrupted, or is still going."

func stateCounts(v *state.View) string {
	var counts []string
	for _, s := range state.States {
		if n := v.Count(s); n > 0 {
			counts = append(counts, fmt.Sprintf("%d %s", n, s))
		}
	}
	return cli.Count(len(v.Cities), "city", "cities") + ": " + strings.Join(counts, ", ")
}

// diskLines says what the large files take, and which of them can be deleted.
func diskLines(d diskspace.Use) (lines []string) {
	type part struct {
		bytes  int64
		format string
	}
	add := func(heading, separator string, parts ...part) {
		var texts []string
		for _, p := range parts {
			if p.bytes > 0 {
				texts = append(texts, fmt.Sprintf(p.format, humanize.Bytes(uint64(p.bytes))))
			}
		}
		if texts != nil {
			lines = append(lines, heading+strings.Join(texts, separator))
		}
	}
	add("disk: ", ", ", part{d.Packs, "packs %s"}, part{d.Checkpoints, "checkpoints %s"}, part{d.Archive, "_ancien %s"})
	add("safe to delete: ", "; ", part{d.Archive, "_ancien (%s)"}, part{d.SpareCheckpoints, "the engine folders of finished packs (%s)"},
		part{d.PublishedPacks, "packs whose link is confirmed (%s), but a reissue or --redo needs them back"})
	return lines
}

type statusJSON struct {
	Format      int                 `json:"format"`
	Cities      []cityStatusJSON    `json:"cities"`
	Counts      map[state.State]int `json:"counts"`
	Problems    []records.Problem   `json:"problems,omitempty"`
	Notes       []string            `json:"notes,omitempty"`
	Interrupted bool                `json:"interrupted,omitempty"`
	Next        string              `json:"next"`
	Reissues    []string            `json:"reissues,omitempty"`
	Disk        diskJSON            `json:"disk,omitzero"`
	Hosted      string              `json:"hosted_index,omitempty"`
}

type diskJSON struct {
	Packs            int64 `json:"packs_bytes"`
	PublishedPacks   int64 `json:"published_packs_bytes"`
	Checkpoints      int64 `json:"checkpoints_bytes"`
	SpareCheckpoints int64 `json:"spare_checkpoints_bytes"`
	Archive          int64 `json:"archive_bytes"`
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
	Links    []linkJSON  `json:"links,omitempty"`
}

type linkJSON struct {
	Link string `json:"link"`
	linkrecord.Check
}

func newLinksJSON(links []index.Link) (all []linkJSON) {
	for _, link := range links {
		link.Ends = ""
		all = append(all, linkJSON{link.Address, link.Check})
	}
	return all
}

func newStatusJSON(v *state.View, disk diskspace.Use) statusJSON {
	j := statusJSON{jsonFormat, []cityStatusJSON{}, map[state.State]int{}, v.Problems, v.Notes, v.Interrupted, v.Next(), v.Reissues, diskJSON(disk), v.Hosted}
	for _, c := range v.Cities {
		j.Cities = append(j.Cities, cityStatusJSON{c.Name, c.State, c.Reasons(), c.PackName, c.Failure.Next, c.Zip, c.ZipBytes, c.Date, c.Link(), c.Warnings, newLinksJSON(c.Standing.Links)})
		j.Counts[c.State]++
	}
	return j
}
