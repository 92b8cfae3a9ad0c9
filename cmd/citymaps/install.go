package main

import (
	"github.com/spf13/cobra"

	"github.com/lifeplay-revival/reprise/installer"
	"github.com/lifeplay-revival/reprise/internal/window/queue"
)

func (a *app) installCommand() *cobra.Command {
	g := &getter{app: a, action: queue.Install}
	cmd := &cobra.Command{
		Use:   "install CITY...",
		Short: "Full install: download a city, check it and place it in the game",
		Long: `Full install: download a city, check it and place it in the game.

It gets the newest version that fits your game, and changes nothing if that is installed and intact.
A damaged city is repaired instead if the list of cities has neither its version nor a newer one.`,
		Example: `  citymaps install Tokyo "Hong Kong"
  citymaps install Tokyo --file "C:\Users\me\Downloads\tokyo.zip"`,
		Args: cobra.MinimumNArgs(1),
		RunE: func(cmd *cobra.Command, names []string) error {
			in, cities, err := a.openToPose(cmd.Context(), listToDownload, names)
			if err != nil {
				return err
			}
			var toRepair, toInstall []installer.City
			for _, c := range cities {
				if c.Damaged && (c.Reason != "" || c.Downgrade && !g.downgrade) {
					toRepair = append(toRepair, c)
				} else {
					toInstall = append(toInstall, c)
				}
			}
			a.repair(cmd.Context(), in, toRepair, g.file)
			return g.get(cmd.Context(), in, toInstall)
		},
	}
	g.addAcceptFlag(cmd)
	addFileFlag(cmd, &g.file)
	cmd.Flags().BoolVar(&g.downgrade, "allow-downgrade", false, "replace a newer installed version without being asked")
	return cmd
}
