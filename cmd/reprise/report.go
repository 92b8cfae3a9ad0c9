package main

import (
	"context"
	"fmt"
	"path/filepath"

	"github.com/spf13/cobra"

	"github.com/lifeplay-revival/reprise/cmd/reprise/internal/produce"
	"github.com/lifeplay-revival/reprise/cmd/reprise/internal/report"
	"github.com/lifeplay-revival/reprise/cmd/reprise/internal/state"
)

func reportCommand() *cobra.Command {
	var c console
	var jobs int
	var dryRun bool
	cmd := &cobra.Command{
		Use:     "report DIR",
		Short:   "Write DIR/report.html: failures first, then a picture of every city",
		Example: "  reprise report work",
		Args:    needsOne("the folder that convert or produce wrote to"),
		RunE: func(cmd *cobra.Command, args []string) error {
			view, err := state.Look(cmd.Context(), args[0])
			if err != nil {
				return err
			}
			return c.writeReport(cmd.Context(), view, jobs, dryRun)
		},
	}
	jobsFlag(cmd, &jobs)
	dryRunFlag(cmd, &dryRun, "check that the report can be made, and write nothing")
	return cmd
}

func (c *console) writeReport(ctx context.Context, view *state.View, jobs int, dryRun bool) error {
	c.bar.Close()
	defer c.bar.Close()
	page, dir := produce.ReportPage(view), view.Dir
	path := filepath.Join(dir, report.FileName)
	if dryRun {
		c.say(fmt.Sprintf("dry run: would write %s for %s", path, count(len(page.Cities), "city", "cities")))
		return report.Check(dir)
	}
	var bytes int64
	for _, city := range page.Cities {
		bytes += city.GeoJSON.Bytes
	}
	progress := func(done, total int) {
		c.bar.Set(fmt.Sprintf("%d/%d previews", done, total), bytes*int64(done)/int64(max(total, 1)), bytes)
	}
	if err := report.Write(ctx, dir, page, report.Options{Jobs: jobs, Progress: progress}); err != nil {
		return err
	}
	c.say("report: " + path)
	return nil
}
