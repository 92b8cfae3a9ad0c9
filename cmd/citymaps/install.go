package main

import (
	"github.com/spf13/cobra"
)

func (a *app) installCommand() *cobra.Command {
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
			return a.installOrRepair(cmd.Context(), in, cities)
		},
	}
	a.addAcceptFlag(cmd)
	a.addFileFlag(cmd)
	cmd.Flags().BoolVar(&a.downgrade, "allow-downgrade", false, "replace a newer installed version without being asked")
	return cmd
}
