package main

import (
	"context"
	"errors"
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
		Use:   "index [DIR]",
		Short: "Give the catalog new links and withdrawals, without making any pack",
		Long: "Give each pack that has a link an entry in the catalog and in LPCityMaps.json, and apply the withdrawals.\n" + folderHelp +
			"\nWith -o and --packs, it writes an index for any folders of packs instead.",
		Example: "  reprise index --links links.txt\n  reprise index --packs packs --packs old-packs --links liens.csv -o LPCityMaps.json --licences Licenses",
	}
	cmd.Flags().VarP(nonEmpty("FILE", &path), settings.Output.Name, settings.Output.Short, "the index to write; the catalog goes beside it")
	opts := folderFlags(cmd, append([]*settings.Key{settings.Packs, settings.EngineVersion, settings.InheritedText, settings.Withdraw, settings.DryRun}, linkKeys...)...)
	cmd.MarkFlagsRequiredTogether(settings.Output.Name, settings.Packs.Name)
	reword(cmd, settings.Packs, "a folder of packs; may be repeated")
	reword(cmd, settings.InheritedText, "your own paragraph on the original map, which becomes the licence's title for the packs that have it")
	cmd.RunE = func(cmd *cobra.Command, args []string) error {
		if path != "" {
			setArguments(opts.Flags, settings.Packs, args)
			return c.indexPacks(cmd.Context(), path, *opts)
		}
		if err := oneFolderAtMost(cmd, args); err != nil {
			return cli.WrongCall(err)
		}
		opts.Dir, opts.Writes = folderOf(args), true
		return c.inFolder(cmd.Context(), *opts, func(f *campaign.Folder) error {
			index, err := f.UpdateIndex(cmd.Context())
			if err != nil {
				return err
			}
			return errors.Join(c.updateReport(cmd.Context(), f), c.showIndex(index))
		})
	}
	return cmd
}

func (c *console) indexPacks(ctx context.Context, path string, opts campaign.Options) error {
	defer c.bar.Close()
	if !opts.Flags.Has(settings.Links) && !opts.Flags.Has(settings.BaseURL) {
		return cli.WrongCall(errors.New("give the packs' links with --links or --base-url"))
	}
	if _, err := c.decode(opts.Flags); err != nil {
		return err
	}
	opts.Tell = c.tell
	index, err := campaign.WriteIndex(ctx, path, opts)
	if err != nil {
		return err
	}
	return c.showIndex(index)
}

func (c *console) showIndex(index campaign.Index) error {
	for _, city := range slices.SortedFunc(maps.Keys(index.Offered), names.Compare) {
		c.result(block{fmt.Sprintf("INDEX %s: published: %s", city, index.Offered[city])})
	}
	for _, p := range index.Uploads {
		c.result(block{fmt.Sprintf("INDEX %s: to upload: %s", p.City, p.Name)})
	}
	c.notes(index.Notes)
	c.failAll(index.Problems)
	if index.UploadList != "" && len(index.Uploads) > 0 {
		c.say(fmt.Sprintf("note: %s to upload; fill in the lien column of %s, and give it to --links", cli.Count(len(index.Uploads), "pack", "packs"), index.UploadList))
	}
	return c.finish(c.wrote()+index.Path+", with "+cli.Count(len(index.Offered), "city", "cities"), nil)
}
