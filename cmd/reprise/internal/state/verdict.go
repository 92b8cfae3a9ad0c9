package state

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"maps"
	"os"
	"path/filepath"
	"slices"
	"strings"

	"github.com/lifeplay-revival/reprise/cmd/reprise/internal/index"
	"github.com/lifeplay-revival/reprise/convert"
	"github.com/lifeplay-revival/reprise/installer"
	"github.com/lifeplay-revival/reprise/internal/hint"
	"github.com/lifeplay-revival/reprise/internal/pack"
	"github.com/lifeplay-revival/reprise/internal/winname"
	"github.com/lifeplay-revival/reprise/odbl"
)

// Refresh returns the view of the last Read with the index and the failures as they are now.
func (s *Store) Refresh(ctx context.Context) *View {
	r, v := s.reader, *s.reader.view
	run := s.memory.LastRun
	v.Problems, v.Interrupted = slices.Clone(run.Problems), run.Unfinished
	entries, err := r.readIndex()
	if err != nil && !slices.ContainsFunc(v.Problems, func(p Problem) bool { return p.Subject == installer.IndexName }) {
		v.Problems = append(v.Problems, Problem{installer.IndexName, NewFailure(err)})
	}
	for _, note := range run.Notes {
		if !slices.Contains(v.Notes, note) {
			v.Notes = append(slices.Clip(v.Notes), note)
		}
	}
	v.Cities = slices.Collect(maps.Values(r.cities))
	for _, c := range v.Cities {
		r.findEntry(ctx, c, entries[pack.CityKey(c.Name)])
		c.Location, _ = convert.ReadLocation(c.Conversion.Dir, c.Conversion.Source.SHA256) // produce reports one that is damaged
		r.decide(c)
	}
	slices.SortFunc(v.Cities, func(a, b *City) int { return winname.Compare(a.Name, b.Name) })
	for _, name := range run.Remaining {
		if c := r.cities[winname.Fold(name)]; c != nil && c.Failure.Cause == "" && (c.Conversion.Err != nil || s.Produced && c.NeedsWork()) {
			v.Remaining = append(v.Remaining, name)
		}
	}
	return &v
}

// readIndex returns the entries by pack.CityKey, and adds the cities that only the index tells of.
func (r *reader) readIndex() (map[string]installer.Entry, error) {
	if !r.Produced {
		return nil, nil
	}
	x, err := index.Read(filepath.Join(r.Dir, installer.IndexName))
	if err != nil {
		return nil, err
	}
	entries := map[string]installer.Entry{}
	for _, e := range x.Entries {
		key := pack.IDKey(e.Pack)
		c := cmp.Or(r.byKey[key], r.byKey[pack.CityKey(e.City)])
		if c == nil {
			c = r.add(cmp.Or(e.City, e.Pack))
		} else if c.unnamed && pack.CityKey(e.City) == key {
			c.Name = e.City
		}
		entries[pack.CityKey(c.Name)] = e
	}
	for _, name := range x.Base {
		if r.byKey[pack.CityKey(name)] == nil {
			r.add(name)
		}
	}
	return entries, nil
}

func (r *reader) findEntry(ctx context.Context, c *City, entry installer.Entry) {
	c.Entry, c.PackName = entry, entry.Zip
	c.InIndex = entry.Check() == nil
	if own := c.Pack(); own.Path != "" {
		c.PackName, c.InIndex = filepath.Base(own.Path), c.InIndex && entry.SHA256 == own.SHA256
		return
	}
	name, err := pack.ParseName(filepath.Base(c.external))
	if err != nil || pack.CompareVersions(entry.Version, name.Version) > 0 {
		return
	}
	c.PackName = filepath.Base(c.external)
	if info, err := os.Stat(c.external); err != nil || info.Size() != entry.Size {
		c.InIndex = false
	} else if c.InIndex {
		sum, _ := r.Hashes.Hash(ctx, c.external) // one that can't be read isn't the entry's
		c.InIndex = sum == entry.SHA256
	}
}

// decide sets a city's State, Why, Failure and Warnings. The worst that is true of it wins.
func (r *reader) decide(c *City) {
	remembered := cmp.Or(r.memory.Cities[winname.Fold(c.Name)], &cityMemory{})
	c.Finished, c.Seconds, c.Why = remembered.Finished, remembered.Seconds, nil
	c.Warnings = slices.Concat(c.Conversion.Cautions(), r.notes[winname.Fold(c.Name)], c.Pack().Warnings(), c.Target.Notes)
	if c.Conversion.GeoJSON.SHA256 != "" && c.Conversion.Totals == (odbl.Counts{}) {
		c.Warnings = append(c.Warnings, "the map is empty")
	}
	if cooked := c.Cooked(); len(cooked) > 1 {
		for _, w := range cooked[len(cooked)-1].Pack.Warnings() {
			if !slices.Contains(c.Warnings, w) {
				c.Warnings = append(c.Warnings, w)
			}
		}
	}
	if c.Location.Warning != "" {
		c.Warnings = append(c.Warnings, c.Location.Warning)
	}
	shown := c.Target
	if c.Newest != nil && len(c.changes(shown)) == 0 {
		shown = c.Newest
	}
	c.Failure = r.standingFailure(c, remembered)
	if c.Failure.Cause != "" {
		c.State, c.Why = Failed, []string{c.Failure.Cause}
	}
	if changes := c.changes(shown); len(changes) > 0 && c.Planned.Err == nil {
		c.State, c.Why, c.Failure = OutOfDate, append(changes, c.Why...), NewFailure(c.outOfDate(append(slices.Clip(changes), c.Why...)))
	}
	if c.Failure.Cause == "" {
		c.State, c.Why = r.progress(c)
	}
	switch {
	case c.Entry.Zip == "" || c.InIndex && c.State == Published:
	case c.Entry.Check() != nil:
		c.Why = append(c.Why, "its entry in the index is faulty: "+c.Entry.Check().Error())
	case c.Entry.Zip == c.PackName && !c.InIndex:
		c.Why = append(c.Why, "the index has another file of that name")
	default:
		c.Why = append(c.Why, "the index has "+c.Entry.Zip)
	}
}

