package main

import (
	"fmt"

	"github.com/spf13/cobra"

	"github.com/lifeplay-revival/reprise/installer"
	"github.com/lifeplay-revival/reprise/internal/cli"
	"github.com/lifeplay-revival/reprise/internal/cli/hint"
	"github.com/lifeplay-revival/reprise/internal/window/queue"
)

func (a *app) updateCommand() *cobra.Command {
	g := &getter{app: a, action: queue.Install}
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
			cities, err := installedOr(in, named)
			if err != nil {
				return err
			}
			var updates []installer.City
			for _, c := range cities {
				switch {
				case c.State == installer.StateUpdateAvailable:
					updates = append(updates, c)
				case !c.IsInstalled() && c.State != installer.StateBase:
					a.out.fail(hint.Wrap(fmt.Errorf("%s is not installed", c.Title), "use citymaps install"))
				case len(named) > 0:
					say("No update is available for " + cli.Line(c.Title) + ".")
					warnOfCity(in, c)
				default:
					warnOfCity(in, c)
				}
			}
			if len(named) == 0 && len(cities) > 0 && len(updates) == 0 {
				say("No update is available.")
			}
			return g.get(cmd.Context(), in, updates)
		},
	}
	g.addAcceptFlag(cmd)
	return cmd
}
