package convert

import (
	"cmp"
	"context"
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
type Planned struct {
	Name  string
	Err   error // why it will fail, if that is known already
	Input string
	// InnerZip is the file name of the city's own zip if that is stored inside Input, as in
	// Mega's download of a whole folder. CopySource gives its content.
	InnerZip string
	MapBytes int64 // the size of its map, inflated

	source *source.Map
}

// A Note tells of an input that was set aside, such as a superseded zip.
type Note struct {
	City string `json:"city,omitempty"`
	Text string `json:"text"`
}

// FindOptions narrow a search.
type FindOptions struct {
	Skip []string // folders that are not searched, unless they are inputs themselves
}

// Find plans the conversion of inputs: city zips, .uasset or .uexp files, and folders,
// searched recursively. A bad input becomes a city with an Err; finding none is an error.
func Find(ctx context.Context, inputs []string, opts FindOptions) (*Plan, error) {
	entries, notes, err := source.Find(ctx, inputs, opts.Skip)
	if err != nil {
		return nil, err
	}
	plan := &Plan{}
	reasons := ""
	for _, note := range notes {
		plan.Notes = append(plan.Notes, Note(note))
		reasons += "\n  " + note.Text
	}
	if len(entries) == 0 {
		return nil, hint.Wrapf(fmt.Errorf("found no city in %s", strings.Join(inputs, ", ")),
			"give the folder that holds the cities' zips or .uasset files%s", reasons)
	}
	for _, e := range entries {
		city := Planned{Name: e.City, Err: e.Err, source: e.Map}
		if e.Map != nil {
			city.Input, city.MapBytes = e.Map.Path, e.Map.MapBytes
			if e.Map.Nested() {
				city.InnerZip = e.Map.Name()
			}
		}
		plan.Cities = append(plan.Cities, city)
	}
	plan.sort()
	return plan, nil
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
