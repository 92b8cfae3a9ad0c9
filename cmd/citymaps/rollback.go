package main

import "github.com/spf13/cobra"

func (a *app) rollbackCommand() *cobra.Command {
	return &cobra.Command{
		Use:   "rollback CITY",
		Short: "Bring back the version of a city that was last replaced or uninstalled",
		Long: `Bring back the version of a city that was last replaced or uninstalled, even if it is no longer offered.

It skips versions that don't fit your game, and prefers an intact copy. A second rollback undoes the first.`,
		Example: "  citymaps rollback Tokyo",
		Args:    cobra.ExactArgs(1),
		RunE: func(cmd *cobra.Command, names []string) error {
			in, cities, err := a.openToPose(cmd.Context(), noList, names)
			if err != nil {
				return err
			}
			a.out.result(in.Rollback(cmd.Context(), cities[0], ""))
			return a.out.outcome(cmd.Context())
		},
	}
}
