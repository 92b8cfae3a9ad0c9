package main

import (
	"cmp"
	"fmt"
	"slices"
	"strings"
	"text/tabwriter"

	"github.com/dustin/go-humanize"
	"github.com/spf13/cobra"

	"github.com/lifeplay-revival/reprise/internal/campaign"
	"github.com/lifeplay-revival/reprise/internal/cli"
	"github.com/lifeplay-revival/reprise/internal/publish"
	"github.com/lifeplay-revival/reprise/internal/settings"
)

func statusCommand() *cobra.Command {
	var c console
	cmd := &cobra.Command{
		Use:     "status [DIR]",
		Short:   "Show where each city stands and why, and what to do next",
		Long:    "Show where each city stands and why, and what to do next. It writes nothing, and works during a night.\n" + folderHelp,
		Example: "  reprise status\n  reprise status night --json",
		Args:    oneFolderAtMost,
	}
	opts := folderFlags(cmd, settings.Verbose, settings.JSON)
	cmd.RunE = func(cmd *cobra.Command, args []string) error {
		opts.Dir, opts.Repository = folderOf(args), campaign.TryBriefly
		return c.inFolder(cmd.Context(), *opts, func(f *campaign.Folder) error {
			pending, err := f.Pending(cmd.Context())
			if err != nil {
				f.Problems = append(f.Problems, campaign.NewProblem("the catalog", err))
			}
			c.bar.Close()
			s := status{f, pending, f.Disk(), f.NextSteps(pending)}
			c.result(s.lines(c.brief()))
			return cmp.Or(cmd.Context().Err(), printJSON(&c, s.json()))
		})
	}
	return cmd
}

// A status is all that the command shows.
type status struct {
	*campaign.Folder
	pending campaign.Pending
	disk    campaign.Disk
	steps   []campaign.Step
}

func (s status) problems() []campaign.Problem {
	return slices.Concat(s.Problems, s.LastRun.Problems, s.LastRun.PublishProblems, s.pending.Problems)
}

func (s status) notes() (texts []string) {
	for _, n := range slices.Concat(s.Notes, s.pending.Notes) {
		texts = append(texts, strings.TrimPrefix(noteLine(n), "note: "))
	}
	return texts
}

func (s status) lines(brief bool) block {
	lines, note := s.table(), "NOTE "
	if brief {
		lines, note = s.groups(), "note: "
	}
	for _, p := range s.problems() {
		lines.add(fmt.Sprintf("FAILED %s: %v", p.Subject, p.Err()))
	}
	for _, c := range s.Cities {
		for _, link := range c.Links() {
			if link.Dead != "" {
				lines.add(fmt.Sprintf("LINK %s: dead (%s): %s", c.Name, link.Dead, link.URL))
			} else if !brief {
				lines.add(fmt.Sprintf("LINK %s: %s: %s", c.Name, verdictWords(publish.VerdictOf(link), link.Proof), link.URL))
			}
		}
	}
	if brief {
		for _, n := range slices.Concat(s.Notes, s.pending.Notes) {
			lines.add(noteLine(n))
		}
	} else {
		lines.addEach(note, s.notes())
	}
	lines.addEach(note, diskLines(s.disk, brief))
	if s.LastRun.Unfinished {
		lines.add("The last night was interrupted, or is still going.")
	}
	lines.add(s.counts())
	verb := "publish will "
	if s.Hosted == nil {
		verb = "the next night will "
	}
	lines.add(changeLines(verb, s.pending.Changes, brief)...)
	lines.add(stepLines(s.steps)...)
	return lines
}

func (s status) table() block {
	var text strings.Builder
	table := tabwriter.NewWriter(&text, 0, 0, 2, ' ', 0)
	fmt.Fprintln(table, "VILLE\tSTATE\tZIP\tSIZE\tDATE\tPACK\tLINK\tWHY")
	for _, c := range s.Cities {
		row, size := newCityStatus(c), ""
		if row.ZipBytes > 0 {
			size = humanize.Bytes(uint64(row.ZipBytes))
		}
		cells := []string{row.City, string(row.State), row.Zip, size, row.Date, row.Pack, row.Link, row.Why}
		for i, cell := range cells {
			cells[i] = cmp.Or(cli.Line(cell), "-")
		}
		fmt.Fprintln(table, strings.Join(cells, "\t"))
	}
	_ = table.Flush() // It writes to memory.
	return strings.Split(text.String(), "\n")
}

var worstFirst = []campaign.State{
	campaign.Failed, campaign.OutOfDate, campaign.NotStarted, campaign.Converted,
	campaign.Packed, campaign.StatePublished, campaign.Withdrawn, campaign.InGame,
}

// groups lists together the cities that have the same state for like reasons.
func (s status) groups() (lines block) {
	for _, state := range worstFirst {
		var cities []campaign.Problem
		for _, c := range s.Cities {
			p := campaign.Problem{Subject: c.Name, Cause: c.Plan.Why, Next: c.Plan.Next}
			if c.Plan.NextVersion != "" && c.Plan.Obstacle == nil {
				p.Next = "" // The next steps give one command for all such cities.
			}
			if c.Plan.State == state {
				cities = append(cities, p)
			}
		}
		for _, g := range campaign.GroupAlike(cities) {
			lines.add(groupLines(fmt.Sprintf("%d %s", len(g), state), g)...)
		}
	}
	return append(lines, "")
}

func (s status) countsByState() map[campaign.State]int {
	counts := map[campaign.State]int{}
	for _, c := range s.Cities {
		counts[c.Plan.State]++
	}
	return counts
}

func (s status) counts() string {
	var parts []string
	counts := s.countsByState()
	for _, state := range campaign.States {
		if counts[state] > 0 {
			parts = append(parts, fmt.Sprintf("%d %s", counts[state], state))
		}
	}
	return cli.Count(len(s.Cities), "city", "cities") + ": " + strings.Join(parts, ", ")
}

// diskLines says what the large files take, and names those that can be deleted.
func diskLines(d campaign.Disk, brief bool) (lines []string) {
	size := func(bytes int64) string { return humanize.Bytes(uint64(bytes)) }
	name := func(paths []string) string {
		if brief && len(paths) > 1 {
			return fmt.Sprintf("%s and %d more, which --verbose names", paths[0], len(paths)-1)
		}
		return strings.Join(paths, ", ")
	}
	if d.Packs+d.Checkpoints+d.Archive > 0 {
		lines = append(lines, fmt.Sprintf("disk: packs %s, checkpoints %s, %s %s", size(d.Packs), size(d.Checkpoints), campaign.ArchiveFolder, size(d.Archive)))
	}
	if len(d.SpareCheckpoints) > 0 {
		lines = append(lines, fmt.Sprintf("safe to delete, since their packs are made (%s): %s", size(d.SpareCheckpointsBytes), name(d.SpareCheckpoints)))
	}
	if len(d.SparePacks) > 0 {
		lines = append(lines, fmt.Sprintf("safe to delete, since they were downloaded whole from their host (%s): %s", size(d.SparePacksBytes), name(d.SparePacks)))
	}
	return lines
}
