package publish

import (
	"context"
	"errors"
	"fmt"
	"io/fs"
	"os"
	"path/filepath"
	"slices"

	"github.com/lifeplay-revival/reprise/convert"
	"github.com/lifeplay-revival/reprise/internal/catalog"
	"github.com/lifeplay-revival/reprise/internal/catalog/gallery"
	"github.com/lifeplay-revival/reprise/internal/geo"
	"github.com/lifeplay-revival/reprise/internal/pack"
	"github.com/lifeplay-revival/reprise/internal/parallel"
	"github.com/lifeplay-revival/reprise/internal/report/picture"
	"github.com/lifeplay-revival/reprise/internal/safefile"
	"github.com/lifeplay-revival/reprise/internal/web"
)

// A Map is a converted city, from which the gallery takes its picture and its facts.
type Map struct {
	Dir string // the city's folder
	convert.Conversion
	Location geo.Location
}

// A card is one city of the gallery, with its picture if that is new.
type card struct {
	id      string
	facts   gallery.City
	picture []byte
}

// UpdateGallery gives the players' gallery a card for each city that is offered. A city is drawn from
// maps, which holds them by [pack.CityKey], only if its pack states the same source. Otherwise it keeps
// the picture that it has. Unless draw is set, only pictures that Dir has drawn already are used.
func (d *Data) UpdateGallery(ctx context.Context, maps map[string]Map, draw bool) error {
	old, err := d.readGallery(ctx)
	if err != nil {
		return err
	}
	// A pack's id names its picture's file, so it must be a safe one.
	entries := slices.DeleteFunc(d.Catalog.IndexEntries(), func(e catalog.Entry) bool { return pack.CheckID(e.Pack) != nil })
	cards, err := parallel.Map(ctx, entries, parallel.Options[catalog.Entry, card]{}, func(ctx context.Context, e catalog.Entry) (card, error) {
		c := card{id: e.Pack, facts: old[e.Pack]}
		if terms, known := d.Catalog.TermsOf(e); known {
			c.facts.PackSHA256, c.facts.Terms = e.SHA256, terms
		}
		m, isConverted := maps[e.CityKey()]
		if !isConverted || m.Source.SHA256 != pack.ParseSource(e.Source).SHA256 {
			return c, nil
		}
		err := d.fillCard(ctx, &c, m, draw)
		return c, err
	})
	if err != nil {
		return err
	}
	cities := gallery.Gallery{}
	for _, e := range d.Catalog.Entries {
		// A city that is withdrawn keeps its card, since the folder that brings it back may not have its map.
		if facts, hasCard := old[e.Pack]; hasCard {
			cities[e.Pack] = facts
		}
	}
	for _, c := range cards {
		if c.picture != nil {
			d.Put(gallery.Folder+"/"+c.facts.Picture.File, c.picture)
		}
		cities[c.id] = c.facts
	}
	if len(cities) == 0 && len(old) == 0 {
		return nil
	}
	content, err := cities.Encode()
	if err == nil {
		d.Put(gallery.FactsFile, content)
	}
	return err
}

func (d *Data) readGallery(ctx context.Context) (gallery.Gallery, error) {
	if d.Catalog.Files[gallery.FactsFile] == "" {
		return nil, nil
	}
	content, err := d.Read(ctx, gallery.FactsFile)
	isLost := d.Catalog.Address == "" || errors.Is(err, errOtherFile) || errors.Is(err, fs.ErrNotExist) || errors.Is(err, web.ErrLFSPointer)
	if err != nil && !isLost {
		// The repository's gallery has the colleagues' cards, so it must not be replaced unread.
		return nil, err
	}
	cities, _ := gallery.Parse(content) // A gallery that is lost or damaged is made again.
	return cities, nil
}

func (d *Data) fillCard(ctx context.Context, c *card, m Map, draw bool) error {
	if m.Location.Country != "" {
		c.facts.SetPlace(m.Location.Name, m.Location.OtherNames, m.Location.CountryName(), m.Location.Country)
	}
	set, isDrawn := picture.Find(d.Dir, m.Conversion)
	var err error
	if !isDrawn && !draw {
		return nil
	} else if !isDrawn {
		set, err = picture.Prepare(ctx, d.Dir, m.Dir, m.Conversion)
	}
	if err == nil {
		c.picture, err = os.ReadFile(filepath.Join(d.Dir, set.Small))
	}
	if err != nil {
		return fmt.Errorf("the picture of %s: %w", m.City, err)
	}
	c.facts.Width, c.facts.Height, c.facts.Buildings = set.Width, set.Height, m.Written.Buildings
	c.facts.Picture = gallery.Picture{File: c.id + ".png", SHA256: safefile.HashBytes(c.picture)}
	return nil
}
