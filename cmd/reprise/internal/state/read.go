package state

import (
	"cmp"
	"context"
	"errors"
	"io/fs"
	"maps"
	"path/filepath"
	"runtime"
	"slices"
	"strings"

	"golang.org/x/sync/errgroup"

	"github.com/lifeplay-revival/reprise/cmd/reprise/internal/index"
	"github.com/lifeplay-revival/reprise/cmd/reprise/internal/options"
	"github.com/lifeplay-revival/reprise/cmd/reprise/internal/provenance"
	"github.com/lifeplay-revival/reprise/cmd/reprise/internal/records"
	"github.com/lifeplay-revival/reprise/convert"
	"github.com/lifeplay-revival/reprise/internal/names"
	"github.com/lifeplay-revival/reprise/internal/pack"
	"github.com/lifeplay-revival/reprise/internal/pack/catalog"
	"github.com/lifeplay-revival/reprise/internal/pack/mount"
)

// A reader is one reading of the folder.
type reader struct {
	*Store
	cities    map[string]*City    // by folded name
	byKey     map[string]*City    // by pack.CityKey
	cityNotes map[string][]string // of the inputs, by folded name
	notes     []string
	problems  []records.Problem

	listing  *index.Listing
	own      *catalog.Catalog
	dates    provenance.Dates
	builders map[string]earlierPacks // by their folders
	texts    map[string]text         // the files of wording, by path
}

func (s *Store) newReader() (r *reader, err error) {
	r = &reader{
		Store: s, listing: &index.Listing{}, cities: map[string]*City{}, byKey: map[string]*City{}, cityNotes: map[string][]string{}, notes: slices.Clone(s.Notes),
		dates: provenance.Dates{}, builders: map[string]earlierPacks{}, texts: map[string]text{},
	}
	var own []string
	if s.Produced {
		own = existing([]string{s.PacksDir()})
	}
	s.reader = r
	r.own, err = catalog.Scan(own)
	return r, err
}

// Read returns the folder as it is now, and writes nothing. It reads no file whose size and time are on record.
func (s *Store) Read(ctx context.Context) (*View, error) {
	r, err := s.newReader()
	if err != nil {
		return nil, err
	}
	conversions, _ := convert.Load(s.Work) // before the first run there is no work folder
	r.addInputs(ctx, conversions)
	if err := r.compareConversions(ctx, conversions); err != nil {
		return nil, err
	}
	r.addConversions(ctx, conversions)
	r.addLostInputs(conversions)
	r.addListed()
	if s.Produced {
		err = r.addPacks()
	}
	return r.planAll(ctx, s.Produced, err)
}

// ReadAgain is Read for inputs that may have changed since they were searched.
func (s *Store) ReadAgain(ctx context.Context) (*View, error) {
	clear(s.plans)
	return s.Read(ctx)
}

// ReadRecipes is Read for a command that takes conversions as they are, and looks at no input.
func (s *Store) ReadRecipes(ctx context.Context, conversions []convert.City) (*View, error) {
	r, err := s.newReader()
	for _, conversion := range conversions {
		c := r.add(conversion.Name)
		c.Conversion, c.Planned, c.folders = conversion, convert.Planned{Name: conversion.Name, Input: conversion.Input}, []string{conversion.Dir}
	}
	return r.planAll(ctx, true, err)
}

func (r *reader) planAll(ctx context.Context, withPacks bool, err error) (*View, error) {
	_ = r.readIndex() // Refresh reports one that can't be read
	if withPacks && err == nil {
		err = r.prepareBuilders()
	}
	if err != nil {
		return nil, err
	}
	var workers errgroup.Group
	workers.SetLimit(runtime.GOMAXPROCS(0))
	for _, c := range r.cities {
		workers.Go(func() error {
			r.Replan(ctx, c)
			return ctx.Err()
		})
	}
	if err := workers.Wait(); err != nil {
		return nil, err
	}
	return r.Refresh(ctx), ctx.Err()
}

// Replan looks at a city's recipes and packs again, after a run has changed its Conversion or
// its files. Several cities may be planned at once.
func (s *Store) Replan(ctx context.Context, c *City) {
	if len(s.reader.builders) > 0 {
		s.reader.readEditions(ctx, c)
	}
	c.Plan = plan(c)
}

func (r *reader) note(text string) {
	if !slices.Contains(r.notes, text) {
		r.notes = append(r.notes, text)
	}
}

