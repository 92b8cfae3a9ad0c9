package main

import (
	"context"
	"errors"
	"fmt"
	"strings"

	"github.com/dustin/go-humanize"
	"github.com/spf13/cobra"

	"github.com/lifeplay-revival/reprise/cmd/reprise/internal/options"
	"github.com/lifeplay-revival/reprise/convert"
	"github.com/lifeplay-revival/reprise/internal/cli"
)

type locateCall struct {
	console
	opts  convert.LocateOptions
	flags options.Values
}

func locateCommand() *cobra.Command {
	var call locateCall
	cmd := &cobra.Command{
		Use:   "locate [INPUT...]",
		Short: "Find where on Earth each map is",
		Long: `Find each map's origin, with no network. The map alone gives its latitude, --places adds
the country and a rough longitude, and --osm gives the exact origin.
An INPUT is a city zip, a .uasset or .uexp, or a folder, searched recursively.
Without one, the paths are those of reprise.toml.`,
		Example: `  reprise locate "NEW Maps"
  reprise locate "NEW Maps" --work work --places cities500.zip --query query.txt
  curl -A "reprise (LifePlay city maps)" --data-urlencode data@query.txt -o answer.osm https://overpass-api.de/api/interpreter
  reprise locate "NEW Maps" --work work --osm answer.osm --osm japan-latest.osm.pbf`,
		PreRunE: func(cmd *cobra.Command, args []string) (err error) {
			call.flags, err = mapsOf(cmd, call.flags, args, &call.opts.Dir)
			return err
		},
		RunE: func(cmd *cobra.Command, _ []string) error { return call.run(cmd.Context()) },
	}
	call.flags = optionFlags(cmd, options.Places, options.OSM, options.Jobs, options.Only, options.Config)
	cmd.Flags().Var(nonEmpty("FILE", &call.opts.QueryFile), "query", "write an Overpass query for the cities that aren't exact yet")
	cmd.Flags().Var(nonEmpty("DIR", &call.opts.Dir), "work", "keep each result in DIR/MAPDL1-<City>/location.json")
	dryRunFlag(cmd, &call.opts.DryRun, "locate the cities, and write nothing")
	jsonFlag(cmd, &call.asJSON)
	return cmd
}

func (c *locateCall) run(ctx context.Context) error {
	defer c.bar.Close()
	plan, err := findMaps(ctx, c.flags)
	if err != nil {
		return err
	}
	c.opts.Places, c.opts.OSM, c.opts.Jobs = c.flags.Text(options.Places), c.flags.List(options.OSM), c.flags.Count(options.Jobs)
	c.notes(plan.Notes)
	c.opts.Progress, c.opts.Note = c.progress, c.note
	cities, err := convert.Locate(ctx, plan, c.opts)
	if cities == nil {
		return err
	}
	printed, located, exact := []locatedJSON{}, 0, 0
	for _, city := range cities {
		c.fail(city.Name, city.Err)
		if city.Err != nil {
			continue
		}
		c.result(block{city.Name + ": " + strings.Join(append(locationParts(city.Location), city.Notes...), "; ")})
		if city.Warning != "" {
			c.say("warning: " + city.Name + ": " + city.Warning)
		}
		printed = append(printed, locatedJSON{city.Name, newLocationJSON(city.Location)})
		if city.HasLat() {
			located++
		}
		if city.Exact() {
			exact++
		}
	}
	if c.opts.QueryFile != "" && err == nil {
		c.sayQuery(cities)
	}
	summary := fmt.Sprintf("located %d of %s, %d exactly", located, cli.Count(len(cities), "city", "cities"), exact)
	if c.opts.DryRun {
		summary = "dry run, nothing written: " + summary
	}
	return c.finish(summary, errors.Join(err, printJSON(&c.console, struct {
		Format   int            `json:"format"`
		Cities   []locatedJSON  `json:"cities"`
		Failures []failure      `json:"failures"`
		Notes    []convert.Note `json:"notes"`
	}{jsonFormat, printed, c.failures(), append([]convert.Note{}, plan.Notes...)})))
}

func (c *locateCall) sayQuery(cities []convert.Located) {
	asked, worldwide := 0, 0
	for _, city := range cities {
		switch {
		case city.Queried && !city.HasLon():
			asked, worldwide = asked+1, worldwide+1
		case city.Queried:
			asked++
		}
	}
	if asked == 0 {
		c.say("no query was written: there is nothing to ask")
		return
	}
	if worldwide > 0 {
		c.note("for " + cli.Count(worldwide, "city", "cities") + " the query searches the whole Earth, where a common name can crowd the street out: --places narrows it")
	}
	c.say(wrote(c.opts.DryRun) + c.opts.QueryFile + ", for " + cli.Count(asked, "city", "cities") + ": send it to Overpass, and give the answer to --osm")
}

// locationParts spells what is known of a location.
func locationParts(l convert.Location) []string {
	var text string
	switch latitude := fmt.Sprintf("latitude %.7f (within %s)", l.Lat, distance(l.LatErrorM)); {
	case l.Exact():
		text = fmt.Sprintf("latitude %.8f, longitude %.8f (exact, %d votes)", l.Lat, l.Lon, l.Votes)
	case l.HasLon():
		text = fmt.Sprintf("%s, longitude %.2f (within %s)", latitude, l.Lon, distance(l.LonErrorM))
	case l.HasLat():
		text = latitude
	default:
		return nil
	}
	if l.Country != "" {
		text += fmt.Sprintf(", %s (%s)", l.CountryName(), l.Country)
	}
	return []string{text}
}

func distance(metres float64) string {
	if metres < 1000 {
		return humanize.Ftoa(metres) + " m"
	}
	return humanize.Ftoa(metres/1000) + " km"
}

type locatedJSON struct {
	City string `json:"city"`
	locationJSON
}

type locationJSON struct {
	Lat       *float64 `json:"lat,omitempty"`
	LatErrorM float64  `json:"lat_error_m,omitempty"`
	Lon       *float64 `json:"lon,omitempty"`
	LonErrorM float64  `json:"lon_error_m,omitempty"`
	Country   string   `json:"country,omitempty"`
	From      string   `json:"from,omitempty"`
	Votes     int      `json:"votes,omitempty"`
	Note      string   `json:"note,omitempty"`
	Warning   string   `json:"warning,omitempty"`
}

func newLocationJSON(l convert.Location) locationJSON {
	j := locationJSON{nil, l.LatErrorM, nil, l.LonErrorM, l.Country, l.From, l.Votes, strings.Join(l.Notes, "; "), l.Warning}
	if l.HasLat() {
		j.Lat = &l.Lat
	}
	if l.HasLon() {
		j.Lon = &l.Lon
	}
	return j
}
