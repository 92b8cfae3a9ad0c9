package main

import (
	"context"
	"errors"
	"fmt"
	"io/fs"
	"math"
	"strconv"
	"strings"

	"github.com/paulmach/orb"
	"github.com/spf13/cobra"

	"github.com/lifeplay-revival/reprise/internal/campaign"
	"github.com/lifeplay-revival/reprise/internal/cli"
	"github.com/lifeplay-revival/reprise/internal/cli/hint"
	"github.com/lifeplay-revival/reprise/internal/geo"
	"github.com/lifeplay-revival/reprise/internal/settings"
)

func exportCommand() *cobra.Command {
	var c console
	var export geo.ExportOptions
	cmd := &cobra.Command{
		Use:   "export [INPUT...] -o DIR --format osm|wgs84",
		Short: "Write each map as .osm for the editor, or as GeoJSON on Earth",
		Long: `--format osm writes DIR/<City>.osm, which the game's importer turns back into the same map.
--format wgs84 writes DIR/<City>.geojson in longitudes and latitudes, and needs an exact origin.
` + mapsHelp,
		Example: `  reprise export "NEW Maps" -o osm --format osm --work work
  reprise export Munich.uasset -o gis --format wgs84 --origin 48.1435274,11.5396808`,
	}
	outputFlag(cmd, &export.Dir, "DIR", "the folder to write to")
	cmd.Flags().Var(checkedFlag{kind: "osm|wgs84", set: func(format string) error {
		export.WGS84 = strings.EqualFold(format, "wgs84")
		if !export.WGS84 && !strings.EqualFold(format, "osm") {
			return errors.New("give osm or wgs84")
		}
		return nil
	}}, "format", "what to write")
	require(cmd, "format")
	cmd.Flags().Var(checkedFlag{kind: "LAT,LON", set: func(text string) (err error) {
		export.Origin, err = parseOrigin(text)
		return err
	}}, "origin", "the origin of the one city that is exported, in degrees")
	cmd.Flags().BoolVar(&export.Overwrite, "overwrite", false, "replace the files that exist")
	opts := folderFlags(cmd, settings.Only, settings.Jobs, settings.DryRun, settings.JSON)
	cmd.Flags().Var(nonEmpty("DIR", &opts.Work), "work", "the folder in which locate keeps its results")
	cmd.RunE = func(cmd *cobra.Command, args []string) error {
		return c.withMaps(cmd.Context(), *opts, args, func(f *campaign.Folder) error { return c.export(cmd.Context(), f, export) })
	}
	return cmd
}

func parseOrigin(text string) (*orb.Point, error) {
	latText, lonText, _ := strings.Cut(text, ",")
	lat, latErr := strconv.ParseFloat(strings.TrimSpace(latText), 64)
	lon, lonErr := strconv.ParseFloat(strings.TrimSpace(lonText), 64)
	if onEarth := math.Abs(lat) < 90 && math.Abs(lon) <= 180; latErr != nil || lonErr != nil || !onEarth {
		return nil, errors.New("give a latitude and a longitude with decimal points, such as 48.1435274,11.5396808")
	}
	return &orb.Point{lon, lat}, nil
}

type exportedJSON struct {
	City      string   `json:"city"`
	Path      string   `json:"path"`
	Bytes     int64    `json:"bytes"`
	Lat       float64  `json:"lat"`
	Lon       float64  `json:"lon"`
	Placement string   `json:"placement"`
	PROJ      string   `json:"proj,omitempty"`
	Warnings  []string `json:"warnings,omitempty"`
}

func (c *console) export(ctx context.Context, f *campaign.Folder, opts geo.ExportOptions) error {
	c.notes(f.Notes)
	opts.DryRun = c.dryRun
	cities, err := f.Export(ctx, opts)
	if len(cities) == 0 {
		return err
	}
	printed := []exportedJSON{}
	for _, city := range cities {
		lines := block{"VILLE " + city.City}
		if city.Err == nil {
			lines.addExport(city.Exported)
			printed = append(printed, exportedJSON{city.City, city.Path, city.Bytes, city.Origin.Lat(), city.Origin.Lon(), city.Placement, city.PROJ, city.Warnings})
		}
		c.end(city.City, lines, explainExport(city.Err))
	}
	summary := "exported "
	if c.dryRun {
		summary = "dry run, nothing written: would export "
	}
	return c.finish(summary+cli.Count(len(printed), "city", "cities"), errors.Join(err, printJSON(c, struct {
		Format   int             `json:"format"`
		Cities   []exportedJSON  `json:"cities"`
		Failures []failureJSON   `json:"failures"`
		Notes    []campaign.Note `json:"notes"`
	}{jsonFormat, printed, c.failures(), orEmpty(f.Notes)})))
}

func explainExport(err error) error {
	switch {
	case errors.Is(err, geo.ErrNoOrigin):
		return hint.Wrap(err, "run locate with --osm and --work, and give export the same --work; or pass --origin LAT,LON")
	case errors.Is(err, fs.ErrExist):
		return hint.Wrap(err, "pass --overwrite to replace it")
	}
	return err
}

func (b *block) addExport(e geo.Exported) {
	b.add(fmt.Sprintf("FILE %s octets=%d", e.Path, e.Bytes), fmt.Sprintf("ORIGIN %.8f,%.8f %s", e.Origin.Lat(), e.Origin.Lon(), e.Placement))
	if e.PROJ != "" {
		b.add("PROJ " + e.PROJ)
	}
	b.addEach("WARNING ", e.Warnings)
}
