// Package playergallery keeps the players' gallery true to the index: what it says of a city is
// said of the very zip that the city's entry names.
package playergallery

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
	"sync"

	"golang.org/x/sync/errgroup"

	"github.com/lifeplay-revival/reprise/cmd/reprise/internal/hashcache"
	"github.com/lifeplay-revival/reprise/cmd/reprise/internal/pictures"
	"github.com/lifeplay-revival/reprise/cmd/reprise/internal/preview"
	"github.com/lifeplay-revival/reprise/cmd/reprise/internal/state"
	"github.com/lifeplay-revival/reprise/internal/catalog/gallery"
	"github.com/lifeplay-revival/reprise/internal/locationfile"
	"github.com/lifeplay-revival/reprise/internal/pack"
)

type update struct {
	view   *state.View
	writer *gallery.Writer
	hashes func() *hashcache.Cache
}

// Update writes the gallery beside the view's index, if that has entries. It opens a pack only when
// its entry is new. The notes name the cities whose pack couldn't be read; the error is the gallery's own.
// When ctx ends, cities are left out, but none keeps the facts of another pack.
func Update(ctx context.Context, view *state.View, jobs int) (notes []string, err error) {
	cities := map[string]*state.City{} // by pack id
	for _, c := range view.Cities {
		if c.Entry.SHA256 != "" && pack.CheckID(c.Entry.Pack) == nil {
			cities[c.Entry.Pack] = c
		}
	}
	if len(cities) == 0 {
		return nil, nil
	}
	w, err := gallery.NewWriter(view.Dir)
	if err != nil {
		return nil, err
	}
	defer func() { err = cmp.Or(err, w.Close()) }()
	err = w.Remove(func(id string, c gallery.City) bool {
		return cities[id] == nil || cities[id].Entry.SHA256 != c.PackSHA256
	})
	if err != nil {
		return nil, err
	}

	u := update{view, w, sync.OnceValue(func() *hashcache.Cache { return hashcache.Open(view.Work) })}
	var workers errgroup.Group
	workers.SetLimit(jobs)
	var mu sync.Mutex
	lacking := map[string][]string{} // names by reason
	for _, c := range cities {
		workers.Go(func() error {
			facts, picture, readErr := u.read(ctx, c)
			if readErr != nil && ctx.Err() != nil {
				return nil //nolint:nilerr // the next run reads it
			}
			if readErr != nil {
				mu.Lock()
				lacking[readErr.Error()] = append(lacking[readErr.Error()], c.Name)
				mu.Unlock()
			}
			return u.put(c.Entry.Pack, facts, picture)
		})
	}
	err = workers.Wait()
	for _, reason := range slices.Sorted(maps.Keys(lacking)) {
		slices.Sort(lacking[reason])
		notes = append(notes, fmt.Sprintf("the players' gallery has no picture of %s: %s", strings.Join(lacking[reason], ", "), reason))
	}
	return notes, err
}

func (u update) put(id string, facts gallery.City, picture []byte) error {
	if facts.PackSHA256 == "" {
		return nil
	}
	if err := u.writer.Put(id, facts); err != nil || picture == nil {
		return err
	}
	return u.writer.PutPicture(id, facts.Picture.From, picture)
}

// read returns what is known of a city's published pack, even with an error, and its picture unless
// the gallery has it.
func (u update) read(ctx context.Context, c *state.City) (facts gallery.City, picture []byte, err error) {
	id, converted := c.Entry.Pack, c.Conversion.GeoJSON.SHA256
	facts = u.writer.City(id)
	// Only a pack that is what its inputs give is known to hold the conversion's map.
	fromConversion := c.Newest != nil && c.Newest.Done && c.Entry.SHA256 == c.Pack().SHA256
	hasPicture := u.writer.HasPicture(id, facts.Picture.From)
	isCurrent := hasPicture && facts.Picture.From == drawnFrom(mapOf(facts))
	drawAgain := !fromConversion && !isCurrent && (facts.Picture.File != "" || facts.Width > 0)
	if facts.PackSHA256 == "" || drawAgain {
		switch path := u.view.EntryPack(ctx, c, u.hashes()); {
		case path != "":
			picture, err = readPack(ctx, path, c.Entry, !fromConversion, &facts)
		case !hasPicture:
			err = errors.New("the zip that the index names is not among the packs")
		}
		if err != nil {
			return facts, nil, err
		}
	}
	if fromConversion {
		facts.Picture.From, facts.Buildings = drawnFrom(converted), c.Conversion.Written.Buildings
	}
	if facts.Picture.From == "" {
		return facts, nil, errors.New("the published pack holds no map that reprise can draw")
	}
	if mapOf(facts) == converted {
		setPlace(&facts, c)
	}
	if fromConversion && !u.writer.HasPicture(id, facts.Picture.From) {
		set, err := pictures.Prepare(ctx, u.view.Dir, c.Conversion)
		if err != nil {
			return facts, nil, err
		}
		facts.Width, facts.Height = set.Width, set.Height
		picture, err = os.ReadFile(filepath.Join(u.view.Dir, set.Small))
		return facts, picture, err
	}
	return facts, picture, nil
}

// drawnFrom returns the Picture.From of a map that is drawn and measured today.
func drawnFrom(geoJSONSHA256 string) string {
	return fmt.Sprintf("%s-%d", geoJSONSHA256, preview.Edition)
}

// mapOf returns the hash of the GeoJSON that a city's picture shows.
func mapOf(facts gallery.City) string {
	sum, _, _ := strings.Cut(facts.Picture.From, "-")
	return sum
}

func setPlace(facts *gallery.City, c *state.City) {
	var stored locationfile.Record
	if c.Location.Country != "" { // so the file is sound, and is of this map
		stored, _ = locationfile.Read(c.Conversion.Dir)
	}
	facts.SetPlace(stored.Name, stored.OtherNames, c.Location.CountryName(), c.Location.Country)
}
