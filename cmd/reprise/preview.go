package main

import (
	"fmt"
	"path/filepath"
	"strings"

	"github.com/spf13/cobra"

	"github.com/lifeplay-revival/reprise/internal/cli"
	"github.com/lifeplay-revival/reprise/internal/report/picture"
	"github.com/lifeplay-revival/reprise/internal/settings"
)

func previewCommand() *cobra.Command {
	var c console
	var opts picture.FileOptions
	cmd := &cobra.Command{
		Use:     "preview INPUT -o FILE.png",
		Short:   "Draw a map, or a GeoJSON that reprise wrote, with north up",
		Example: `  reprise preview "NEW Maps\Tokyo.zip" -o Tokyo.png`,
		Args:    needsOne("a city zip, a .uasset or a .geojson"),
	}
	outputFlag(cmd, &opts.Path, "FILE.png", "the picture to write")
	cmd.Flags().BoolVar(&opts.Overwrite, "overwrite", false, "replace the picture if it exists")
	cmd.Flags().BoolVar(&c.dryRun, settings.DryRun.Name, false, "draw the picture, and write nothing (also -ABlanc)")
	cmd.RunE = func(cmd *cobra.Command, args []string) error {
		if !strings.EqualFold(filepath.Ext(opts.Path), ".png") {
			return cli.WrongCall(fmt.Errorf("-o %s: the picture is a PNG, so end its name with .png", opts.Path))
		}
		opts.DryRun = c.dryRun
		if err := picture.WriteFile(cmd.Context(), args[0], opts); err != nil {
			return err
		}
		return c.finish(c.wrote()+opts.Path, nil)
	}
	return cmd
}
