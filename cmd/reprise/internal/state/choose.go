package state

import (
	"cmp"
	"context"
	"errors"
	"io/fs"
	"path/filepath"
	"slices"
	"strings"

	"github.com/lifeplay-revival/reprise/cmd/reprise/internal/options"
	"github.com/lifeplay-revival/reprise/cmd/reprise/internal/provenance"
	"github.com/lifeplay-revival/reprise/cmd/reprise/internal/records"
	"github.com/lifeplay-revival/reprise/convert"
	"github.com/lifeplay-revival/reprise/internal/lists"
	"github.com/lifeplay-revival/reprise/internal/names"
	"github.com/lifeplay-revival/reprise/internal/safefile"
)

// A Selection is the cities of a run.
type Selection struct {
	Found, Chosen *convert.Plan
	Order         []string // as --only or --lot names them
}

// Choose finds the cities of given's inputs and those that it names, and gives every city its options from now on.
func (s *Store) Choose(ctx context.Context, given options.Values) (sel Selection, err error) {
	sel.Found, err = s.find(ctx, options.Resolve(s.Memory.Options, given, options.Role{Found: true}))
	if err != nil {
		return sel, err
	}
	sel.Order = given.List(options.Only)
	if lot := given.Text(options.Lot); lot != "" {
		sel.Order, err = lists.Lot(lot, sel.Found.Names())
		if err != nil {
			return sel, err
		}
	}
	sel.Chosen = &convert.Plan{Cities: slices.Clone(sel.Found.Cities), Notes: slices.Clone(sel.Found.Notes)}
	sel.Chosen.Only(sel.Order)
	s.plans[inputsKey(given)] = sel.Found
	s.give(given, slices.DeleteFunc(slices.Clone(sel.Found.Cities), isMissingInput), sel.Chosen.Names())
	return sel, nil
}

// isMissingInput tells the entry that a plan has for an input that isn't there.
func isMissingInput(p convert.Planned) bool { return errors.Is(p.Err, fs.ErrNotExist) }

func inputsKey(v options.Values) string { return strings.Join(v.List(options.Inputs), "\x00") }

// ChooseConverted is Choose for a command that takes conversions as they are.
func (s *Store) ChooseConverted(given options.Values, conversions []convert.City, chosen []string) {
	var found []convert.Planned
	for _, city := range conversions {
		found = append(found, convert.Planned{Name: city.Name})
	}
	s.give(given, found, chosen)
}

// give resolves the options of every city, for a run that has found some and chosen some of those.
func (s *Store) give(given options.Values, found []convert.Planned, chosen []string) {
	zips, isChosen := map[string]string{}, map[string]bool{}
	for _, name := range chosen {
		isChosen[names.Fold(name)] = true
	}
	for _, city := range found {
		zips[names.Fold(city.Name)] = SourceName(city)
	}
	if given.On(options.Recook) {
		s.recook = isChosen
	}
	converted, dates := map[string]string{}, provenance.Dates{}
	conversions, _ := convert.Load(s.Work) // before the first run there is no work folder
	for _, city := range conversions {
		converted[names.Fold(city.Name)] = city.Source.File
	}
	s.Remember(func(m *records.Memory) {
		for _, city := range found {
			c := m.City(city.Name)
			c.Name, c.Options = city.Name, m.Of(city.Name).Options
		}
		for key, c := range m.Cities {
			zip, isFound := zips[key]
			_, isConverted := converted[key]
			if !isFound && !isConverted && given.Has(options.Inputs) && isReplaced(c.Options, given) {
				delete(m.Cities, key)
				continue
			}
			zip, list := cmp.Or(zip, converted[key]), given.Text(options.Sources)
			now, _ := dates.Of(list, zip)
			was, _ := dates.Of(c.Options.Text(options.Sources), zip)
			unlisted := list != "" && now == "" && was != ""
			c.Options = options.Resolve(c.Options, given, options.Role{Found: isFound, Chosen: isChosen[key], Unlisted: unlisted})
		}
		m.Options = options.Resolve(m.Options, given, options.Role{Found: true, Chosen: true}).ForNewCities()
	})
}

// isReplaced reports whether given's inputs take the place of a city's: none of those is left, and given doesn't ask for them.
func isReplaced(was, given options.Values) bool {
	inputs := was.List(options.Inputs)
	return len(existing(inputs)) == 0 && !slices.ContainsFunc(given.List(options.Inputs), func(path string) bool {
		return slices.ContainsFunc(inputs, func(input string) bool { return safefile.Same(input, path) })
	})
}

// SourceName returns the file name that a city's conversion cites, or "" if it has no source.
func SourceName(p convert.Planned) string {
	if p.Input == "" {
		return ""
	}
	return cmp.Or(p.InnerZip, filepath.Base(p.Input))
}