func (r *reader) add(name string) *City {
	was, folded := r.Memory.Of(name), names.Fold(name)
	c := &City{Name: name, Options: was.Options, Conversion: convert.City{Name: name, Err: convert.ErrNotConverted}, Target: &Edition{}}
	if r.recook[folded] {
		c.recook = recookAsked
	}
	c.recookVersion = was.Recook
	r.cities[folded] = c
	if key := pack.CityKey(name); r.byKey[key] == nil {
		r.byKey[key] = c
	}
	return c
}

// compareConversions holds each city's conversion against its source and its provenance.
func (r *reader) compareConversions(ctx context.Context, conversions []convert.City) error {
	recorded, sizes := map[string]convert.City{}, innerSizes{}
	for _, conversion := range conversions {
		recorded[names.Fold(conversion.Name)] = conversion
	}
	for key, c := range r.cities {
		c.Zip = SourceName(c.Planned)
		was := recorded[key].Source
		if packs := r.own.Of(c.Name); was.SHA256 == "" && len(packs) > 0 {
			stated, _ := mount.ReadStatement(ctx, packs[0].Path) // a damaged pack is reported as such
			was = stated.Source
		}
		c.Provenance = r.dates.Resolve(c.Zip, c.Options, was, recorded[key])
		if errors.Is(c.Provenance.Lost, fs.ErrNotExist) {
			r.note("not compared: " + c.Provenance.Lost.Error())
		}
		c.ZipBytes = sizes.of(c.Planned)
	}
	return r.ByProvenance(slices.Collect(maps.Values(r.cities)), func(cities []*City, opts convert.Options) error {
		plan := &convert.Plan{}
		for _, c := range cities {
			plan.Cities = append(plan.Cities, c.Planned)
		}
		compared, faulty := convert.Compare(ctx, plan, opts)
		if compared == nil { // the template can't be read, but the records still give the facts
			compared, _ = convert.Compare(ctx, plan, convert.Options{Dir: opts.Dir, KeepOptions: true, Hash: opts.Hash})
		}
		for i, c := range cities {
			c.Conversion, c.Date = compared[i], cmp.Or(c.Provenance.Date, compared[i].Source.Date)
			c.Conversion.Err = cmp.Or(c.Planned.Err, faulty, c.Provenance.Faulty, c.Conversion.Err)
		}
		return ctx.Err()
	})
}

// ByProvenance calls do with the cities that one call of convert can serve, and with its options.
func (s *Store) ByProvenance(cities []*City, do func([]*City, convert.Options) error) error {
	var all []provenance.City
	for _, c := range cities {
		all = append(all, c.Provenance)
	}
	return provenance.Group(all, convert.Options{Dir: s.Work, Hash: s.Hashes.Hash}, func(places []int, opts convert.Options) error {
		var group []*City
		for _, i := range places {
			group = append(group, cities[i])
		}
		return do(group, opts)
	})
}

// addConversions adds the cities whose input is gone, and gives those whose input is damaged the facts of their record.
func (r *reader) addConversions(ctx context.Context, conversions []convert.City) {
	for _, conversion := range conversions {
		c := r.cities[names.Fold(conversion.Name)]
		if other := r.byKey[pack.CityKey(conversion.Name)]; c == nil && other != nil && other.Planned.Err == nil {
			c = other
		}
		switch {
		case c == nil:
			c = r.add(conversion.Name)
			c.Conversion, c.Zip, c.Date = r.checkOutputs(ctx, conversion), conversion.Source.File, conversion.Source.Date
		case c.Planned.Err != nil:
			c.Conversion, c.Conversion.Err = conversion, c.Planned.Err
		}
		c.folders = append(c.folders, conversion.Dir)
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

// addPacks adds the cities that only a pack tells of.
func (r *reader) addPacks() error {
	earlier := slices.Clone(r.Memory.Options.List(options.Packs))
	for _, c := range r.cities {
		earlier = append(earlier, c.Options.List(options.Packs)...)
	}
	slices.Sort(earlier)
	external, err := catalog.Scan(existing(slices.Compact(earlier)))
	if err != nil {
		return err
	}
	for _, p := range slices.Concat(r.own.Newest(), external.Newest()) {
		if r.byKey[pack.IDKey(p.ID)] == nil {
			r.add(strings.TrimPrefix(p.ID, pack.IDPrefix)).unnamed = true
		}
	}
	for _, c := range r.cities {
		if packs := external.Of(c.Name); len(packs) > 0 {
			c.external = packs[0].Path
		}
	}
	return nil
}
