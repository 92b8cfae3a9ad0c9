package main

import (
	"cmp"

	"github.com/spf13/cobra"

	"github.com/lifeplay-revival/reprise/cmd/reprise/internal/produce"
	"github.com/lifeplay-revival/reprise/cmd/reprise/internal/state"
	"github.com/lifeplay-revival/reprise/internal/cli"
)

func statusCommand() *cobra.Command {
	var c console
	cmd := &cobra.Command{
		Use:   "status [DIR]",
		Short: "Show each city's state and why, and the next thing to do",
		Long: `Show each city of a folder of produce or convert: not started, converted, out of date, failed,
packed, published or base. DIR is by default the output of reprise.toml, else the current folder.`,
		Example: "  reprise status night\n  reprise status --json",
		Args:    cobra.MaximumNArgs(1),
		RunE: func(cmd *cobra.Command, args []string) error {
			settings, err := settingsOfProduce(cmd)
			if err != nil {
				return err
			}
			view, err := produce.Status(cmd.Context(), cmp.Or(append(args, settings.Dir, ".")...), settings)
			if err != nil {
				return err
			}
			c.printStatus(view)
			return printJSON(&c, newStatusJSON(view))
		},
	}
	jsonFlag(cmd, &c.asJSON)
	verboseFlag(cmd, &c.verbose)
	configFlag(cmd)
	readOnly(cmd)
	return cmd
}

// settingsOfProduce returns the options that produce would take from the settings file.
func settingsOfProduce(cmd *cobra.Command) (opts produce.Options, err error) {
	file, err := readSettings(cmd)
	if err != nil {
		return opts, err
	}
	night := &cobra.Command{}
	produceFlags(night, &opts)
	err = file.Apply(night.Flags())
	opts.Inputs, opts.Command = cli.ExpandWildcards(file.Inputs()), "reprise produce"
	if path := cmd.Flag("config").Value.String(); path != "" {
		opts.Command += " --config " + state.Quote(path)
	}
	return opts, err
}
