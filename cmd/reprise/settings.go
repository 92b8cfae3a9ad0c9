package main

import (
	"fmt"
	"strings"
	"text/tabwriter"

	"github.com/spf13/cobra"

	"github.com/lifeplay-revival/reprise/internal/settings"
)

const settingsHelp = `These are the keys of reprise.toml. Each but inputs, date and program is also a flag of produce.

A flag marked "saved" is written into the file, and the run prints the edit. Any other counts for one run.
A key marked "city" may also stand in a table such as [city.Lyon], where it counts for that city alone.

%s
The table [builds] names the folder of each packaged build of the game, as in '2026.10.2.2a' = 'D:\LifePlay'.

The engine is run once for each step, with these variables:
  REPRISE_STEP     classique or cuire
  REPRISE_MOUNT    the opened pack, to be changed in place
  REPRISE_SOURCE   the city's zip or .uasset
  REPRISE_OSM      the map as an .osm file, for the editor's importer
  REPRISE_GEOJSON  the GeoJSON that the pack ships
  REPRISE_WORK     the city's work folder
  REPRISE_CITY, REPRISE_PACK, REPRISE_VERSION and REPRISE_GAME_VERSION`

// settingsTopic is the page of "reprise help settings".
func settingsTopic() *cobra.Command {
	var keys strings.Builder
	table := tabwriter.NewWriter(&keys, 0, 0, 2, ' ', 0)
	for _, k := range settings.Keys {
		var marks []string
		if k.IsSaved() {
			marks = append(marks, "saved")
		}
		if k.IsPerCity() {
			marks = append(marks, "city")
		}
		if !k.IsFlagOnly() {
			fmt.Fprintf(table, "  %s\t%s\t%s\n", k.Name, strings.Join(marks, ", "), k.Usage)
		}
	}
	_ = table.Flush() // It writes to memory.
	return &cobra.Command{Use: "settings", Short: "The keys of reprise.toml, and the engine's variables", Long: fmt.Sprintf(settingsHelp, &keys)}
}
