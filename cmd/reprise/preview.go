package main

import (
	"fmt"
	"path/filepath"
	"strings"

	"github.com/spf13/cobra"

	"github.com/lifeplay-revival/reprise/cmd/reprise/internal/preview"
	"github.com/lifeplay-revival/reprise/internal/cli"
)

func previewCommand() *cobra.Command {
	var c console
	var opts preview.FileOptions
	cmd := &cobra.Command{
		Use:     "preview INPUT -o FILE.png",
		Short:   "Draw a map, or a GeoJSON of ours, north up",
		Example: `  reprise preview "NEW Maps\Tokyo.zip" -o Tokyo.png`,
		Args:    needsOne("a city zip, a .uasset or a .geojson"),
		RunE: func(cmd *cobra.Command, args []string) error {
			if !strings.EqualFold(filepath.Ext(opts.Path), ".png") {
				return cli.WrongCall(fmt.Errorf("-o %s: the picture is a PNG, so end its name with .png", opts.Path))
			}
			if err := preview.WriteFile(cmd.Context(), args[0], opts); err != nil {
				return err
			}
			c.say(wrote(opts.DryRun) + opts.Path)
			return nil
		},
	}
	outputFlag(cmd, &opts.Path, "FILE.png", "the picture to write")
	cmd.Flags().BoolVar(&opts.Overwrite, "overwrite", false, "replace the picture if it exists")
	dryRunFlag(cmd, &opts.DryRun, "draw the picture, and write nothing")
	return cmd
}
