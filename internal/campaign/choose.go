package campaign

import (
	"slices"

	"github.com/lifeplay-revival/reprise/convert"
	"github.com/lifeplay-revival/reprise/internal/lists"
	"github.com/lifeplay-revival/reprise/internal/settings"
)

// choose marks the cities of --only or --lot, or else all those that the run was given.
func (f *Folder) choose(list cityList, given []*City) error {
	wanted := f.Settings.Only
	if f.Settings.Lot != "" && f.opts.Writes {
		var err error
		wanted, err = lists.Lot(f.Settings.Lot, namesOf(f.Cities))
		if err != nil {
			return err
		}
	}
	if len(wanted) == 0 {
		for _, c := range f.Cities {
			// A city whose zip is gone can still be packed from its conversion, unless the run names its inputs.
			if slices.Contains(given, c) || !f.opts.Flags.Has(settings.Inputs) && c.Record.Convert != nil {
				c.place = 1
			}
		}
		return nil
	}
	f.inputs.isNarrowed, f.inputs.areNamed = true, true
	for i, typed := range wanted {
		name, err := convert.MatchName(typed, namesOf(f.Cities))
		if err != nil {
			f.inputs.unknown = append(f.inputs.unknown, NewProblem(typed, err))
		} else if c := list.get(name); c.place == 0 {
			c.place = i + 1
		}
	}
	return nil
}

// chosen returns the cities that the run works on, in the order of its lot.
func (f *Folder) chosen() []*City {
	cities := f.where(func(c *City) bool { return c.place > 0 })
	slices.SortStableFunc(cities, func(a, b *City) int { return a.place - b.place })
	return cities
}
