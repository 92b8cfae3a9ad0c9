package main

import (
	"context"
	"fmt"
	"path/filepath"

	"github.com/spf13/cobra"

	"github.com/lifeplay-revival/reprise/cmd/reprise/internal/options"
	"github.com/lifeplay-revival/reprise/cmd/reprise/internal/report"
	"github.com/lifeplay-revival/reprise/cmd/reprise/internal/state"
	"github.com/lifeplay-revival/reprise/internal/cli"
)

func reportCommand() *cobra.Command {
	var c console
	var dryRun bool
	cmd := &cobra.Command{
		Use:     "report [DIR]",
		Short:   "Write DIR/report.html: failures first, then a picture of every city",
		Long:    "Write DIR/report.html: failures first, then a picture of every city.\n" + defaultFolderHelp,
		Example: "  reprise report work",
		Args:    oneFolderAtMost,
	}
	flags := optionFlags(cmd, options.Config, options.Jobs)
	cmd.RunE = func(cmd *cobra.Command, args []string) error {
		call, err := withSettings(cmd, flags)
		if err != nil {
			return err
		}
		view, err := state.Status(cmd.Context(), folderOf(call, args), call)
		if err != nil {
			return err
		}
		return c.writeReport(cmd.Context(), view, flags.Count(options.Jobs), dryRun)
	}
	dryRunFlag(cmd, &dryRun, "check that the report can be made, and write nothing")
	return cmd
}

// writeReport also brings the players' gallery up to date. If ctx has already ended, it draws nothing new.
func (c *console) writeReport(ctx context.Context, view *state.View, jobs int, dryRun bool) error {
	c.bar.Close()
	defer c.bar.Close()
	path := filepath.Join(view.Dir, report.FileName)
	if dryRun {
		c.say(fmt.Sprintf("dry run: would write %s for %s", path, cli.Count(len(view.Cities), "city", "cities")))
		return report.Check(view.Dir)
	}
	return report.Write(ctx, view, report.Options{
		Jobs: jobs,
		Progress: func(p report.Progress) {
			c.bar.Set(fmt.Sprintf("%d/%d previews", p.Done, p.Total), p.DoneBytes, p.TotalBytes)
		},
		Written: func() { c.say("report: " + path) },
	})
}
