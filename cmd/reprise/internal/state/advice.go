package state

import (
	"cmp"
	"errors"
	"fmt"
	"maps"
	"slices"
	"strings"

	"github.com/lifeplay-revival/reprise/cmd/reprise/internal/options"
	"github.com/lifeplay-revival/reprise/cmd/reprise/internal/packfacts"
	"github.com/lifeplay-revival/reprise/cmd/reprise/internal/records"
	"github.com/lifeplay-revival/reprise/convert"
	"github.com/lifeplay-revival/reprise/internal/cli"
	"github.com/lifeplay-revival/reprise/internal/cli/hint"
	"github.com/lifeplay-revival/reprise/internal/pack"
	"github.com/lifeplay-revival/reprise/internal/pack/cook"
	"github.com/lifeplay-revival/reprise/internal/pack/cooked"
	"github.com/lifeplay-revival/reprise/internal/safefile"
	"github.com/lifeplay-revival/reprise/recipe"
)

var errOutOfDate = errors.New("it is out of date")

// IsOutOfDate reports whether err refuses something for being out of date.
func IsOutOfDate(err error) bool {
	return errors.Is(err, errOutOfDate) || errors.As(err, new(*convert.OutOfDateError)) || errors.As(err, new(*recipe.OutOfDateError))
}

// command spells the run that goes on with a city. It repeats no option that the folder remembers, so it changes none.
func (s *Store) command(city options.Values) string {
	name, v, settings := "convert", options.Values{}, options.Values(nil)
	v.Set(options.Inputs, existing(city.List(options.Inputs))...)
	v.Set(options.Output, s.Dir)
	if s.Produced {
		name, settings = "produce", s.call.Settings
		v.Set(options.Config, s.call.Flags.List(options.Config)...)
		for _, o := range slices.Concat(options.OfEngine, options.OfIndex) {
			v.Set(o, city.List(o)...)
		}
	}
	if s.Produced && !safefile.Same(s.Work, records.ProducedBy(v).Work) {
		v.Set(options.Work, s.Work)
	}
	if len(v.List(options.Inputs))+len(settings.List(options.Inputs)) == 0 {
		v.Set(options.Inputs, "INPUT")
	}
	return options.Command(name, v, settings)
}

// only spells the command that works on some cities, which must have the same one.
func only(cities []*City, flags string) string {
	return fmt.Sprintf("%s --only %s %s", cities[0].command, options.Quote(strings.Join(cityNames(cities), ",")), flags)
}

func cityNames(cities []*City) (names []string) {
	for _, c := range cities {
		names = append(names, c.Name)
	}
	return names
}

// RedoAdvice gives the command that makes again what is out of date in some cities.
func RedoAdvice(cities ...*City) string { return "undo the change, or run: " + only(cities, "--redo") }

// Refusal returns the error with which produce leaves an out-of-date city alone, or nil.
func (c *City) Refusal() error {
	if changes := c.Plan.Changes(); len(changes) > 0 {
		return c.outOfDate(changes)
	}
	return nil
}

func (c *City) outOfDate(changes []string) error {
	err := fmt.Errorf("%w: %s", errOutOfDate, strings.Join(changes, ", and "))
	if obstacle := c.Obstacle(); obstacle != nil {
		return fmt.Errorf("%w; and --redo would fail: %w", err, obstacle)
	}
	return hint.Wrap(err, RedoAdvice(c))
}

// Obstacle returns why the city's plan can't be done, with the way round it, or nil.
func (c *City) Obstacle() error {
	err := c.Plan.Err()
	if errors.As(err, new(*cooked.Error)) {
		return c.withRecookAdvice(err)
	}
	if !errors.Is(err, errPackNeeded) {
		return err
	}
	_, getItBack := hint.Split(err)
	return hint.Wrap(errPackNeeded, getItBack+", or to cook it again, run: "+only([]*City{c}, "--redo --recook"))
}

func (c *City) withRecookAdvice(err error) error {
	cause, _ := hint.Split(err)
	return hint.New(cause, "to cook it again, run: "+only([]*City{c}, "--recook"))
}

// unreadNotes tells of the sound packs whose cooked files were not read.
func (v *View) unreadNotes() []string {
	return packfacts.UnreadNotes(cityNames(v.where(func(c *City) bool { return c.Newest != nil && c.Newest.Done && !c.Newest.Cooked.Read })))
}

// Lacks returns what a city's plan waits for that is the maintainer's to set up, with the settings that give it, or "".
func (c *City) Lacks() string {
	switch err := c.Plan.Err(); {
	case err == nil || len(c.Plan.Changes()) > 0:
	case errors.Is(err, cook.ErrNoBase):
		return "an earlier pack; name its folder in packs, or set new = true and an engine to start from scratch"
	case errors.Is(err, c.engineErr) && c.Options.Text(options.Engine) == "":
		return "Unreal; set engine (see docs/producing.md)"
	}
	return ""
}

// Count returns how many cities are in a state.
func (v *View) Count(state State) int {
	return len(v.where(func(c *City) bool { return c.State == state }))
}

// ToUpload returns the cities whose sound pack the index lacks.
func (v *View) ToUpload() []*City { return v.where((*City).ToUpload) }

