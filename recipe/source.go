package recipe

import (
	"context"
	"errors"
	"fmt"
	"io"
	"os"
	"path/filepath"
	"slices"
	"strings"

	"github.com/lifeplay-revival/reprise/convert"
	"github.com/lifeplay-revival/reprise/internal/cli/hint"
	"github.com/lifeplay-revival/reprise/internal/names"
	"github.com/lifeplay-revival/reprise/internal/safefile"
	"github.com/lifeplay-revival/reprise/recipe/internal/engine"
	"github.com/lifeplay-revival/reprise/recipe/internal/schema"
)

// findSource returns the legacy map that the engine is given, once it has the hash that was converted.
func (r *Recipe) findSource(ctx context.Context) (convert.Planned, error) {
	want := r.stored.Source
	path := safefile.Resolve(r.dir(), want.Path)
	if !safefile.IsFile(path) {
		return convert.Planned{}, hint.Wrap(fmt.Errorf("the engine needs the legacy map, and %s is missing", path),
			`put it back, or correct "path" under "source"`)
	}
	plan, err := convert.FindPlan(ctx, []string{path}, convert.FindOptions{})
	if err != nil {
		return convert.Planned{}, err
	}
	// A file of one city is taken whatever the recipe calls it.
	city := plan.Cities[max(slices.IndexFunc(plan.Cities, func(c convert.Planned) bool { return names.Compare(c.Name, r.City()) == 0 }), 0)]
	digest := safefile.NewDigest()
	if err = city.CopySource(ctx, digest); err == nil && digest.Sum() != want.SHA256 {
		err = hint.Wrap(fmt.Errorf("stale hash: %s has SHA-256 %s, not the %s that was converted", path, digest.Sum(), want.SHA256),
			"restore it, or convert it again")
	}
	return city, err
}

// engineCall returns what every engine step of the recipe is given, and writes into scratch the files that only the engine needs.
func (r *Recipe) engineCall(ctx context.Context, scratch string) (engine.Call, error) {
	f := r.stored
	call := engine.Call{City: f.City, Pack: f.Pack, Version: f.Version, GameVersion: f.GameVersion, Work: r.dir()}
	for _, s := range f.Steps {
		if s.Name == schema.Poser && strings.EqualFold(filepath.Ext(s.Source), ".geojson") {
			call.GeoJSON = safefile.Resolve(r.dir(), s.Source)
		}
	}
	city, err := r.findSource(ctx)
	if err != nil {
		return call, err
	}
	if err := os.MkdirAll(scratch, 0o777); err != nil {
		return call, err
	}
	call.Source = city.Input
	if city.InnerZip != "" {
		call.Source = filepath.Join(scratch, city.Name+".zip")
		if err := createFile(call.Source, func(w io.Writer) error { return city.CopySource(ctx, w) }); err != nil {
			return call, err
		}
	}
	// The map is the same about any origin, so one that is unknown or gets better changes no cook.
	at, _ := convert.ReadLocation(r.dir(), f.Source.SHA256)
	call.OSM = filepath.Join(scratch, city.Name+".osm")
	return call, createFile(call.OSM, func(w io.Writer) error { return city.WriteOSM(ctx, w, at) })
}

func createFile(path string, write func(io.Writer) error) error {
	f, err := os.Create(path)
	if err != nil {
		return err
	}
	return errors.Join(write(f), f.Close())
}
