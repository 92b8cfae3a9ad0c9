package state

import (
	"cmp"
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"io/fs"
	"maps"
	"os"
	"path/filepath"
	"runtime"
	"slices"
	"strings"

	"golang.org/x/sync/errgroup"

	"github.com/lifeplay-revival/reprise/convert"
	"github.com/lifeplay-revival/reprise/internal/lists"
	"github.com/lifeplay-revival/reprise/internal/pack"
	"github.com/lifeplay-revival/reprise/internal/pack/catalog"
	"github.com/lifeplay-revival/reprise/internal/safefile"
	"github.com/lifeplay-revival/reprise/internal/winname"
	"github.com/lifeplay-revival/reprise/recipe"
)

// A reader is one reading of the folder.
type reader struct {
	*Store
	view   *View
	cities map[string]*City    // by folded name
	byKey  map[string]*City    // by pack.CityKey
	notes  map[string][]string // of the inputs, by folded name

	own      *catalog.Catalog
	builders map[string]*recipe.Builder // by folders of earlier packs
	options  map[RecipeOptions]wording
}

// A wording is recipe options with their files read, or why one can't be.
type wording struct {
	recipe.BuildOptions
	err error
}

// Read returns the folder as it is now, and writes nothing. It reads no file whose size and time are on record.
func (s *Store) Read(ctx context.Context) (*View, error) {
	r := &reader{
		Store: s, view: &View{Dir: s.Dir, Work: s.Work, Produced: s.Produced, command: s.memory.latest().commandFor(s.Folder)},
		cities: map[string]*City{}, byKey: map[string]*City{}, notes: map[string][]string{},
		builders: map[string]*recipe.Builder{}, options: map[RecipeOptions]wording{},
	}
	s.reader = r
	conversions, _ := convert.Load(s.Work) // before the first run there is no work folder
	r.addInputs(ctx, conversions)
	r.compareConversions(ctx)
	r.addConversions(ctx, conversions)
	if err := r.addPacks(); err != nil {
		return nil, err
	}
	var workers errgroup.Group
	workers.SetLimit(runtime.GOMAXPROCS(0))
	for _, c := range r.cities {
		workers.Go(func() error {
			r.judge(ctx, c)
			return ctx.Err()
		})
	}
	if err := workers.Wait(); err != nil {
		return nil, err
	}
	return s.Refresh(ctx), ctx.Err()
}

func (r *reader) note(text string) {
	if !slices.Contains(r.view.Notes, text) {
		r.view.Notes = append(r.view.Notes, text)
	}
}

func (r *reader) add(name string) *City {
	c := &City{Name: name, Conversion: convert.City{Name: name, Err: convert.ErrNotConverted}, Target: &Edition{}, settings: r.settingsOf(name)}
	c.command = c.settings.commandFor(r.Folder)
	r.cities[winname.Fold(name)] = c
	if key := pack.CityKey(name); r.byKey[key] == nil {
		r.byKey[key] = c
	}
	return c
}

func (r *reader) settingsOf(name string) Settings {
	if c := r.memory.Cities[winname.Fold(name)]; c != nil && c.settings != nil {
		return *c.settings
	}
	return Settings{KeepProvenance: true}.overlay(r.memory.latest())
}

func sourceName(p convert.Planned) string {
	if p.Input == "" {
		return ""
	}
	return cmp.Or(p.InnerZip, filepath.Base(p.Input))
}

// addInputs plans the inputs of every remembered run. A city belongs to those of its own last run, while they give it.
func (r *reader) addInputs(ctx context.Context, conversions []convert.City) {
	runs := slices.Clone(r.memory.Settings)
	// A conversion that no remembered run has made still knows its own source.
	for _, c := range conversions {
		if m := r.memory.Cities[winname.Fold(c.Name)]; c.Err == nil && (m == nil || m.settings == nil) {
			runs = append(runs, Settings{Inputs: []string{c.Input}})
		}
	}
	seen := map[string]bool{}
	for _, run := range runs {
		key := inputsKey(run)
		if seen[key] {
			continue
		}
		seen[key] = true
		plan := r.plan(ctx, run)
		for _, planned := range plan.Cities {
			if c := r.cities[winname.Fold(planned.Name)]; c == nil {
				r.add(planned.Name).Planned = planned
			} else if inputsKey(c.settings) == key {
				c.Name, c.Planned = planned.Name, planned
			}
		}
		for _, note := range plan.Notes {
			if note.City == "" {
				r.note(note.Text)
			} else if city := winname.Fold(note.City); !slices.Contains(r.notes[city], note.Text) {
				r.notes[city] = append(r.notes[city], note.Text)
			}
		}
	}
}

func (r *reader) plan(ctx context.Context, run Settings) *convert.Plan {
	key := inputsKey(run)
	if r.plans[key] == nil {
		run.Inputs = existing(run.Inputs)
		plan, _ := r.Find(ctx, run) // inputs that give no city any more are gone
		r.plans[key] = cmp.Or(plan, &convert.Plan{})
	}
	return r.plans[key]
}

