package main

import (
	"cmp"
	"context"
	"fmt"

	"github.com/spf13/cobra"

	"github.com/lifeplay-revival/reprise/convert"
	"github.com/lifeplay-revival/reprise/internal/campaign"
	"github.com/lifeplay-revival/reprise/internal/cli"
	"github.com/lifeplay-revival/reprise/internal/geo"
	"github.com/lifeplay-revival/reprise/internal/pack"
	"github.com/lifeplay-revival/reprise/internal/settings"
	"github.com/lifeplay-revival/reprise/uasset"
)

func inspectCommand() *cobra.Command {
	var c console
	cmd := &cobra.Command{
		Use:   "inspect INPUT...",
		Short: "Show what is in a map, or in a pack's cooked files",
		Example: `  reprise inspect "NEW Maps\Tokyo.zip"
  reprise inspect packs\lpm_city_tokyo-1.0.2-for-LifePlay-2026.10.2.2a.zip`,
		Args: needs("an INPUT: a city zip, a .uasset, a folder, a pack or a .utoc"),
	}
	flags := keyFlags(cmd, settings.EngineVersion, settings.JSON)
	cmd.RunE = func(cmd *cobra.Command, args []string) error {
		s, err := c.decode(flags)
		if err != nil {
			return err
		}
		j := inspectJSON{Format: jsonFormat, Cities: []inspectionJSON{}, Containers: []pack.ContainerReport{}}
		var maps []string
		for _, input := range cli.ExpandWildcards(args) {
			if pack.CanInspect(input) {
				j.Containers = append(j.Containers, c.inspectCooked(cmd.Context(), input, s.Options.EngineVersion)...)
			} else {
				maps = append(maps, input)
			}
		}
		if len(maps) > 0 {
			j.Cities, err = c.inspectMaps(cmd.Context(), maps)
		}
		j.Failures = c.failures()
		if err := cmp.Or(cmd.Context().Err(), err, printJSON(&c, j)); err != nil || len(c.failed) == 0 {
			return err
		}
		return cli.ErrReported
	}
	return cmd
}

type inspectJSON struct {
	Format     int                    `json:"format"`
	Cities     []inspectionJSON       `json:"cities"`
	Containers []pack.ContainerReport `json:"containers"`
	Failures   []failureJSON          `json:"failures"`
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

// inspectCooked prints what a pack's containers hold, or one .utoc.
func (c *console) inspectCooked(ctx context.Context, path, unreal string) []pack.ContainerReport {
	found, err := pack.Inspect(ctx, path, unreal)
	if ctx.Err() != nil {
		return nil
	}
	lines := block{"INPUT " + path}
	for _, r := range found.Containers {
		lines.add("CONTAINER "+r.File, "ENGINE "+cmp.Or(r.Engine, "unknown"))
		lines.addEach("PACKAGE ", r.Packages)
		lines.add(fmt.Sprintf("CHECKED %d%% of the .ucas, by its hashes", int(100*r.CheckedShare)))
	}
	lines.addEach("WARNING ", found.Warnings)
	c.end(path, lines, cmp.Or(err, found.Fault))
	return found.Containers
}

func (c *console) inspectMaps(ctx context.Context, inputs []string) ([]inspectionJSON, error) {
	cities, notes, err := convert.Find(ctx, inputs, convert.FindOptions{})
	if err != nil {
		return nil, err
	}
	locator, err := geo.NewLocator(geo.LocateOptions{})
	if err != nil {
		return nil, err
	}
	for _, n := range notes {
		c.tell(campaign.Note{Text: n.Text})
	}
	printed := []inspectionJSON{}
	for _, city := range cities {
		found, err := convert.Inspect(ctx, city)
		var located []geo.Located
		if err == nil {
			located, err = locator.Locate(ctx, geo.City{Found: city, Converted: true})
		}
		if ctx.Err() != nil {
			return nil, ctx.Err()
		}
		c.fail(city.Name, err)
		if err == nil {
			p, at := found.Package, located[0].Location
			printed = append(printed, inspectionJSON{city.Name, city.Input, p.Engine, p.Versioned, p.Cooked, p.Exports, newFactsJSON(found.Facts), newLocationJSON(at)})
			c.result(inspectionBlock(city, found, at))
		}
	}
	return printed, nil
}

func inspectionBlock(city convert.Found, found convert.Inspection, at geo.Location) block {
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
	b.add("TOTAUX "+found.Totals.String(),
		fmt.Sprintf("EXTENT %.0f x %.0f m, x from %.2f to %.2f, y from %.2f to %.2f", e.Width(), e.Height(), e.West, e.East, e.South, e.North))
	if at.HasLat() {
		b.add(fmt.Sprintf("LATITUDE %.7f (within %s)", at.Lat, distance(at.LatErrorM)))
	}
	b.addEach("NOTE ", at.Notes.Lines())
	b.addEach("WARNING ", found.Cautions())
	return b
}
