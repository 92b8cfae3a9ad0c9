package main

import (
	"errors"

	"github.com/spf13/cobra"

	"github.com/lifeplay-revival/reprise/internal/campaign"
	"github.com/lifeplay-revival/reprise/internal/cli"
	"github.com/lifeplay-revival/reprise/internal/settings"
)

func verifyCommand() *cobra.Command {
	var c console
	cmd := &cobra.Command{
		Use:     "verify [DIR]",
		Short:   "Read every conversion back, and check its counts, rings and hashes",
		Long:    "Read every conversion back, and check its counts, rings and hashes.\nDIR is the folder that convert or produce writes to. By default it is the output of the settings.",
		Example: "  reprise verify work",
		Args:    oneFolderAtMost,
	}
	opts := folderFlags(cmd, settings.Jobs, settings.JSON)
	cmd.RunE = func(cmd *cobra.Command, args []string) error {
		opts.Dir, opts.RecordsOnly = folderOf(args), true
		return c.inFolder(cmd.Context(), *opts, func(f *campaign.Folder) error {
			outcomes, err := f.Verify(cmd.Context())
			if len(outcomes) == 0 {
				return err
			}
			sound := c.printOutcomes(outcomes)[campaign.ResultDone]
			return c.finish("verified "+cli.Count(sound, "city", "cities"), errors.Join(err, printJSON(&c, c.citiesJSON(outcomes, nil))))
		})
	}
	return cmd
}
