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
		Use:     "verify [DIR]",
		Short:   "Read every conversion back, and check its counts, rings and hashes",
		Long:    "Read every conversion back, and check its counts, rings and hashes.\n" + defaultFolderHelp,
		Example: "  reprise verify work",
		Args:    oneFolderAtMost,
		RunE: func(cmd *cobra.Command, args []string) (err error) {
			defer c.bar.Close()
			var call options.Call
			if len(args) == 0 {
				if call, err = withSettings(cmd, flags); err != nil {
					return err
				}
			}
			opts.Jobs = flags.Count(options.Jobs)
			cities, err := convert.VerifyAll(cmd.Context(), records.FolderAt(folderOf(call, args)).Work, opts)
			if cities == nil {
				return err
			}
			err = errors.Join(err, printJSON(&c, newCitiesJSON(cities, c.failures(), nil)))
			return c.finish("verified "+cli.Count(len(cities)-len(c.failed), "city", "cities"), err)
		},
	}
	flags.AddFlags(cmd.Flags(), options.Jobs, options.Config)
	jsonFlag(cmd, &c.asJSON)
	readOnly(cmd)
	return cmd
}
