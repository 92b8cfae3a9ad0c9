package main

import (
	"context"
	"path/filepath"

	"github.com/spf13/cobra"

	"github.com/lifeplay-revival/reprise/cmd/reprise/internal/demo"
	"github.com/lifeplay-revival/reprise/cmd/reprise/internal/report"
)

func demoCommand() *cobra.Command {
	var c console
	var dryRun bool
	dir := "reprise-demo"
	cmd := &cobra.Command{
		Use:     "demo",
		Short:   "Invent three towns, and take them from city zips to 1.0.2 packs and a trial install",
		Example: "  reprise demo\n  reprise demo -o try-it",
		Args:    cobra.NoArgs,
		RunE: func(cmd *cobra.Command, _ []string) error {
			if dryRun {
				c.say(wrote(true) + "three invented towns and their packs into " + dir)
				return nil
			}
			return c.demo(cmd.Context(), dir)
		},
	}
	folder := nonEmpty("DIR", &dir)
	folder.shown = dir
	cmd.Flags().VarP(folder, "output", "o", "the folder to write to")
	dryRunFlag(cmd, &dryRun, "say where the demo would go, and write nothing")
	return cmd
}

func (c *console) demo(ctx context.Context, dir string) error {
	opts, err := demo.Prepare(dir)
	if err != nil {
		return err
	}
	result, err := c.produce(ctx, opts)
	if err != nil {
		return err
	}
	c.log = nil
	messages, err := demo.Install(ctx, dir, result.Cities[0])
	if err != nil {
		return err
	}
	c.result(messages)
	c.say("the demo is done; open " + filepath.Join(dir, report.FileName))
	return nil
}
