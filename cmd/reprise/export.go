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

	"github.com/lifeplay-revival/reprise/cmd/reprise/internal/options"
	"github.com/lifeplay-revival/reprise/convert"
	"github.com/lifeplay-revival/reprise/internal/cli"
	"github.com/lifeplay-revival/reprise/internal/cli/hint"
)

type exportCall struct {
	console
	opts  convert.ExportOptions
	flags options.Values
}

func exportCommand() *cobra.Command {
	var call exportCall
	cmd := &cobra.Command{
		Use:   "export [INPUT...] -o DIR --format osm|wgs84",
		Short: "Write each map as .osm for the editor, or as GeoJSON on Earth",
		Long: `--format osm writes DIR/<City>.osm, which the game's importer turns back into the same map.
--format wgs84 writes DIR/<City>.geojson in longitudes and latitudes, and needs an exact origin.
An INPUT is a city zip, a .uasset or .uexp, or a folder, searched recursively.
Without one, the inputs and the work folder are those of reprise.toml.`,
		Example: `  reprise export "NEW Maps" -o osm --format osm --work work
  reprise export Munich.uasset -o gis --format wgs84 --origin 48.1435274,11.5396808`,
		PreRunE: func(cmd *cobra.Command, args []string) (err error) {
			call.flags, err = mapsOf(cmd, call.flags, args, &call.opts.Work)
			return err
		},
		RunE: func(cmd *cobra.Command, _ []string) error { return call.run(cmd.Context()) },
	}
	outputFlag(cmd, &call.opts.Dir, "DIR", "the folder to write to")
	cmd.Flags().Var(checked{kind: "osm|wgs84", set: func(format string) error {
		call.opts.WGS84 = strings.EqualFold(format, "wgs84")
		if !call.opts.WGS84 && !strings.EqualFold(format, "osm") {
			return errors.New("give osm or wgs84")
		}
		return nil
	}}, "format", "what to write")
	cobra.CheckErr(cmd.MarkFlagRequired("format"))
	cmd.Flags().Var(nonEmpty("DIR", &call.opts.Work), "work", "the folder in which locate keeps its results")
	cmd.Flags().Var(checked{kind: "LAT,LON", set: func(text string) (err error) {
		call.opts.Origin, err = parseOrigin(text)
		return err
	}}, "origin", "the origin of the one city that is exported, in degrees")
	cmd.Flags().BoolVar(&call.opts.Overwrite, "overwrite", false, "replace the files that exist")
	call.flags = optionFlags(cmd, options.Jobs, options.Only, options.Config)
	dryRunFlag(cmd, &call.opts.DryRun, "decode and check everything, and write nothing")
	jsonFlag(cmd, &call.asJSON)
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

func (c *exportCall) run(ctx context.Context) error {
	defer c.bar.Close()
	plan, err := findMaps(ctx, c.flags)
	if err != nil {
		return err
	}
	c.opts.Jobs = c.flags.Count(options.Jobs)
	if c.opts.Origin != nil && len(plan.Cities) > 1 {
		return cli.WrongCall(hint.Wrap(fmt.Errorf("--origin is for one city, and the inputs give %d", len(plan.Cities)), "name it with --only"))
	}
	c.notes(plan.Notes)

	printed := []exportedJSON{}
	c.opts.Progress = c.progress
	c.opts.Finished = func(city convert.Exported) { c.fail(city.Name, explainExport(city.Err)) }
	c.opts.InOrder = func(city convert.Exported) {
		c.result(c.exportBlock(city))
		if city.Err == nil {
			printed = append(printed, exportedJSON{city.Name, city.Path, city.Bytes, city.Origin.Lat(), city.Origin.Lon(), city.Placement, city.PROJ, city.Warnings})
		}
	}
	cities, err := convert.Export(ctx, plan, c.opts)
	if cities == nil {
		return err
	}
	summary := "exported "
	if c.opts.DryRun {
		summary = "dry run, nothing written: would export "
	}
	return c.finish(summary+cli.Count(len(printed), "city", "cities"), errors.Join(err, printJSON(&c.console, struct {
		Format   int            `json:"format"`
		Cities   []exportedJSON `json:"cities"`
		Failures []failure      `json:"failures"`
		Notes    []convert.Note `json:"notes"`
	}{jsonFormat, printed, c.failures(), append([]convert.Note{}, plan.Notes...)})))
}

func explainExport(err error) error {
	switch {
	case errors.Is(err, convert.ErrNoOrigin):
		return hint.Wrap(err, "run locate with --osm and --work, and give export the same --work; or pass --origin LAT,LON")
	case errors.Is(err, fs.ErrExist):
		return hint.Wrap(err, "pass --overwrite to replace it")
	}
	return err
}

func (c *exportCall) exportBlock(city convert.Exported) block {
	b := block{"VILLE " + city.Name}
	if city.Err != nil {
		b.addFailure(explainExport(city.Err))
		return b
	}
	b.add(fmt.Sprintf("FILE %s octets=%d", city.Path, city.Bytes),
		fmt.Sprintf("ORIGIN %.8f,%.8f %s", city.Origin.Lat(), city.Origin.Lon(), city.Placement))
	if city.PROJ != "" {
		b.add("PROJ " + city.PROJ)
	}
	b.addEach("WARNING ", city.Warnings)
	return b
}
