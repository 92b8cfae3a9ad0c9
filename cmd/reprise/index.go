package main

import (
	"fmt"

	"github.com/spf13/cobra"

	"github.com/lifeplay-revival/reprise/cmd/reprise/internal/index"
	"github.com/lifeplay-revival/reprise/cmd/reprise/internal/produce"
	"github.com/lifeplay-revival/reprise/internal/cli"
)

func indexCommand() *cobra.Command {
	var c console
	var opts produce.IndexOptions
	cmd := &cobra.Command{
		Use:     "index --packs DIR... --links FILE -o LPCityMaps.json",
		Short:   "Write the index that the game and citymaps read",
		Long:    "Write the index: each city's newest pack, if it has a link. An existing index keeps its other cities.",
		Example: `  reprise index --packs packs --packs old-packs --links liens.csv -o LPCityMaps.json --licences Licenses`,
		RunE: func(cmd *cobra.Command, morePacks []string) (err error) {
			if opts.Settings, err = settingsOfProduce(cmd); err != nil {
				return err
			}
			opts.Packs = append(opts.Packs, morePacks...)
			result, err := produce.Index(cmd.Context(), opts)
			if err != nil {
				return err
			}
			c.printIndex(result)
			done := wrote(opts.DryRun) + opts.Path
			if !result.Changed {
				done = opts.Path + " is up to date"
			}
			return c.finish(done+", with "+cli.Count(result.Entries, "city", "cities"), nil)
		},
	}
	outputFlag(cmd, &opts.Path, "FILE", "the index to write or rewrite")
	packsFlag(cmd, &opts.Packs, "packs")
	indexFlags(cmd, &opts.Publishing)
	engineVersionFlag(cmd, &opts.EngineVersion)
	cmd.Flags().StringVar(&opts.InheritedFile, "inherited-text", "", "`FILE` with the new inherited-map paragraph: the licence's title for the packs that carry it")
	dryRunFlag(cmd, &opts.DryRun, "say what the index would hold, and write nothing")
	configFlag(cmd)
	cobra.CheckErr(cmd.MarkFlagRequired("packs"))
	cmd.MarkFlagsOneRequired("links", "base-url")
	return cmd
}

func (c *console) printIndex(result index.Result) {
	for _, p := range result.Packs {
		c.fail(p.City, p.Err)
		c.result(block{fmt.Sprintf("INDEX %s: %s: %s", p.City, p.State, p.Zip)})
	}
	for _, note := range result.Notes {
		c.note(note)
	}
	if result.ToUploadFile != "" {
		c.note(fmt.Sprintf("%s to upload: fill in the lien column of %s, and give it to --links",
			cli.Count(len(result.ToUpload), "pack", "packs"), result.ToUploadFile))
	}
}
