package main

import (
	"context"
	"fmt"
	"os"
	"path/filepath"

	"github.com/spf13/cobra"

	"github.com/lifeplay-revival/reprise/cmd/reprise/internal/hashcache"
	"github.com/lifeplay-revival/reprise/cmd/reprise/internal/index"
	"github.com/lifeplay-revival/reprise/installer"
)

func indexCommand() *cobra.Command {
	var c console
	var opts index.Options
	var inheritedFile string
	cmd := &cobra.Command{
		Use:     "index --packs DIR... --links FILE -o LPCityMaps.json",
		Short:   "Write the index that the game and citymaps read",
		Long:    "Write the index: each city's newest pack, if it has a link. An existing index keeps its other cities.",
		Example: `  reprise index --packs packs --packs old-packs --links liens.csv -o LPCityMaps.json --licences Licenses`,
		RunE: func(cmd *cobra.Command, morePacks []string) (err error) {
			if opts.InheritedText, err = index.ReadWording(inheritedFile); err != nil {
				return err
			}
			opts.Packs = append(opts.Packs, morePacks...)
			result, err := updateIndex(cmd.Context(), opts)
			if err != nil {
				return err
			}
			c.printIndex(result)
			done := wrote(opts.DryRun) + opts.Index
			if !result.Changed {
				done = opts.Index + " is up to date"
			}
			return c.finish(done+", with "+count(result.Entries, "city", "cities"), nil)
		},
	}
	outputFlag(cmd, &opts.Index, "FILE", "the index to write or rewrite")
	packsFlag(cmd, &opts.Packs, "packs")
	indexFlags(cmd, &opts)
	cmd.Flags().Var(validated("V", &opts.EngineVersion, installer.CheckVersion), "engine-version",
		"the Unreal that a pack must be for, to get a new entry (default "+installer.DefaultEngineVersion+")")
	cmd.Flags().StringVar(&inheritedFile, "inherited-text", "", "`FILE` with the new inherited-map paragraph: the licence's title for the packs that carry it")
	dryRunFlag(cmd, &opts.DryRun, "say what the index would hold, and write nothing")
	cobra.CheckErr(cmd.MarkFlagRequired("packs"))
	cmd.MarkFlagsOneRequired("links", "base-url")
	return cmd
}

// updateIndex keeps the packs' hashes in the user's cache, since the index's own folder gets published.
func updateIndex(ctx context.Context, opts index.Options) (index.Result, error) {
	dir, err := os.UserCacheDir()
	if dir = filepath.Join(dir, "reprise"); err == nil && (opts.DryRun || os.MkdirAll(dir, 0o777) == nil) {
		if opts.Hashes = hashcache.Open(dir); !opts.DryRun {
			defer func() { _ = opts.Hashes.Save() }() // it only saves time
		}
	}
	return index.Update(ctx, opts)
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
			count(len(result.ToUpload), "pack", "packs"), result.ToUploadFile))
	}
}
