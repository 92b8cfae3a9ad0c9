package main

import (
	"fmt"
	"maps"
	"slices"

	"github.com/spf13/cobra"

	"github.com/lifeplay-revival/reprise/internal/campaign"
	"github.com/lifeplay-revival/reprise/internal/cli"
	"github.com/lifeplay-revival/reprise/internal/names"
	"github.com/lifeplay-revival/reprise/internal/settings"
)

func indexCommand() *cobra.Command {
	var c console
	var path string
	cmd := &cobra.Command{
		Use:     "index --packs DIR... --links FILE -o LPCityMaps.json",
		Short:   "Write a catalog and LPCityMaps.json for any folders of packs",
		Long:    "Give each city's newest pack an entry, if it is sound and has a link. The entries that exist already are kept.",
		Example: "  reprise index --packs packs --packs old-packs --links liens.csv -o LPCityMaps.json --licences Licenses",
	}
	outputFlag(cmd, &path, "FILE", "the index to write; the catalog goes beside it")
	opts := folderFlags(cmd, append([]*settings.Key{settings.Packs, settings.EngineVersion, settings.InheritedText, settings.Withdraw, settings.DryRun}, linkKeys...)...)
	require(cmd, settings.Packs.Name)
	cmd.MarkFlagsOneRequired(settings.Links.Name, settings.BaseURL.Name)
	reword(cmd, settings.Packs, "a folder of packs; may be repeated")
	reword(cmd, settings.InheritedText, "your own paragraph on the original map, which becomes the licence's title for the packs that have it")
	cmd.RunE = func(cmd *cobra.Command, morePacks []string) error {
		defer c.bar.Close()
		setArguments(opts.Flags, settings.Packs, morePacks)
		opts.Tell = c.tell
		if _, err := c.decode(opts.Flags); err != nil {
			return err
		}
		index, err := campaign.WriteIndex(cmd.Context(), path, *opts)
		if err != nil {
			return err
		}
		for _, city := range slices.SortedFunc(maps.Keys(index.Offered), names.Compare) {
			c.result(block{fmt.Sprintf("INDEX %s: published: %s", city, index.Offered[city])})
		}
		for _, p := range index.Uploads {
			c.result(block{fmt.Sprintf("INDEX %s: to upload: %s", p.City, p.Name)})
		}
		c.notes(index.Notes)
		c.failAll(index.Problems)
		if index.UploadList != "" {
			c.say(fmt.Sprintf("note: %s to upload; fill in the lien column of %s, and give it to --links", cli.Count(len(index.Uploads), "pack", "packs"), index.UploadList))
		}
		return c.finish(c.wrote()+path+", with "+cli.Count(len(index.Offered), "city", "cities"), nil)
	}
	return cmd
}
