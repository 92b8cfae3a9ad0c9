package state

import (
	"archive/zip"
	"cmp"
	"context"
	"fmt"
	"maps"
	"os"
	"path"
	"path/filepath"
	"slices"
	"strings"

	"github.com/lifeplay-revival/reprise/cmd/reprise/internal/archive"
	"github.com/lifeplay-revival/reprise/cmd/reprise/internal/options"
	"github.com/lifeplay-revival/reprise/cmd/reprise/internal/records"
	"github.com/lifeplay-revival/reprise/convert"
	"github.com/lifeplay-revival/reprise/internal/lists"
	"github.com/lifeplay-revival/reprise/internal/names"
	"github.com/lifeplay-revival/reprise/internal/pack"
	"github.com/lifeplay-revival/reprise/internal/safefile"
)

// addInputs searches the inputs of every remembered run. A city belongs to those of its own last run, while they give it.
func (r *reader) addInputs(ctx context.Context, conversions []convert.City) {
	runs := []options.Values{r.Memory.Options}
	for _, key := range slices.Sorted(maps.Keys(r.Memory.Cities)) {
		runs = append(runs, r.Memory.Cities[key].Options)
	}
	for _, conversion := range conversions {
		runs = append(runs, options.Values{options.Inputs.Name: r.inputsOf(conversion)})
	}
	seen := map[string]bool{"": true}
	for _, run := range runs {
		key := inputsKey(run)
		if seen[key] {
			continue
		}
		seen[key] = true
		if r.plans[key] == nil {
			plan, _ := r.find(ctx, run) // inputs that give no city any more have none to add
			r.plans[key] = cmp.Or(plan, &convert.Plan{})
		}
		r.addPlan(key)
	}
}

// inputsOf returns where a city was last found. A conversion that no remembered run has made knows its own source.
func (r *reader) inputsOf(c convert.City) []string {
	if known := r.Memory.Cities[names.Fold(c.Name)]; known != nil && known.Options.Has(options.Inputs) {
		return known.Options.List(options.Inputs)
	}
	if c.Input != "" {
		return []string{c.Input}
	}
	return nil
}

func (r *reader) addPlan(key string) {
	for _, planned := range r.plans[key].Cities {
		switch c := r.cities[names.Fold(planned.Name)]; {
		case isMissingInput(planned):
		case c == nil:
			r.add(planned.Name).Planned = planned
		case inputsKey(c.Options) == key:
			c.Name, c.Planned = planned.Name, planned
		}
	}
	for _, note := range r.plans[key].Notes {
		if city := names.Fold(note.City); city == "" {
			r.note(note.Text)
		} else if !slices.Contains(r.cityNotes[city], note.Text) {
			r.cityNotes[city] = append(r.cityNotes[city], note.Text)
		}
	}
}

// addLostInputs makes a problem of the inputs that can't be found, and keeps the failures of their cities in sight.
func (r *reader) addLostInputs(conversions []convert.City) {
	lost := missing(r.Memory.Options.List(options.Inputs))
	for _, conversion := range conversions {
		if c := r.cities[names.Fold(conversion.Name)]; c != nil && c.Planned.Name == "" {
			lost = append(lost, missing(r.inputsOf(conversion))...)
		}
	}
	for key, was := range r.Memory.Cities {
		if was.Stage == "" || r.cities[key] != nil && r.cities[key].Planned.Name != "" {
			continue
		}
		if inputs := was.Options.List(options.Inputs); len(inputs) == 0 || len(missing(inputs)) > 0 {
			lost = append(lost, missing(inputs)...)
			if r.cities[key] == nil {
				r.add(was.Name)
			}
			r.cities[key].inputLost = true
		}
	}
	r.dropReplacedFailures()
	slices.Sort(lost)
	if lost = slices.Compact(lost); len(lost) == 0 {
		return
	}
	cause := "this input can't be found"
	if len(lost) > 1 {
		cause = fmt.Sprintf("this input and %d more can't be found", len(lost)-1)
	}
	r.problems = append(r.problems, records.Problem{Subject: lost[0], Failure: records.Failure{Cause: cause, Next: "put it back, or run again with the inputs where they are now"}})
}

// dropReplacedFailures forgets a city without a conversion once other inputs have given one, under another spelling.
func (r *reader) dropReplacedFailures() {
	converted := map[string]*City{}
	for _, c := range r.cities {
		if c.Conversion.GeoJSON.SHA256 != "" {
			converted[pack.CityKey(c.Name)] = c
		}
	}
	for folded, c := range r.cities {
		key := pack.CityKey(c.Name)
		if other := converted[key]; other != nil && c.Conversion.GeoJSON.SHA256 == "" && inputsKey(c.Options) != inputsKey(r.Memory.Options) {
			delete(r.cities, folded)
			r.byKey[key] = other
		}
	}
}

// find plans some inputs, and takes nothing that the folder itself holds for a city.
func (s *Store) find(ctx context.Context, v options.Values) (*convert.Plan, error) {
	skip := []string{filepath.Join(s.Dir, archive.FolderName), filepath.Join(s.Work, archive.FolderName)}
	if s.Produced {
		skip = append(skip, s.PacksDir())
	}
	return convert.FindPlan(ctx, v.List(options.Inputs), convert.FindOptions{Skip: append(skip, v.List(options.Packs)...)})
}

func existing(paths []string) []string {
	return slices.DeleteFunc(slices.Clone(paths), func(path string) bool { return !safefile.Exists(path) })
}

func missing(paths []string) []string { return slices.DeleteFunc(slices.Clone(paths), safefile.Exists) }

// addListed gives a row to each zip that the folder's --sources lists and that no input has.
func (r *reader) addListed() {
	found := map[string]*City{}
	for _, c := range r.cities {
		found[names.Fold(c.Zip)] = c
	}
	files, _ := lists.SourceFiles(r.Memory.Options.Text(options.Sources)) // the conversions report a faulty list
	for _, file := range files {
		name := strings.TrimSuffix(file, filepath.Ext(file))
		c := cmp.Or(found[names.Fold(file)], r.byKey[pack.CityKey(name)])
		if c == nil {
			c = r.add(name)
		}
		if c.Planned.Name == "" {
			c.lackedZip = file
		}
	}
}

// innerSizes holds, for each zip of zips, the sizes of its members by file name.
type innerSizes map[string]map[string]int64

// of returns the size of a city's source, or 0.
func (s innerSizes) of(p convert.Planned) int64 {
	if p.InnerZip == "" {
		info, err := os.Stat(p.Input)
		if err != nil {
			return 0
		}
		return info.Size()
	}
	if s[p.Input] == nil {
		s[p.Input] = map[string]int64{}
		if outer, err := zip.OpenReader(p.Input); err == nil {
			defer outer.Close()
			for _, member := range outer.File {
				s[p.Input][path.Base(member.Name)] = member.FileInfo().Size()
			}
		}
	}
	return s[p.Input][p.InnerZip]
}
