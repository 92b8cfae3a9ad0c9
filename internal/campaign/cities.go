package campaign

import (
	"cmp"
	"context"
	"fmt"
	"maps"
	"path/filepath"
	"slices"
	"strings"
	"time"

	"github.com/lifeplay-revival/reprise/convert"
	"github.com/lifeplay-revival/reprise/internal/campaign/record"
	"github.com/lifeplay-revival/reprise/internal/cli"
	"github.com/lifeplay-revival/reprise/internal/cli/hint"
	"github.com/lifeplay-revival/reprise/internal/names"
	"github.com/lifeplay-revival/reprise/internal/pack"
	"github.com/lifeplay-revival/reprise/internal/safefile"
	"github.com/lifeplay-revival/reprise/internal/settings"
)

// A City is one of a folder's cities: one that the inputs, a record, a pack or the catalog has.
type City struct {
	Name string
	Dir  string // its folder in the work folder, which may not exist yet
	// Found is its source. Found.Name is empty if no input has the city.
	Found  convert.Found
	Date   string // the day that its zip joined the collection
	Record record.City
	Wanted Wanted
	Files  Files
	Plan   CityPlan

	// place is its rank among the cities that the run has chosen, from 1. It is 0 for the others.
	place     int
	recordErr error // set for a record of a later format, which must not be replaced
	published Published
	own       []PackFile // in the folder's packs
	started   time.Time  // when the run began its current step
	// convertedInMemory is set once a dry run has converted the city, and so has written no file.
	convertedInMemory bool
}

func (c *City) key() string { return pack.CityKey(c.Name) }

func namesOf(cities []*City) []string {
	all := make([]string, len(cities))
	for i, c := range cities {
		all[i] = c.Name
	}
	return all
}

// filter returns the cities that match, in the same order.
func filter(cities []*City, matches func(*City) bool) []*City {
	return slices.DeleteFunc(slices.Clone(cities), func(c *City) bool { return !matches(c) })
}

// where returns the folder's cities that match, in name order.
func (f *Folder) where(matches func(*City) bool) []*City { return filter(f.Cities, matches) }

// A cityList collects a folder's cities. The spellings of a name that would share a pack are one city.
type cityList struct {
	work  string
	byKey map[string]*City
}

func (l cityList) get(name string) *City {
	key := pack.CityKey(name)
	if l.byKey[key] == nil {
		l.byKey[key] = &City{Name: name, Dir: filepath.Join(l.work, record.FolderPrefix+name)}
	}
	return l.byKey[key]
}

// findCities lists the folder's cities, and marks those that the run has chosen.
func (f *Folder) findCities(ctx context.Context) error {
	list := cityList{f.Work, map[string]*City{}}
	given, err := f.findSources(ctx, list)
	if err := cmp.Or(err, f.readRecords(ctx, list)); err != nil {
		return err
	}
	f.findMovedSources(ctx, list)
	if err := f.listPacks(); err != nil {
		return err
	}
	for _, e := range slices.Concat(f.Catalog.Entries, f.live().Entries) {
		// A city's name is its folder's too, and a catalog may come from anywhere.
		if list.byKey[e.CityKey()] == nil && names.CheckFile(e.City) == nil {
			list.get(e.City)
		}
	}
	for _, key := range slices.Concat(slices.Collect(maps.Keys(f.inputs.own)), slices.Collect(maps.Keys(f.inputs.earlier))) {
		if list.byKey[key] == nil {
			list.get(nameFromPack(ctx, slices.Concat(f.inputs.own[key], f.inputs.earlier[key])[0]))
		}
	}
	f.addListedZips(list)
	f.Cities = slices.SortedFunc(maps.Values(list.byKey), func(a, b *City) int { return names.Compare(a.Name, b.Name) })
	for _, c := range f.Cities {
		c.own = f.inputs.own[c.key()]
	}
	return f.choose(list, given)
}

