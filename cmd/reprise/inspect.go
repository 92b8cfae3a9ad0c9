package main

import (
	"context"
	"fmt"

	"github.com/spf13/cobra"

	"github.com/lifeplay-revival/reprise/convert"
	"github.com/lifeplay-revival/reprise/internal/cli"
	"github.com/lifeplay-revival/reprise/uasset"
)

func inspectCommand() *cobra.Command {
	var c console
	cmd := &cobra.Command{
		Use:     "inspect INPUT",
		Short:   "Show a map's engine version, exports, totals, extent, latitude and warnings",
		Example: `  reprise inspect "NEW Maps\Tokyo.zip"`,
		Args:    needs("an INPUT: a city zip, a .uasset or a folder"),
		RunE: func(cmd *cobra.Command, args []string) error {
			return inspect(cmd.Context(), &c, cli.ExpandWildcards(args))
		},
	}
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

func inspect(ctx context.Context, c *console, inputs []string) error {
	plan, err := convert.Find(ctx, inputs, convert.FindOptions{})
	if err != nil {
		return err
	}
	c.notes(plan.Notes)
	cities := []inspectionJSON{}
	for _, city := range plan.Cities {
		found, err := city.Inspect(ctx, convert.InspectOptions{})
		var at convert.Location
		if err == nil {
			at, err = locateAlone(ctx, city)
		}
		if ctx.Err() != nil {
			return ctx.Err()
		}
		if c.fail(city.Name, err); err == nil {
			p := found.Package
			cities = append(cities, inspectionJSON{city.Name, city.Input, p.Engine, p.Versioned, p.Cooked, p.Exports, newFactsJSON(found.Facts), newLocationJSON(at)})
			c.result(inspectionBlock(city, found, at))
		}
	}
	err = printJSON(c, struct {
		Format   int              `json:"format"`
		Cities   []inspectionJSON `json:"cities"`
		Failures []failure        `json:"failures"`
	}{jsonFormat, cities, c.failures()})
	if len(c.failed) > 0 {
		return cli.ErrReported
	}
	return err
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
		e.Right()-e.Left(), e.Top()-e.Bottom(), e.Left(), e.Right(), e.Bottom(), e.Top()))
	if at.HasLat() {
		b.add(fmt.Sprintf("LATITUDE %.7f (within %s)", at.Lat, distance(at.LatErrorM)))
	}
	b.addEach("NOTE ", at.Notes)
	b.addEach("WARNING ", found.Cautions())
	return b
}