// compareConversions judges each city's conversion by its own provenance.
func (r *reader) compareConversions(ctx context.Context) {
	groups := map[string][]*City{}
	for _, c := range r.cities {
		key, _ := json.Marshal(Settings{Provenance: c.settings.Provenance, KeepProvenance: c.settings.KeepProvenance}) // only strings
		groups[string(key)] = append(groups[string(key)], c)
	}
	for _, key := range slices.Sorted(maps.Keys(groups)) {
		plan, cities := &convert.Plan{}, groups[key]
		for _, c := range cities {
			plan.Cities = append(plan.Cities, c.Planned)
		}
		opts := cities[0].settings.ConvertOptions(r.Work)
		opts.Hash = r.Hashes.Hash
		conversions, err := convert.Compare(ctx, plan, opts)
		if conversions == nil {
			conversions = r.compareWithoutOptions(ctx, plan, err)
		}
		dates, _ := lists.Sources(opts.SourcesFile) // noted above
		for i, c := range cities {
			c.Conversion, c.Zip = conversions[i], sourceName(c.Planned)
			c.Date = cmp.Or(dates[winname.Fold(c.Zip)], c.Conversion.Source.Date)
			if info, err := os.Stat(c.Planned.Input); err == nil && c.Planned.InnerZip == "" {
				c.ZipBytes = info.Size()
			}
		}
	}
}

// compareWithoutOptions is for cities whose list of dates or template can't be read. One that is
// gone has not changed; one that is faulty may have, so no conversion is current by it.
func (r *reader) compareWithoutOptions(ctx context.Context, plan *convert.Plan, cause error) []convert.City {
	conversions, _ := convert.Compare(ctx, plan, convert.Options{Dir: r.Work, KeepOptions: true, Hash: r.Hashes.Hash})
	if errors.Is(cause, fs.ErrNotExist) {
		r.note(fmt.Sprintf("the dates and the wording of %s are not compared: %v", countCities(len(conversions)), cause))
		return conversions
	}
	for i := range conversions {
		conversions[i].Err = cmp.Or(conversions[i].Err, cause)
	}
	return conversions
}

// addConversions adds the cities whose input is gone, and gives those whose input is damaged the facts of their record.
func (r *reader) addConversions(ctx context.Context, conversions []convert.City) {
	for _, conversion := range conversions {
		c := cmp.Or(r.cities[winname.Fold(conversion.Name)], r.byKey[pack.CityKey(conversion.Name)])
		switch {
		case c == nil:
			c = r.add(conversion.Name)
			c.Conversion, c.Zip, c.Date = r.checkOutputs(ctx, conversion), conversion.Source.File, conversion.Source.Date
		case c.Planned.Err != nil && winname.Compare(c.Name, conversion.Name) == 0:
			c.Conversion, c.Conversion.Err = conversion, c.Planned.Err
		}
		c.folders = append(c.folders, conversion.Dir)
	}
	for _, m := range r.memory.Cities {
		if m.settings == nil && m.Stage != "" && r.cities[winname.Fold(m.Name)] == nil && len(r.memory.Settings) == 0 {
			r.add(m.Name)
		}
	}
}

func (r *reader) checkOutputs(ctx context.Context, c convert.City) convert.City {
	if c.Err != nil {
		return c
	}
	for _, f := range []convert.File{c.GeoJSON, c.Notice} {
		if sum, err := r.Hashes.Hash(ctx, f.Path); err != nil || sum != f.SHA256 {
			c.Err = &convert.OutOfDateError{Dir: c.Dir, Reasons: []string{filepath.Base(f.Path) + ": it changed since its conversion"}}
		}
	}
	return c
}

// addPacks adds the cities that only a pack tells of, and readies the builders that judge needs.
func (r *reader) addPacks() (err error) {
	var own []string
	if r.Produced {
		own = existing([]string{r.PacksDir()})
	}
	if r.own, err = catalog.Scan(own); err != nil {
		return err
	}
	var earlier, inSight []string
	for _, s := range r.memory.Settings {
		earlier = append(earlier, s.Packs...)
	}
	slices.Sort(earlier)
	external, err := catalog.Scan(existing(slices.Compact(earlier)))
	if err != nil {
		return err
	}
	for _, c := range r.cities {
		if c.Planned.Input != "" {
			inSight = append(inSight, c.Name)
		}
	}
	if r.Produced {
		for _, p := range slices.Concat(r.own.Newest(), external.Newest()) {
			if r.byKey[pack.IDKey(p.ID)] == nil {
				r.add(strings.TrimPrefix(p.ID, pack.IDPrefix)).unnamed = true
			}
		}
	}
	for _, c := range r.cities {
		if packs := external.Of(c.Name); len(packs) > 0 {
			c.external = packs[0].Path
		}
		err = errors.Join(err, r.prepareBuilder(c.settings, inSight))
	}
	return err
}

func (r *reader) prepareBuilder(s Settings, inSight []string) (err error) {
	if _, ok := r.options[s.Recipe]; !ok {
		var w wording
		if w.BuildOptions, w.err = s.Recipe.BuildOptions(); w.err != nil {
			r.note("a wording is not compared: " + w.err.Error())
		}
		r.options[s.Recipe] = w
	}
	if key := strings.Join(s.Packs, "\x00"); r.builders[key] == nil {
		r.builders[key], err = recipe.NewBuilder(recipe.BuildOptions{Packs: existing(s.Packs), Cities: inSight})
		return err
	}
	return nil
}

func existing(paths []string) []string {
	return slices.DeleteFunc(slices.Clone(paths), func(path string) bool { return !safefile.Exists(path) })
}
