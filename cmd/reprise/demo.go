package main

import (
	"path/filepath"

	"github.com/spf13/cobra"

	"github.com/lifeplay-revival/reprise/internal/campaign"
	"github.com/lifeplay-revival/reprise/internal/demo"
	"github.com/lifeplay-revival/reprise/internal/report"
	"github.com/lifeplay-revival/reprise/internal/settings"
)

func demoCommand() *cobra.Command {
	var c console
	dir := "reprise-demo"
	cmd := &cobra.Command{
		Use:     "demo",
		Short:   "Invent three towns, and take them from city zips to packs and a trial install",
		Example: "  reprise demo\n  reprise demo -o try-it",
		Args:    cobra.NoArgs,
	}
	cmd.Flags().VarP(nonEmpty("DIR", &dir), settings.Output.Name, settings.Output.Short, "the folder to write to")
	cmd.Flags().BoolVar(&c.dryRun, settings.DryRun.Name, false, "say where the demo would go, and write nothing (also -ABlanc)")
	cmd.RunE = func(cmd *cobra.Command, _ []string) error {
		if c.dryRun {
			return c.finish(c.wrote()+"three invented towns and their packs into "+dir, nil)
		}
		config, err := demo.Prepare(dir)
		if err != nil {
			return err
		}
		night, err := c.produce(cmd.Context(), campaign.Options{Config: config, Flags: settings.Flags{}})
		if err != nil {
			return err
		}
		first := night.Outcomes[0]
		messages, err := demo.Install(cmd.Context(), dir, first.City, first.Pack.Path)
		if err != nil {
			return err
		}
		c.result(messages)
		return c.finish("the demo is done; open "+filepath.Join(dir, report.FileName), nil)
	}
	return cmd
}
