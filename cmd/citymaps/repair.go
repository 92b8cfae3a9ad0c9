package main

import (
	"slices"

	"github.com/spf13/cobra"

	"github.com/lifeplay-revival/reprise/installer"
	"github.com/lifeplay-revival/reprise/internal/window/queue"
)

func (a *app) repairCommand() *cobra.Command {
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
			cities, err := namedOrInstalled(in, named)
			if err != nil {
				return err
			}
			if len(named) == 0 {
				// A pack that was placed by hand can't be repaired. That is an error only if it is named.
				cities = slices.DeleteFunc(cities, func(c installer.City) bool { return c.InstalledSHA256 == "" })
			}
			a.runQueue(cmd.Context(), in, queue.Repair, cities)
			return a.out.outcome(cmd.Context())
		},
	}
	a.addFileFlag(cmd)
	return cmd
}
