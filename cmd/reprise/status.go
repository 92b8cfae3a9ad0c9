package main

import (
	"github.com/spf13/cobra"

	"github.com/lifeplay-revival/reprise/cmd/reprise/internal/diskspace"
	"github.com/lifeplay-revival/reprise/cmd/reprise/internal/options"
	"github.com/lifeplay-revival/reprise/cmd/reprise/internal/state"
)

func statusCommand() *cobra.Command {
	var c console
	cmd := &cobra.Command{
		Use:   "status [DIR]",
		Short: "Show each city's state and why, and the next thing to do",
		Long: `Show each city of a folder of produce or convert: not started, converted, out of date, failed,
packed, published, withdrawn or base. DIR is by default the output of reprise.toml, else the current folder.`,
		Example: "  reprise status night\n  reprise status --json",
		Args:    oneFolderAtMost,
	}
	flags := optionFlags(cmd, options.JSON, options.Verbose, options.Config)
	readOnly(cmd)
	cmd.RunE = func(cmd *cobra.Command, args []string) error {
		c.asJSON, c.verbose = flags.On(options.JSON), flags.On(options.Verbose)
		call, err := withSettings(cmd, flags)
		if err != nil {
			return err
		}
		view, err := state.Status(cmd.Context(), folderOf(call, args), call)
		if err != nil {
			return err
		}
		disk := diskspace.Measure(view)
		c.printStatus(view, disk)
		return printJSON(&c, newStatusJSON(view, disk))
	}
	return cmd
}
