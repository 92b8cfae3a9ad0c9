package campaign

import (
	"cmp"
	"context"
	"errors"
	"path/filepath"
	"reflect"
	"slices"

	"github.com/lifeplay-revival/reprise/internal/campaign/record"
	"github.com/lifeplay-revival/reprise/internal/cli"
	"github.com/lifeplay-revival/reprise/internal/geo"
	"github.com/lifeplay-revival/reprise/internal/parallel"
	"github.com/lifeplay-revival/reprise/internal/settings"
	"github.com/lifeplay-revival/reprise/recipe"
)

// OpenInputs returns a folder that is nowhere on the disk: it has the cities of the flags' inputs, and keeps no record.
func OpenInputs(ctx context.Context, flags settings.Flags, tell func(Event)) (*Folder, error) {
	f := &Folder{opts: Options{Flags: flags, Tell: tell}, file: settings.Empty(settings.FileName), unlock: func() {}}
	if err := f.decode(flags); err != nil {
		return nil, err
	}
	list := cityList{byKey: map[string]*City{}}
	given, err := f.addSources(ctx, list, f.Settings.Inputs)
	if err != nil {
		return nil, err
	}
	f.Cities = given
	return f, f.choose(list, given)
}

func (f *Folder) newLocator(queryFile string) (*geo.Locator, error) {
	return geo.NewLocator(geo.LocateOptions{
		Places: f.Settings.Places, OSM: f.Settings.OSM, QueryFile: queryFile, DryRun: f.Settings.DryRun, Jobs: f.Settings.Jobs,
		Progress: func(p geo.Progress) {
			f.tell(Progress{Doing: "locating the maps", Done: p.Bytes, Total: p.TotalBytes, InBytes: true})
		},
		Note: func(text string) { f.tell(Note{Text: text}) },
	})
}

// Locate finds where on Earth each chosen city is, and records it. QueryFile, if set, receives an Overpass query.
func (f *Folder) Locate(ctx context.Context, queryFile string) ([]geo.Located, error) {
	locator, err := f.newLocator(queryFile)
	if err != nil {
		return nil, err
	}
	cities, err := f.chosenMaps()
	if err != nil {
		return nil, err
	}
	located, err := f.locate(ctx, locator, cities)
	for _, unknown := range f.inputs.unknown {
		located = append(located, geo.Located{City: unknown.Subject, Err: unknown.Err()})
	}
	return located, err
}

// locateChosen locates the converted cities, if the settings give a list of places or OpenStreetMap data that may add something.
func (n *night) locateChosen(ctx context.Context) error {
	locator, err := n.newLocator("")
	if err != nil || !n.writes || n.Settings.Places == "" && len(n.Settings.OSM) == 0 {
		return err
	}
	located, err := n.locate(ctx, locator, slices.DeleteFunc(n.chosen(), func(c *City) bool {
		return c.Found.Name == "" || !c.Plan.Conversion.Current || !locator.CanImprove(c.Location())
	}))
	for _, l := range located {
		if l.Err != nil && ctx.Err() == nil {
			n.tell(Note{City: l.City, Text: "it is not located: " + l.Err.Error()})
		} else if l.Location.Warning != "" {
			n.tell(Note{City: l.City, Text: l.Location.Warning, Warning: true})
		}
	}
	return err
}

func (f *Folder) locate(ctx context.Context, locator *geo.Locator, cities []*City) ([]geo.Located, error) {
	if len(cities) == 0 {
		return nil, nil
	}
	maps, err := parallel.Map(ctx, cities, parallel.Options[*City, geo.City]{Jobs: f.Settings.Jobs}, func(ctx context.Context, c *City) (geo.City, error) {
		f.hashSource(ctx, c)
		return geo.City{Found: c.Found, Known: c.Location(), Converted: c.Plan.Conversion.Current}, nil
	})
	if err != nil {
		return nil, err
	}
	located, err := locator.Locate(ctx, maps...)
	for i, l := range located {
		c := cities[i]
		if l.Err == nil && c.recordErr == nil && c.Files.Source.SHA256 != "" && !reflect.DeepEqual(l.Location, c.Location()) {
			c.Record.Location = &record.Location{Source: c.Files.Source.SHA256, Location: l.Location}
			err = cmp.Or(err, f.save(c))
		}
	}
	return located, err
}

// hashSource reads a city's source if its hash isn't known yet. A location is kept under that hash.
func (f *Folder) hashSource(ctx context.Context, c *City) {
	if f.cache != nil && c.Found.Err == nil && c.Files.Source.SHA256 == "" {
		c.Files.Source.SHA256, _ = f.cache.sourceHash(ctx, c.Found, true)
	}
}

// Location returns what is known of where the city's map is.
func (c *City) Location() geo.Location {
	if c.Found.Name == "" && c.Record.Convert != nil {
		return c.Record.LocationOf(c.Record.Convert.Source.SHA256)
	}
	return c.Record.LocationOf(c.Files.Source.SHA256)
}

// locationBeside returns the location in the record that lies beside a recipe, if there is one.
func locationBeside(r *recipe.Recipe) geo.Location {
	city, _ := record.Read(filepath.Dir(r.Path()))
	return city.LocationOf(r.Source().SHA256)
}

// chosenMaps returns the chosen cities that an input has.
func (f *Folder) chosenMaps() ([]*City, error) {
	cities := slices.DeleteFunc(f.chosen(), func(c *City) bool { return c.Found.Name == "" })
	if len(cities)+len(f.inputs.unknown) == 0 {
		return nil, cli.WrongCall(errors.New("give at least one INPUT: a city zip, a .uasset or a folder"))
	}
	return cities, nil
}
