package main

import (
	"github.com/spf13/cobra"

	"github.com/lifeplay-revival/reprise/cmd/reprise/internal/produce"
	"github.com/lifeplay-revival/reprise/internal/cli"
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
is out of date, and is left alone until --redo. What is not given is taken from reprise.toml.`,
		Example: `  reprise produce "NEW Maps" -o night --packs old-packs --lot lot2.txt --dry-run
  reprise produce --lot lot3.txt --until 07:00`,
		PreRunE: func(cmd *cobra.Command, args []string) error {
			inputs, err := loadSettings(cmd, cli.ExpandWildcards(args))
			if opts.Inputs = cli.ExpandWildcards(inputs); err != nil {
				return err
			}
			return needs("at least one INPUT: a city zip, a .uasset or a folder")(cmd, inputs)
		},
		RunE: func(cmd *cobra.Command, _ []string) error {
			opts.Command = commandLine(cmd)
			_, err := c.produce(cmd.Context(), opts)
			return err
		},
	}
	produceFlags(cmd, &opts)
	jsonFlag(cmd, &c.asJSON)
	verboseFlag(cmd, &c.verbose)
	configFlag(cmd)
	groupHelp(cmd, engineHelp,
		flagGroup{"Folders", []string{"output", "work", "packs", "config"}},
		flagGroup{"Which cities, and for how long", []string{"only", "lot", "limit", "until", "jobs"}},
		flagGroup{"This run only", []string{"dry-run", "redo", "recook", "same-links", "json"}},
		flagGroup{"Provenance", []string{"collection", "collection-url", "sources", "odbl-template", "places", "osm"}},
		flagGroup{"Recipes and reissues", []string{
			"version", "new", "game-version", "for-game", "engine-version", "bytes", "classic-line", "inherited-text", "licence-text", "allow-placeholder",
		}},
		flagGroup{"The engine", []string{"engine", "engine-arg", "engine-timeout"}},
		flagGroup{"The index", []string{"links", "base-url", "licences", "game-max"}})
	return cmd
}
