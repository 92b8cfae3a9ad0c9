package main

import (
	"fmt"
	"slices"

	"github.com/spf13/cobra"

	"github.com/lifeplay-revival/reprise/cmd/reprise/internal/folderindex"
	"github.com/lifeplay-revival/reprise/cmd/reprise/internal/index"
	"github.com/lifeplay-revival/reprise/cmd/reprise/internal/options"
	"github.com/lifeplay-revival/reprise/cmd/reprise/internal/packfacts"
	"github.com/lifeplay-revival/reprise/internal/cli"
)

func indexCommand() *cobra.Command {
	var c console
	var path string
	cmd := &cobra.Command{
		Use:     "index --packs DIR... --links FILE -o LPCityMaps.json",
		Short:   "Write the index that the game and citymaps read",
		Long:    "Write the index: each city's newest pack, if it has a link. An existing index keeps its other cities.",
		Example: `  reprise index --packs packs --packs old-packs --links liens.csv -o LPCityMaps.json --licences Licenses`,
	}
	outputFlag(cmd, &path, "FILE", "the index to write or rewrite")
	flags := optionFlags(cmd, options.Packs, options.EngineVersion, options.InheritedText, options.Withdraw, options.DryRun, options.Config)
	flags.AddFlags(cmd.Flags(), options.OfIndex...)
	require(cmd, options.Packs)
	reword(cmd, options.Packs, "a folder of packs; may be repeated")
	reword(cmd, options.InheritedText, "the new inherited-map paragraph: the licence's title for the packs that carry it")
	cmd.RunE = func(cmd *cobra.Command, morePacks []string) error {
		flags.Set(options.Packs, append(flags.List(options.Packs), morePacks...)...)
		call, err := withSettings(cmd, flags)
		if err != nil {
			return err
		}
		result, err := folderindex.Write(cmd.Context(), path, call, c.steps)
		c.bar.Close()
		if err != nil {
			return err
		}
		c.printIndex(result)
		done := wrote(flags.On(options.DryRun)) + path
		if !result.Changed {
			done = path + " is up to date"
		}
		return c.finish(done+", with "+cli.Count(result.Entries, "city", "cities"), nil)
	}
	cmd.MarkFlagsOneRequired("links", "base-url")
	return cmd
}

func (c *console) printIndex(result index.Result) {
	for _, p := range result.Packs {
		c.fail(p.City, p.Err)
		c.result(block{fmt.Sprintf("INDEX %s: %s: %s", p.City, p.State, p.Zip)})
	}
	for _, note := range slices.Concat(result.Notes, result.Doubts, packfacts.UnreadNotes(result.Unread)) {
		c.note(note)
	}
	if result.ToUploadFile != "" {
		c.note(fmt.Sprintf("%s to upload: fill in the lien column of %s, and give it to --links",
			cli.Count(len(result.ToUpload), "pack", "packs"), result.ToUploadFile))
	}
}
