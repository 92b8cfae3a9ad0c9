package main

import (
	"fmt"

	"github.com/dustin/go-humanize"
	"github.com/spf13/cobra"

	"github.com/lifeplay-revival/reprise/cmd/reprise/internal/bundle"
	"github.com/lifeplay-revival/reprise/cmd/reprise/internal/options"
	"github.com/lifeplay-revival/reprise/internal/cli"
)

func bundleCommand() *cobra.Command {
	var c console
	var opts bundle.Options
	flags := options.Values{}
	cmd := &cobra.Command{
		Use:   "bundle [DIR] -o CityMaps.zip",
		Short: "Zip what players need: citymaps.exe, the index and the licence texts",
		Long: `Write the zip that players unzip: citymaps.exe, DIR's index, licence texts and pictures, and a README.
DIR is by default the output of the settings, else the current folder. An earlier bundle is replaced.`,
		Example: `  reprise bundle night -o CityMaps.zip`,
		Args:    oneFolderAtMost,
		PreRunE: func(cmd *cobra.Command, args []string) error {
			call, err := withSettings(cmd, flags)
			opts.Dir, opts.Program = folderOf(call, args), call.Given().Text(options.Program)
			return err
		},
		RunE: func(cmd *cobra.Command, _ []string) error {
			made, err := bundle.Write(cmd.Context(), opts)
			if err != nil {
				return err
			}
			for _, note := range made.Notes {
				c.note(note)
			}
			c.result(block{fmt.Sprintf("BUNDLE %s: %d bytes, sha256 %s", opts.Output, made.Size, made.SHA256)})
			return c.finish(fmt.Sprintf("%s%s: %s and %s, in %s", wrote(opts.DryRun), opts.Output,
				cli.Count(made.Cities, "city", "cities"), cli.Count(made.Files, "file", "files"), humanize.Bytes(uint64(made.Size))), nil)
		},
	}
	outputFlag(cmd, &opts.Output, "FILE", "the zip to write")
	flags.AddFlags(cmd.Flags(), options.Program, options.Config)
	dryRunFlag(cmd, &opts.DryRun, "check the bundle and give its hash, but write nothing")
	return cmd
}
