package main

import (
	"cmp"
	"context"
	"fmt"

	"github.com/spf13/cobra"

	"github.com/lifeplay-revival/reprise/cmd/reprise/internal/containers"
	"github.com/lifeplay-revival/reprise/cmd/reprise/internal/options"
	"github.com/lifeplay-revival/reprise/convert"
	"github.com/lifeplay-revival/reprise/internal/cli"
	"github.com/lifeplay-revival/reprise/internal/pack/cooked"
	"github.com/lifeplay-revival/reprise/uasset"
)

func inspectCommand() *cobra.Command {
	var c console
	flags := options.Values{}
	cmd := &cobra.Command{
		Use:   "inspect INPUT",
		Short: "Show a map's engine, exports, totals, extent and warnings, or a pack's cooked packages",
		Example: `  reprise inspect "NEW Maps\Tokyo.zip"
  reprise inspect packs\lpm_city_tokyo-1.0.2-for-LifePlay-2026.10.2.2a.zip`,
		Args: needs("an INPUT: a city zip, a .uasset, a folder, a pack or a .utoc"),
		RunE: func(cmd *cobra.Command, args []string) error {
			return inspect(cmd.Context(), &c, cli.ExpandWildcards(args), flags.Text(options.EngineVersion))
		},
	}
	flags.AddFlags(cmd.Flags(), options.EngineVersion)
	jsonFlag(cmd, &c.asJSON)
	readOnly(cmd)
	return cmd
}

type inspectionJSON struct {
	Name      string          `json:"name"`
	Input     string          `json:"input"`
	Engine    string          `json:"engine"`
	Versioned bool            `json:"versioned"`
	Cooked    bool            `json:"cooked"`
	Exports   []uasset.Export `json:"exports"`
	factsJSON
	locationJSON
}

func inspect(ctx context.Context, c *console, inputs []string, engineVersion string) error {
	var maps []string
	reports := []cooked.Report{}
	for _, input := range inputs {
		if containers.IsInput(input) {
			reports = append(reports, inspectCooked(ctx, c, input, engineVersion)...)
		} else {
			maps = append(maps, input)
		}
	}
	cities, err := inspectMaps(ctx, c, maps)
	if err := cmp.Or(err, ctx.Err()); err != nil {
		return err
	}
	err = printJSON(c, struct {
		Format     int              `json:"format"`
		Cities     []inspectionJSON `json:"cities"`
		Containers []cooked.Report  `json:"containers"`
		Failures   []failure        `json:"failures"`
	}{jsonFormat, cities, reports, c.failures()})
	if len(c.failed) > 0 {
		return cli.ErrReported
	}
	return err
}

func inspectMaps(ctx context.Context, c *console, inputs []string) ([]inspectionJSON, error) {
	cities := []inspectionJSON{}
	if len(inputs) == 0 {
		return cities, nil
	}
	plan, err := convert.FindPlan(ctx, inputs, convert.FindOptions{})
	if err != nil {
		return nil, err
	}
	c.notes(plan.Notes)
	for _, city := range plan.Cities {
		found, err := convert.Inspect(ctx, city)
		var at convert.Location
		if err == nil {
			at, err = locateAlone(ctx, city)
		}
		if ctx.Err() != nil {
			return nil, ctx.Err()
		}
		c.fail(city.Name, err)
		if err == nil {
			p := found.Package
			cities = append(cities, inspectionJSON{city.Name, city.Input, p.Engine, p.Versioned, p.Cooked, p.Exports, newFactsJSON(found.Facts), newLocationJSON(at)})
			c.result(inspectionBlock(city, found, at))
		}
	}
	return cities, nil
}

// locateAlone returns what a city's own points tell of its place.
func locateAlone(ctx context.Context, city convert.Planned) (convert.Location, error) {
	located, err := convert.Locate(ctx, &convert.Plan{Cities: []convert.Planned{city}}, convert.LocateOptions{})
	if err != nil {
		return convert.Location{}, err
	}
	return located[0].Location, located[0].Err
}

func inspectionBlock(city convert.Planned, found convert.Inspection, at convert.Location) block {
	p, e := found.Package, found.Extent
	engine := "ENGINE " + p.Engine
	if !p.Versioned {
		engine += " (unversioned: told from its layout)"
	}
	cooked := "COOKED no (saved by the editor)"
	if p.Cooked {
		cooked = "COOKED yes"
	}
	b := block{"VILLE " + city.Name, "INPUT " + city.Input, engine, cooked}
	for _, export := range p.Exports {
		b.add(fmt.Sprintf("EXPORT %s %s, %d bytes", export.Class, export.Name, export.Bytes))
	}
	b.add("TOTAUX "+found.Totals.String(), fmt.Sprintf("EXTENT %.0f x %.0f m, x from %.2f to %.2f, y from %.2f to %.2f",
		e.Width(), e.Height(), e.West, e.East, e.South, e.North))
	if at.HasLat() {
		b.add(fmt.Sprintf("LATITUDE %.7f (within %s)", at.Lat, distance(at.LatErrorM)))
	}
	b.addEach("NOTE ", at.Notes)
	b.addEach("WARNING ", found.Cautions())
	return b
}