func (v *View) where(matches func(*City) bool) []*City {
	return slices.DeleteFunc(slices.Clone(v.Cities), func(c *City) bool { return !matches(c) })
}

// alike returns the first of some cities, and those that have its command.
func alike(cities []*City) []*City {
	return slices.DeleteFunc(slices.Clone(cities), func(c *City) bool { return c.command != cities[0].command })
}

func count(cities []*City) string { return cli.Count(len(cities), "city", "cities") }

// Next returns the next thing to do in the folder.
func (v *View) Next() string {
	stale := v.where(func(c *City) bool { return c.State == OutOfDate && c.Plan.Err() == nil })
	failed := v.where(func(c *City) bool { return c.State == Failed || c.State == OutOfDate })
	todo := v.where(func(c *City) bool { return c.NeedsWork() && c.Plan.Err() == nil })
	blocked := v.where((*City).NeedsWork)
	lacking := v.where(func(c *City) bool { return c.lackedZip != "" && (c.State == NotStarted || c.State == Converted) })
	switch {
	case len(stale) > 0:
		return fmt.Sprintf("%s out of date: %s", count(stale), RedoAdvice(alike(stale)...))
	case len(v.Problems) > 0:
		return v.Problems[0].Subject + ": " + v.Problems[0].Err().Error()
	case len(failed) > 0:
		return fmt.Sprintf("%s failed, first %s: %s", count(failed), failed[0].Name, cmp.Or(failed[0].Failure.Next, "fix the cause, and run again"))
	case len(v.Remaining) > 0 && v.Produced:
		return fmt.Sprintf("%s of the last run to do: run it again", cli.Count(len(v.Remaining), "city", "cities"))
	case len(v.ToUpload()) > 0 && v.PublishCommand != "":
		return fmt.Sprintf("%s to publish: run %s", count(v.ToUpload()), v.PublishCommand)
	case v.Behind != "" && len(v.Cities) > 0:
		return v.Behind + ": run " + cmp.Or(v.PublishCommand, v.Cities[0].command)
	case len(v.ToUpload()) > 0:
		return fmt.Sprintf("%s to upload: put the links in %s, and run produce with --links; or use publish --to", count(v.ToUpload()), cmp.Or(v.UploadList, "to-upload.csv"))
	case len(todo) > 0 && !v.Produced:
		return fmt.Sprintf("%s to do: run %s --resume", count(todo), todo[0].command)
	case len(todo) > 0:
		return fmt.Sprintf("%s to do: run %s", count(todo), todo[0].command)
	case len(blocked) > 0:
		return fmt.Sprintf("%s to do, first %s: %v", count(blocked), blocked[0].Name, blocked[0].Obstacle())
	case len(lacking) > 0:
		return fmt.Sprintf("%s listed without a zip, first %s: put %s among the inputs, or withdraw the city", count(lacking), lacking[0].Name, lacking[0].lackedZip)
	case v.Hosted != "":
		return "nothing is left to produce: players who have a bundle get the hosted index; reprise bundle writes one"
	case v.Produced:
		return "nothing is left to produce: reprise bundle writes what players unzip"
	}
	return "every city is converted: reprise produce makes their packs"
}

// reissues says what later versions a plain run would go on with.
func (v *View) reissues(settings options.Values) (lines []string) {
	byVersion := map[string][]*City{}
	for _, c := range v.Cities {
		e := c.Target
		if c.NeedsWork() && c.Plan.Skip == "" && e.Pack.Path == "" && !c.isPublished(e) && e.Version == c.Options.Version() &&
			(e.Recipe == nil || !e.Recipe.WasPacked()) && pack.CompareVersions(e.Version, recipe.DefaultVersion) > 0 {
			byVersion[e.Version] = append(byVersion[e.Version], c)
		}
	}
	for _, version := range slices.SortedFunc(maps.Keys(byVersion), pack.CompareVersions) {
		cities := byVersion[version]
		callOff := "run: " + only(cities, "--version=")
		if settings.Text(options.Version) == version {
			callOff = "remove version and its wording from the settings, then " + callOff
		}
		lines = append(lines, fmt.Sprintf("a reissue to %s goes on for %s; to call it off, %s", version, count(cities), callOff))
	}
	return lines
}

// UnusedOptions says which options can't apply, since they are for an older version than their cities have.
func (v *View) UnusedOptions() (notes []string) {
	byNote := map[string][]*City{}
	for _, c := range v.where(func(c *City) bool { return c.outrunsOptions(c.Target.Version) }) {
		unused := "--version " + c.Options.Version()
		for _, o := range options.OfRecipes {
			if o.Scope == options.Reissue && c.Options.Has(o) {
				unused += " --" + o.Name
			}
		}
		note := fmt.Sprintf("%s can't apply where %s exists, as for %%s; give that version or a later one", unused, c.Target.Version)
		byNote[note] = append(byNote[note], c)
	}
	for _, note := range slices.Sorted(maps.Keys(byNote)) {
		cities := byNote[note]
		who := cities[0].Name
		if len(cities) > 1 {
			who += fmt.Sprintf(" and %d more", len(cities)-1)
		}
		notes = append(notes, fmt.Sprintf(note, who))
	}
	return notes
}