// standingFailure returns what the disk shows to be wrong, else the last failure of a stage that has no result yet.
func (r *reader) standingFailure(c *City, remembered *cityMemory) Failure {
	err := c.Conversion.Err
	if IsOutOfDate(err) || errors.Is(err, convert.ErrNotConverted) {
		err = nil
	}
	if err = cmp.Or(err, c.Target.Err); err != nil {
		return NewFailure(err)
	}
	stands := false
	switch remembered.Stage {
	case Converting:
		stands = c.Conversion.Err != nil
	case Packing:
		stands = r.Produced && !c.Target.Done && c.Target.Choice.Skip == ""
	case Indexing:
		stands = r.Produced && !c.InIndex && c.PackName != ""
	}
	if inputGone := c.Planned.Name == "" && len(r.memory.Settings) > 0; !stands || inputGone && remembered.Stage != Indexing {
		return Failure{}
	}
	return remembered.Failure
}

// progress returns the state of a city of which nothing is wrong.
func (r *reader) progress(c *City) (state State, why []string) {
	skip := c.Target.Choice.Skip
	if c.Planned.Name == "" {
		why = append(why, "no input gives it")
	}
	switch {
	case slices.ContainsFunc(pack.BaseCities, func(base string) bool { return pack.CityKey(base) == pack.CityKey(c.Name) }):
		return Base, []string{"it comes with the game"}
	case c.Newest != nil && c.Newest.Done:
		if c.NeedsWork() {
			why = append(why, fmt.Sprintf("its %s pack is not made yet", c.Target.Version))
		}
		if c.InIndex {
			return Published, why
		}
		return Packed, append(why, "it has no link in the index yet")
	case c.Newest != nil && c.Conversion.Err != nil:
		why = append(why, "its pack can't be confirmed without its conversion")
	case c.Newest != nil:
		why = append(why, "its pack can't be confirmed without its recipe")
	case c.InIndex && (skip != "" || c.Planned.Name == "" && c.Conversion.Err != nil):
		return Published, append(why, "its pack was made elsewhere")
	case skip != "" && r.Produced:
		why = append(why, "not packed: "+skip)
	case c.Target.Recipe != nil && r.Produced && c.Conversion.Err == nil:
		why = append(why, "its pack "+c.Target.Recipe.Pack().String()+" is missing")
	case c.Target.ChoiceErr != nil && r.Produced && c.Planned.Name != "":
		why = append(why, c.Target.ChoiceErr.Error())
	}
	if c.Conversion.Err != nil {
		return NotStarted, why
	}
	return Converted, why
}

// Reasons returns Why as one text.
func (c *City) Reasons() string { return strings.Join(c.Why, ", and ") }

// Withhold says why one of the folder's own packs must get no new entry in the index, or returns nil.
func (v *View) Withhold() func(packPath string) error {
	reasons := map[string]error{}
	for _, c := range v.Cities {
		// A pack that was put there by hand, for a city that is not ours, is left to the index's own tests.
		if c.Newest == nil || c.Planned.Name == "" && c.Newest.Recipe == nil {
			continue
		}
		key := packKey(c.Pack().Path)
		if _, claimed := reasons[key]; c.Newest.Done {
			reasons[key] = nil
		} else if !claimed {
			reasons[key] = hint.Wrap(fmt.Errorf("it is %s: %s", c.State, c.Reasons()), cmp.Or(c.Failure.Next, "run produce on it"))
		}
	}
	return func(packPath string) error { return reasons[packKey(packPath)] }
}

// Wordings returns the inherited-map paragraphs that the folder's recipes were given.
func (v *View) Wordings() (texts []string) {
	for _, c := range v.Cities {
		for _, e := range c.Editions {
			if e.Recipe != nil && e.Recipe.InheritedText() != "" && !slices.Contains(texts, e.Recipe.InheritedText()) {
				texts = append(texts, e.Recipe.InheritedText())
			}
		}
	}
	return texts
}

// packKey is equal for one city's packs of one version in one folder.
func packKey(path string) string {
	name, _ := pack.ParseName(filepath.Base(path))
	dir, _ := filepath.Abs(filepath.Dir(path))
	return strings.Join([]string{dir, pack.IDKey(name.ID), name.Version}, "\x00")
}
