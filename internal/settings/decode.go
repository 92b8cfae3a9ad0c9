package settings

import (
	"errors"
	"fmt"
	"slices"
	"strings"

	"github.com/lifeplay-revival/reprise/internal/cli"
	"github.com/lifeplay-revival/reprise/internal/cli/hint"
	"github.com/lifeplay-revival/reprise/internal/names"
	"github.com/lifeplay-revival/reprise/internal/pack"
)

const formatKey = "format"

// formats are those that this program reads. Format 2 added the tables.
var formats = []string{"1", "2"}

// ignoredKeys did nothing in format 1, where files may still have them.
var ignoredKeys = []string{"resume", "report"}

// Decode returns the settings, with the flags in place of their keys at the top of the file.
// It reports all the file's faults at once.
func (f *File) Decode(flags Flags) (*Settings, error) {
	d := decoder{file: f, seen: map[string]int{}}
	s := &Settings{cities: map[string]Options{}, texts: newTexts(f.pending)}
	for _, l := range f.lines {
		k := Named(l.key)
		switch {
		case l.key == formatKey && !slices.Contains(formats, l.value()):
			return nil, atLine(f.Path, l.number, hint.New("this reprise reads formats 1 and 2", "use a newer reprise"))
		case l.table != table{} || l.key == formatKey || slices.Contains(ignoredKeys, l.key):
		case k != nil && (flags.Has(k) || flags.Has(k.rival())):
			d.add(new(Settings), l) // A faulty key is reported even when a flag replaces it.
		default:
			d.add(s, l)
		}
	}
	for k, values := range flags {
		for _, value := range values {
			_ = k.set(s, value) // Each was checked when the command line was read.
		}
	}
	for _, l := range f.lines {
		if l.table != (table{}) {
			d.addToTable(s, l)
		}
	}
	// Neither cmd.exe nor the file expands *.zip.
	s.Inputs, s.OSM = cli.ExpandWildcards(s.Inputs), cli.ExpandWildcards(s.OSM)
	return s, errors.Join(d.faults...)
}

type decoder struct {
	file   *File
	seen   map[string]int // the number of the line that sets each key, by its table and name
	faults []error
}

func (d *decoder) fail(l line, err error) {
	d.faults = append(d.faults, atLine(d.file.Path, l.number, err))
}

func (d *decoder) addToTable(s *Settings, l line) {
	switch {
	case l.key == "" && !l.table.builds:
		s.Tables = append(s.Tables, l.table.city)
	case l.key == "":
	case l.table.builds:
		d.addBuild(s, l)
	default:
		city := Settings{Options: s.OptionsOf(l.table.city)}
		d.add(&city, l)
		s.cities[l.table.cityKey] = city.Options
	}
}

func (d *decoder) addBuild(s *Settings, l line) {
	if pack.CheckVersion(l.key) != nil || l.isList || l.isBool || l.escaped || l.value() == "" {
		d.fail(l, hint.Wrap(fmt.Errorf("%.80q is not a game version with its folder", l.key),
			`write a build as '2026.10.2.2a' = 'D:\LifePlay', and move any other key above the first table`))
		return
	}
	if s.Builds[l.key] != "" {
		d.fail(l, hint.Wrap(fmt.Errorf("the build %s is named twice", l.key), "keep one"))
	}
	if s.Builds == nil {
		s.Builds = map[string]string{}
	}
	s.Builds[l.key] = Packs.fromFile(d.file.dir(), l.value())
}

func (d *decoder) add(s *Settings, l line) {
	k := Named(l.key)
	if k == nil {
		d.fail(l, unknownKey(l.key))
		return
	}
	if err := d.check(k, l); err != nil {
		d.fail(l, err)
		return
	}
	d.seen[l.table.cityKey+" "+k.Name] = l.number
	values := d.file.valuesOf(k, l)
	if len(values) == 0 && !k.list {
		values = []string{""}
	}
	for _, value := range values {
		if err := k.set(s, value); err != nil {
			d.fail(l, fmt.Errorf("%s can't be %.80q: %w", k.Name, value, err))
		}
	}
}

// valuesOf returns a line's values as a flag would give them.
func (f *File) valuesOf(k *Key, l line) []string {
	var values []string
	for _, value := range l.values {
		for _, item := range k.split(value) {
			values = append(values, k.fromFile(f.dir(), item))
		}
	}
	return values
}

func (d *decoder) check(k *Key, l line) error {
	earlier := d.seen[l.table.cityKey+" "+k.Name]
	switch {
	case k.scope == flagOnly:
		return hint.Wrapf(fmt.Errorf("%s is for one run, and can't be a setting", k.Name), "remove it, and pass --%s when it is needed", k.Name)
	case l.table.city != "" && !k.IsPerCity():
		return hint.Wrap(fmt.Errorf("%s can't be set for one city", k.Name), "move it above the first table")
	case earlier > 0 && l.table.city != "":
		return hint.Wrap(fmt.Errorf("%s is set on line %d too, and both lines are in the table of %s", k.Name, earlier, l.table.city),
			"keep one, and move it above the first table if it is for every city")
	case earlier > 0 && k.list:
		return hint.Wrap(fmt.Errorf("%s is set on line %d too", k.Name, earlier), "make one list, as in ['a', 'b']")
	case earlier > 0:
		return hint.Wrap(fmt.Errorf("%s is set on line %d too", k.Name, earlier), "keep one")
	case k.rival() != nil && d.seen[" "+k.rival().Name] > 0:
		return hint.Wrap(fmt.Errorf("%s and %s both choose the cities", k.rival().Name, k.Name), "keep one")
	case l.escaped && (k.kind == path || k.kind == engineWord):
		return hint.Wrap(fmt.Errorf("%s reads as %+q", k.Name, l.values), useSingleQuotes)
	case l.isList && !k.list:
		return hint.Wrap(fmt.Errorf("%s takes one value", k.Name), "write it without [ ]")
	case l.isBool && k.kind != boolean:
		return hint.Wrap(fmt.Errorf("%s can't be true or false", k.Name), "give it a value in single quotes, or remove it")
	case k.required && strings.TrimSpace(l.value()) == "":
		return hint.Wrap(fmt.Errorf("%s is empty", k.Name), "give it a value, or remove it")
	}
	for _, value := range l.values {
		if err := k.checkPath(d.file.dir(), value); err != nil {
			return err
		}
	}
	return nil
}

func unknownKey(key string) error {
	var known []string
	for _, k := range Keys {
		if k.scope != flagOnly {
			known = append(known, k.Name)
		}
	}
	next := names.Suggest(key, known)
	switch {
	case strings.HasPrefix(key, "city."):
		next = "start a city's keys with a line such as [city.Lyon]"
	case next == "":
		next = "'reprise help settings' lists the keys"
	}
	return hint.Wrap(fmt.Errorf("unknown key %.80q", key), next)
}
