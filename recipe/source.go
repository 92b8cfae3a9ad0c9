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
	"github.com/lifeplay-revival/reprise/internal/geo"
	"github.com/lifeplay-revival/reprise/internal/names"
	"github.com/lifeplay-revival/reprise/internal/safefile"
	"github.com/lifeplay-revival/reprise/recipe/internal/engine"
)

// findSource returns the legacy map that the engine is given. It fails unless that is the map that was converted.
func (r *Recipe) findSource(ctx context.Context) (convert.Found, error) {
	want := r.stored.Source
	path := safefile.Resolve(r.dir(), want.Path)
	if !safefile.IsFile(path) {
		return convert.Found{}, hint.Wrap(fmt.Errorf("the engine needs the city's zip, and %s is missing", path), `put it back, or correct "path" under "source"`)
	}
	cities, _, err := convert.Find(ctx, []string{path}, convert.FindOptions{})
	if err != nil {
		return convert.Found{}, err
	}
	// A file that holds one city is taken whatever the recipe calls that city.
	named := slices.IndexFunc(cities, func(c convert.Found) bool { return names.Compare(c.Name, r.City()) == 0 })
	city := cities[max(named, 0)]
	sum, err := city.SHA256(ctx)
	if err == nil && sum != want.SHA256 {
		err = hint.Wrap(fmt.Errorf("%s has SHA-256 %s, not the %s that was converted", path, sum, want.SHA256), "restore it, or run produce again")
	}
	return city, err
}

// engineCall returns what every engine step of the recipe is given. It writes into scratch the files that only the engine needs.
func (r *run) engineCall(ctx context.Context, scratch string) (engine.Call, error) {
	call := engine.Call{City: r.City(), Pack: r.stored.Pack, Version: r.stored.Version, GameVersion: r.stored.GameVersion, Work: r.dir()}
	for _, s := range r.stored.Steps {
		if strings.EqualFold(filepath.Ext(s.Source), ".geojson") {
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
	// The importer gives the same map about any origin, so a better location never calls for another cook.
	call.OSM = filepath.Join(scratch, city.Name+".osm")
	return call, createFile(call.OSM, func(w io.Writer) error { return geo.WriteOSM(ctx, w, city, r.Location) })
}

func createFile(path string, write func(io.Writer) error) error {
	f, err := os.Create(path)
	if err != nil {
		return err
	}
	return errors.Join(write(f), f.Close())
}
