package main

import (
	"context"
	"slices"

	"github.com/spf13/cobra"

	"github.com/lifeplay-revival/reprise/installer"
	"github.com/lifeplay-revival/reprise/internal/window/queue"
)

func (a *app) repairCommand() *cobra.Command {
	var file string
	cmd := &cobra.Command{
		Use:   "repair [CITY...]",
		Short: "Put back the missing or changed files of the named cities, or of all",
		Long: `Put back the missing or changed files of the named cities, or of all.

It installs the same version again, even if a newer one is out. It uses the zip in Saved/Downloads
or in your Downloads folder, and otherwise downloads it. The damaged copy goes to _ancien.`,
		Example: `  citymaps repair
  citymaps repair Tokyo --file "C:\Users\me\Downloads\tokyo.zip"`,
		RunE: func(cmd *cobra.Command, names []string) error {
			in, named, err := a.openToPose(cmd.Context(), listToRepair, names)
			if err != nil {
				return err
			}
			cities, err := installedOr(in, named)
			if err != nil {
				return err
			}
			if len(named) == 0 {
				cities = slices.DeleteFunc(cities, func(c installer.City) bool { return c.InstalledSHA256 == "" })
			}
			a.repair(cmd.Context(), in, cities, file)
			return a.out.outcome(cmd.Context())
		},
	}
	addFileFlag(cmd, &file)
	return cmd
}

// repair takes a file only for a single city.
func (a *app) repair(ctx context.Context, in *installer.Installer, cities []installer.City, file string) {
	if file == "" || len(cities) == 0 {
		a.runQueue(ctx, in, queue.Repair, cities)
	} else if err := checkFile(file); err != nil {
		a.out.fail(err)
	} else {
		a.out.result(in.Repair(ctx, cities[0], installer.RepairOptions{Zip: file, Progress: a.out.progressOf(cities[0].Title)}))
	}
}
