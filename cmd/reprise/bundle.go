package main

import (
	"fmt"

	"github.com/dustin/go-humanize"
	"github.com/spf13/cobra"

	"github.com/lifeplay-revival/reprise/internal/campaign"
	"github.com/lifeplay-revival/reprise/internal/cli"
	"github.com/lifeplay-revival/reprise/internal/settings"
)

func bundleCommand() *cobra.Command {
	var c console
	var output string
	cmd := &cobra.Command{
		Use:   "bundle [DIR] -o CityMaps.zip",
		Short: "Zip what players need: citymaps.exe, the catalog and the licence texts",
		Long: "Write the zip that players unzip: citymaps.exe, the catalog, the licence texts, the pictures and a README.\n" +
			"An earlier bundle is replaced.\n" + folderHelp,
		Example: "  reprise bundle -o CityMaps.zip",
		Args:    oneFolderAtMost,
	}
	outputFlag(cmd, &output, "FILE", "the zip to write")
	opts := folderFlags(cmd, settings.Program, settings.DryRun)
	cmd.RunE = func(cmd *cobra.Command, args []string) error {
		opts.Dir, opts.Repository = folderOf(args), campaign.Try
		return c.inFolder(cmd.Context(), *opts, func(f *campaign.Folder) error {
			made, err := f.Bundle(cmd.Context(), output)
			if err != nil {
				return err
			}
			for _, text := range made.Notes {
				c.tell(campaign.Note{Text: text})
			}
			c.result(block{fmt.Sprintf("BUNDLE %s: %d bytes, sha256 %s", output, made.Size, made.SHA256)})
			return c.finish(fmt.Sprintf("%s%s: %s and %s, in %s", c.wrote(), output,
				cli.Count(made.Cities, "city", "cities"), cli.Count(made.Files, "file", "files"), humanize.Bytes(uint64(made.Size))), nil)
		})
	}
	return cmd
}
