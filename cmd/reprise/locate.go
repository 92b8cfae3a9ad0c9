package main

import (
	"context"
	"errors"
	"fmt"
	"strings"

	"github.com/dustin/go-humanize"
	"github.com/spf13/cobra"

	"github.com/lifeplay-revival/reprise/internal/campaign"
	"github.com/lifeplay-revival/reprise/internal/cli"
	"github.com/lifeplay-revival/reprise/internal/geo"
	"github.com/lifeplay-revival/reprise/internal/settings"
)

func locateCommand() *cobra.Command {
	var c console
	var queryFile string
	cmd := &cobra.Command{
		Use:   "locate [INPUT...]",
		Short: "Find where on Earth each map is",
		Long: `Find each map's origin, with no network. The map alone gives its latitude, --places adds
the country and a rough longitude, and --osm gives the exact origin.
` + mapsHelp,
		Example: `  reprise locate "NEW Maps"
  reprise locate "NEW Maps" --work work --places cities500.zip --query query.txt
  curl -A "reprise (LifePlay city maps)" --data-urlencode data@query.txt -o answer.osm https://overpass-api.de/api/interpreter
  reprise locate "NEW Maps" --work work --osm answer.osm --osm japan-latest.osm.pbf`,
	}
	opts := folderFlags(cmd, settings.Places, settings.OSM, settings.Only, settings.Jobs, settings.DryRun, settings.JSON)
	cmd.Flags().Var(nonEmpty("FILE", &queryFile), "query", "write an Overpass query for the cities that aren't exact yet")
	cmd.Flags().Var(nonEmpty("DIR", &opts.Work), "work", "keep each result in DIR/MAPDL1-<City>/city.json")
	cmd.RunE = func(cmd *cobra.Command, args []string) error {
		opts.Writes = true
		return c.withMaps(cmd.Context(), *opts, args, func(f *campaign.Folder) error { return c.locate(cmd.Context(), f, queryFile) })
	}
	return cmd
}

const mapsHelp = inputsHelp + "\nWithout one, the inputs and the work folder are those of the settings."

// withMaps gives do the cities of some inputs. They have their records only with --work, or when they come from the settings.
func (c *console) withMaps(ctx context.Context, opts campaign.Options, inputs []string, do func(*campaign.Folder) error) error {
	setArguments(opts.Flags, settings.Inputs, inputs)
	if len(inputs) == 0 || opts.Work != "" {
		opts.RecordsOnly = true
		return c.inFolder(ctx, opts, do)
	}
	defer c.bar.Close()
	f, err := campaign.OpenInputs(ctx, opts.Flags, c.tell)
	if err != nil {
		return err
	}
	c.setMode(f.Settings)
	return do(f)
}

func (c *console) locate(ctx context.Context, f *campaign.Folder, queryFile string) error {
	c.notes(f.Notes)
	cities, err := f.Locate(ctx, queryFile)
	if len(cities) == 0 {
		return err
	}
	printed, located, exact := []locatedJSON{}, 0, 0
	for _, city := range cities {
		c.fail(city.City, city.Err)
		if city.Err != nil {
			continue
		}
		at := city.Location
		c.result(block{city.City + ": " + strings.Join(append(locationParts(at), at.Notes.Lines()...), "; ")})
		if at.Warning != "" {
			c.say("warning: " + city.City + ": " + at.Warning)
		}
		printed = append(printed, locatedJSON{city.City, newLocationJSON(at)})
		if at.HasLat() {
			located++
		}
		if at.Exact() {
			exact++
		}
	}
	if queryFile != "" && err == nil {
		c.sayQuery(queryFile, cities)
	}
	summary := fmt.Sprintf("located %d of %s, %d exactly", located, cli.Count(len(cities), "city", "cities"), exact)
	if c.dryRun {
		summary = "dry run, nothing written: " + summary
	}
	return c.finish(summary, errors.Join(err, printJSON(c, struct {
		Format   int             `json:"format"`
		Cities   []locatedJSON   `json:"cities"`
		Failures []failureJSON   `json:"failures"`
		Notes    []campaign.Note `json:"notes"`
	}{jsonFormat, printed, c.failures(), orEmpty(f.Notes)})))
}

func (c *console) sayQuery(path string, cities []geo.Located) {
	asked, worldwide := 0, 0
	for _, city := range cities {
		switch {
		case city.Queried && !city.Location.HasLon():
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
		c.say("note: for " + cli.Count(worldwide, "city", "cities") + " the query searches the whole Earth, where a common name can crowd the street out: --places narrows it")
	}
	c.say(c.wrote() + path + ", for " + cli.Count(asked, "city", "cities") + ": send it to Overpass, and give the answer to --osm")
}

// locationParts spells what is known of a location.
func locationParts(l geo.Location) []string {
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

func newLocationJSON(l geo.Location) locationJSON {
	j := locationJSON{nil, l.LatErrorM, nil, l.LonErrorM, l.Country, l.From, l.Votes, strings.Join(l.Notes.Lines(), "; "), l.Warning}
	if l.HasLat() {
		j.Lat = &l.Lat
	}
	if l.HasLon() {
		j.Lon = &l.Lon
	}
	return j
}
