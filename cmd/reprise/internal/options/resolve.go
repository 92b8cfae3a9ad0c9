package options

import (
	"cmp"
	"maps"

	"github.com/lifeplay-revival/reprise/internal/pack"
	"github.com/lifeplay-revival/reprise/recipe"
)

// A Call is what a command is told.
type Call struct {
	Flags    Values // with its arguments as Inputs
	Settings Values // from reprise.toml; nil without one
}

// Given returns the settings, with the flags in place of their keys.
func (c Call) Given() Values {
	given := Values{}
	for _, o := range All {
		switch other := o.Excludes(); {
		case c.Flags.Has(o):
			given[o.Name] = c.Flags[o.Name]
		case c.Settings.Has(o) && (other == nil || !c.Flags.Has(other)):
			given[o.Name] = c.Settings[o.Name]
		}
	}
	return given
}

// A Role is how a run bears on a city.
type Role struct {
	Found  bool // its inputs give the city
	Chosen bool // it works on the city
	// Unlisted is true if its --sources has no row for the city, and the city's earlier list has one.
	Unlisted bool
}

// Resolve returns a city's options after a run, given those that it had. What is given replaces,
// and what is left out stays. An option that was never given stays absent, and is then whatever
// the city's conversion, recipe or pack says.
func Resolve(was, given Values, role Role) Values {
	now := Values{}
	maps.Copy(now, was)
	if role.Chosen && given.Has(Version) {
		order := pack.CompareVersions(given.Version(), was.Version())
		for _, o := range All {
			// An earlier version calls a reissue off. A size fits one version only.
			if o.Scope == Reissue && order < 0 || o == Bytes && order != 0 {
				delete(now, o.Name)
			}
		}
	}
	for _, o := range All {
		if given.Has(o) && applies(o, was, role) {
			now[o.Name] = given[o.Name]
		}
	}
	return now
}

func applies(o *Option, was Values, role Role) bool {
	switch {
	case o == Inputs:
		return role.Found
	case o == Sources:
		return !role.Unlisted
	case o.Scope == Folder:
		return true
	case o.Scope == Repeated:
		return role.Chosen || len(was.List(o)) == 0
	}
	return o.Scope > Folder && role.Chosen
}

// ForNewCities returns the part of a chosen city's options that a city starts with when it first appears.
func (v Values) ForNewCities() Values {
	shared := maps.Clone(v)
	maps.DeleteFunc(shared, func(name string, _ []string) bool { return Named(name) == nil || Named(name).Scope > Folder })
	return shared
}

// Version returns the version that v asks for.
func (v Values) Version() string { return cmp.Or(v.Text(Version), recipe.DefaultVersion) }
