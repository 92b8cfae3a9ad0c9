package convert

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"slices"
	"strings"

	"github.com/lifeplay-revival/reprise/convert/internal/source"
	"github.com/lifeplay-revival/reprise/internal/cli/hint"
	"github.com/lifeplay-revival/reprise/internal/names"
)

// A Plan is the cities that some inputs give, known from zip directories and package headers.
type Plan struct {
	Cities []Planned // in name order
	Notes  []Note
}

// Planned is a city of a plan.
type Planned = Found

func (f Found) check() error {
	if f.Err == nil && f.source == nil {
		return errors.New("the city doesn't come from Find")
	}
	return f.Err
}

// FindPlan is Find, as a Plan.
func FindPlan(ctx context.Context, inputs []string, opts FindOptions) (*Plan, error) {
	cities, notes, err := Find(ctx, inputs, opts)
	if err != nil {
		return nil, err
	}
	for i, city := range cities {
		if city.Err != nil {
			cities[i] = Found{Name: city.Name, Err: city.Err}
		}
	}
	return &Plan{cities, notes}, nil
}

// Names returns the names of the plan's cities.
func (p *Plan) Names() []string {
	names := make([]string, len(p.Cities))
	for i, city := range p.Cities {
		names[i] = city.Name
	}
	return names
}

// Only narrows the plan to the named cities, compared on their letters and digits. An unknown
// name becomes a city that fails, and suggests a near one. With no names, the plan stays whole.
func (p *Plan) Only(cities []string) {
	if len(cities) == 0 {
		return
	}
	known := p.Names()
	wanted := map[string]bool{}
	for _, typed := range cities {
		name, err := matchCity(source.CityName(strings.TrimSpace(typed)), known)
		if err != nil && !wanted[names.Fold(name)] {
			p.Cities = append(p.Cities, Planned{Name: name, Err: err})
		}
		wanted[names.Fold(name)] = true
	}
	p.Cities = slices.DeleteFunc(p.Cities, func(c Planned) bool { return !wanted[names.Fold(c.Name)] })
	p.Notes = slices.DeleteFunc(p.Notes, func(n Note) bool { return n.City != "" && !wanted[names.Fold(n.City)] })
	p.sort()
}

// matchCity returns the known name that typed stands for, or typed and an error.
func matchCity(typed string, known []string) (string, error) {
	var alike []string
	for _, name := range known {
		if names.Compare(name, typed) == 0 {
			return name, nil
		}
		if names.Key(name) == names.Key(typed) {
			alike = append(alike, name)
		}
	}
	switch len(alike) {
	case 0:
		return typed, hint.Wrap(fmt.Errorf("no input gives a city named %q", typed),
			cmp.Or(names.Suggest(typed, known), "check that its zip is among the inputs"))
	case 1:
		return alike[0], nil
	}
	return typed, hint.Wrap(fmt.Errorf("%q could be %s", typed, strings.Join(alike, " or ")), "spell it as the one that you mean")
}

func (p *Plan) sort() {
	slices.SortStableFunc(p.Cities, func(a, b Planned) int { return names.Compare(a.Name, b.Name) })
}
