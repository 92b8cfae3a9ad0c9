package main

import "github.com/spf13/cobra"

func (a *app) uninstallCommand() *cobra.Command {
	return &cobra.Command{
		Use:     "uninstall CITY",
		Short:   "Move a city out of the game, to Saved/Downloads/_ancien",
		Example: "  citymaps uninstall Tokyo",
		Args:    cobra.ExactArgs(1),
		RunE: func(cmd *cobra.Command, names []string) error {
			in, err := a.open(cmd.Context(), noList)
			if err != nil {
				return err
			}
			c, err := in.City(names[0])
			if err != nil {
				return err
			}
			a.out.result(in.Uninstall(cmd.Context(), c))
			return a.out.outcome(cmd.Context())
		},
	}
}
