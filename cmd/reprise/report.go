package main

import (
	"context"
	"path/filepath"

	"github.com/spf13/cobra"

	"github.com/lifeplay-revival/reprise/internal/campaign"
	"github.com/lifeplay-revival/reprise/internal/report"
	"github.com/lifeplay-revival/reprise/internal/settings"
)

func reportCommand() *cobra.Command {
	var c console
	cmd := &cobra.Command{
		Use:     "report [DIR]",
		Short:   "Write the morning report again, for the folder as it is now",
		Long:    "Write DIR/report.html: the failures first, and then a picture of every city.\n" + folderHelp,
		Example: "  reprise report night",
		Args:    oneFolderAtMost,
	}
	opts := folderFlags(cmd, settings.Jobs, settings.DryRun)
	cmd.RunE = func(cmd *cobra.Command, args []string) error {
		opts.Dir, opts.Repository = folderOf(args), campaign.TryBriefly
		return c.inFolder(cmd.Context(), *opts, func(f *campaign.Folder) error {
			err := report.Check(f.Dir)
			if err == nil {
				err = c.updateReport(cmd.Context(), f)
			}
			if err != nil {
				return err
			}
			return c.finish(c.wrote()+filepath.Join(f.Dir, report.FileName), nil)
		})
	}
	return cmd
}

// updateReport writes the report of a folder as it is now, unless this is a dry run.
func (c *console) updateReport(ctx context.Context, f *campaign.Folder) error {
	if c.dryRun {
		return nil
	}
	pending, err := f.Pending(context.WithoutCancel(ctx))
	if err != nil {
		f.Problems = append(f.Problems, campaign.NewProblem("the catalog", err))
	}
	_, err = report.Write(ctx, f, pending, c.tell)
	return err
}
