package main

import (
	"errors"

	"github.com/spf13/cobra"

	"github.com/lifeplay-revival/reprise/cmd/reprise/internal/options"
	"github.com/lifeplay-revival/reprise/cmd/reprise/internal/produce"
)

const engineHelp = `The engine is run once for each step, with these variables:
  REPRISE_STEP           classique or cuire
  REPRISE_CITY, REPRISE_PACK, REPRISE_VERSION, REPRISE_GAME_VERSION
  REPRISE_MOUNT          the opened pack, to be changed in place
  REPRISE_SOURCE         the legacy zip or .uasset
  REPRISE_OSM            the map as an .osm file, for the editor's importer
  REPRISE_GEOJSON        the GeoJSON that the pack ships
  REPRISE_WORK           the city's work folder`

func produceCommand() *cobra.Command {
	var c console
	var opts produce.Options
	cmd := &cobra.Command{
		Use:   "produce [INPUT...] -o DIR",
		Short: "Convert, build recipes, pack and index, unattended",
		Long: `Convert, build recipes, pack and index, unattended, into DIR/work, DIR/packs,
DIR/LPCityMaps.json (with --links or --base-url), DIR/PRODUCTION.csv and DIR/report.html.
Run again after any interruption, it does only the rest. A city whose inputs have changed
is out of date, and is left alone until --redo. What you give, here or in reprise.toml, replaces
what the folder remembers; what you leave out stays, and an empty value, as in --sources=, clears.`,
		Example: `  reprise produce "NEW Maps" -o night --packs old-packs --lot lot2.txt --dry-run
  reprise produce --lot lot3.txt --until 07:00`,
	}
	flags := optionFlags(cmd, options.OfProduce...)
	// A fault in the settings is a wrong call, as one in the flags is.
	cmd.PreRunE = func(cmd *cobra.Command, args []string) (err error) {
		opts.Call, err = withSettings(cmd, withInputs(flags, args))
		if err != nil {
			return err
		}
		given := opts.Given()
		c.asJSON, c.verbose = given.On(options.JSON), given.On(options.Verbose)
		if err := needs(anInput)(cmd, given.List(options.Inputs)); err != nil || given.Text(options.Output) != "" {
			return err
		}
		return errors.New(`required flag(s) "output" not set`)
	}
	cmd.RunE = func(cmd *cobra.Command, _ []string) error {
		_, err := c.produce(cmd.Context(), opts)
		return err
	}
	groupHelp(cmd, engineHelp)
	return cmd
}

const anInput = "at least one INPUT: a city zip, a .uasset or a folder"
