package main

import (
	"errors"

	"github.com/spf13/cobra"

	"github.com/lifeplay-revival/reprise/cmd/reprise/internal/options"
	"github.com/lifeplay-revival/reprise/cmd/reprise/internal/records"
	"github.com/lifeplay-revival/reprise/convert"
	"github.com/lifeplay-revival/reprise/internal/cli"
)

func verifyCommand() *cobra.Command {
	var c console
	flags := options.Values{}
	opts := convert.VerifyOptions{
		Progress: c.progress,
		Finished: func(city convert.City) { c.fail(city.Name, city.Err) },
		InOrder:  func(city convert.City) { c.result(cityBlock(city)) },
	}
	cmd := &cobra.Command{
		Use:     "verify DIR",
		Short:   "Read every conversion back, and check its counts, rings and hashes",
		Example: "  reprise verify work",
		Args:    needsOne("the folder that convert or produce wrote to"),
		RunE: func(cmd *cobra.Command, args []string) error {
			defer c.bar.Close()
			opts.Jobs = flags.Count(options.Jobs)
			cities, err := convert.Verify(cmd.Context(), records.FolderAt(args[0]).Work, opts)
			if cities == nil {
				return err
			}
			err = errors.Join(err, printJSON(&c, newCitiesJSON(cities, c.failures(), nil)))
			return c.finish("verified "+cli.Count(len(cities)-len(c.failed), "city", "cities"), err)
		},
	}
	flags.AddFlags(cmd.Flags(), options.Jobs)
	jsonFlag(cmd, &c.asJSON)
	readOnly(cmd)
	return cmd
}
