package main

import (
	"github.com/spf13/cobra"
)

func (a *app) updateCommand() *cobra.Command {
	cmd := &cobra.Command{
		Use:   "update [CITY...]",
		Short: "Install every update that is available, or those of the named cities",
		Long: `Install every update that is available, or those of the named cities.

A version that was withdrawn, or that doesn't fit your game, is replaced even by an older one.`,
		Example: `  citymaps update
  citymaps update Tokyo --accept-licence`,
		RunE: func(cmd *cobra.Command, names []string) error {
			in, named, err := a.openToPose(cmd.Context(), listToDownload, names)
			if err != nil {
				return err
			}
			return a.update(cmd.Context(), in, named)
		},
	}
	a.addAcceptFlag(cmd)
	return cmd
}