// addListedZips adds a city for each zip that the list of dates has and the inputs lack, so that it isn't forgotten.
func (f *Folder) addListedZips(list cityList) {
	known := map[string]bool{}
	for _, c := range list.byKey {
		known[names.Fold(c.Found.File)] = true
		if c.Record.Convert != nil {
			known[names.Fold(c.Record.Convert.Source.File)] = true
		}
	}
	sources, _ := f.readSources(f.Settings.Options.Sources) // readWanted reports a list that can't be read.
	for _, file := range sources.Files() {
		if name := strings.TrimSuffix(file, filepath.Ext(file)); !known[names.Fold(file)] && names.CheckFile(name) == nil {
			list.get(strings.TrimSuffix(name, "_Fixed"))
		}
	}
}

// nameFromPack names a city that only a pack tells of.
func nameFromPack(ctx context.Context, file PackFile) string {
	texts, _ := pack.ReadTexts(ctx, file.Path)
	for _, name := range []string{texts.City, texts.Title} {
		if name != "" && pack.CityKey(name) == pack.IDKey(file.Name.ID) {
			return name
		}
	}
	return strings.TrimPrefix(file.Name.ID, pack.IDPrefix)
}

// findSources adds the cities of the inputs. The command's arguments replace the settings' inputs for
// the run, but the other cities still belong to the folder. It returns the cities that the run was given.
func (f *Folder) findSources(ctx context.Context, list cityList) (given []*City, err error) {
	given, err = f.addSources(ctx, list, f.Settings.Inputs)
	isNight := f.opts.MakesPacks && f.opts.Work == ""
	if err != nil && (isNight || f.opts.Flags.Has(settings.Inputs)) {
		return nil, err
	} else if err != nil {
		f.Problems = append(f.Problems, NewProblem("inputs", err))
	}
	usual := cli.ExpandWildcards(f.file.Get("", settings.Inputs))
	if !slices.EqualFunc(usual, f.Settings.Inputs, safefile.Same) {
		others, _ := f.addSources(ctx, list, usual)
		f.inputs.isNarrowed = len(others) > 0
	}
	return given, nil
}

// addSources adds the cities of some inputs that the list doesn't have a source for yet.
func (f *Folder) addSources(ctx context.Context, list cityList, inputs []string) (added []*City, err error) {
	if len(inputs) == 0 {
		return nil, nil
	}
	for _, input := range inputs {
		if !safefile.Exists(input) {
			err = hint.Wrap(fmt.Errorf("the input %s is not there", input), "put it back, or correct its name")
		}
	}
	inputs = slices.DeleteFunc(slices.Clone(inputs), func(input string) bool { return !safefile.Exists(input) })
	if len(inputs) == 0 {
		return nil, err
	}
	found, notes, findErr := convert.Find(ctx, inputs, convert.FindOptions{Skip: append([]string{f.Dir, f.Work}, f.Settings.Packs...)})
	for _, n := range notes {
		f.Notes = append(f.Notes, Note{Text: n.Text})
	}
	for _, source := range found {
		switch c := list.get(source.Name); {
		case c.Found.Name == "":
			c.Found = source
			added = append(added, c)
		case slices.Contains(added, c):
			c.Found.Err = hint.Wrap(fmt.Errorf("%s and %s would get the same pack, since their cities have the same letters and digits", c.Found.Source, source.Source),
				"remove one of them, or rename its .uasset and .uexp")
		}
	}
	return added, cmp.Or(err, findErr)
}

// findMovedSources looks for a city that the inputs lack where its record last saw its source.
func (f *Folder) findMovedSources(ctx context.Context, list cityList) {
	var paths []string
	for _, c := range list.byKey {
		if c.Found.Name == "" && c.Record.Convert != nil && safefile.IsFile(safefile.Resolve(c.Dir, c.Record.Convert.Path)) {
			paths = append(paths, safefile.Resolve(c.Dir, c.Record.Convert.Path))
		}
	}
	if len(paths) == 0 {
		return
	}
	found, _, _ := convert.Find(ctx, slices.Compact(slices.Sorted(slices.Values(paths))), convert.FindOptions{})
	for _, source := range found {
		if c := list.byKey[pack.CityKey(source.Name)]; c != nil && c.Found.Name == "" {
			c.Found = source
		}
	}
}
