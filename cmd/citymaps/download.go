package main

import (
	"github.com/spf13/cobra"

	"github.com/lifeplay-revival/reprise/internal/window/queue"
)

func (a *app) downloadCommand() *cobra.Command {
	cmd := &cobra.Command{
		Use:   "download CITY...",
		Short: "Download only: put a city's checked zip in Saved/Downloads",
		Example: `  citymaps download Tokyo
  citymaps download Tokyo Mumbai --accept-licence`,
		Args: cobra.MinimumNArgs(1),
		RunE: func(cmd *cobra.Command, names []string) error {
			in, err := a.open(cmd.Context(), listToDownload)
			if err != nil {
				return err
			}
			cities, err := in.Find(names...)
			if err != nil {
				return err
			}
			noteUnknownVersion(in)
			return a.get(cmd.Context(), in, queue.Download, cities)
		},
	}
	a.addAcceptFlag(cmd)
	a.addFileFlag(cmd)
	return cmd
}
