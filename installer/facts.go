package installer

import (
	"context"
	"errors"
	"fmt"
	"io/fs"
	"maps"
	"slices"

	"github.com/lifeplay-revival/reprise/internal/catalog/gallery"
)

// Facts are what Data/CityMaps, beside the index, says of a city. What is unknown is zero.
type Facts struct {
	Country    string `json:"country,omitempty"`
	Width      int    `json:"width_m,omitempty"` // of the map, in metres
	Height     int    `json:"height_m,omitempty"`
	Buildings  int    `json:"buildings,omitempty"`
	HasPicture bool   `json:"has_picture,omitempty"`
}

// Facts returns the cities' facts by [City].Pack. They are optional: an error only tells why some are missing.
func (in *Installer) Facts(ctx context.Context) (map[string]Facts, error) {
	facts := map[string]Facts{}
	cities, err := private{in}.Gallery(ctx)
	for id, c := range cities {
		facts[id] = Facts{c.Country, c.Width, c.Height, c.Buildings, c.Picture.File != ""}
	}
	return facts, err
}

func (in private) Gallery(ctx context.Context) (gallery.Gallery, error) {
	cities := gallery.Gallery{}
	var failures []error
	for _, s := range slices.Backward(in.sources.all()) {
		maps.Copy(cities, in.galleryOf(ctx, s))
		failures = append(failures, s.galleryErr)
	}
	return cities, errors.Join(failures...)
}

// galleryOf reads an index's gallery when it is first needed, since that may take a request.
func (in *Installer) galleryOf(ctx context.Context, s *source) gallery.Gallery {
	s.galleryOnce.Do(func() {
		// One caller's leaving must not cost the others the gallery.
		data, err := in.readGalleryFile(context.WithoutCancel(ctx), s, gallery.FactsFile, gallery.MaxFactsSize)
		if err == nil {
			s.gallery, err = gallery.Parse(data)
		} else if isURL(s.path) || errors.Is(err, fs.ErrNotExist) {
			return // servers have many ways to say that a file isn't there
		}
		if err != nil {
			s.galleryErr = fmt.Errorf("%s, beside %s: %w", gallery.FactsFile, s.path, err)
		}
	})
	return s.gallery
}

// readGalleryFile also looks in the game's Content, where the licence texts of its own index are.
func (in *Installer) readGalleryFile(ctx context.Context, s *source, file string, limit int64) ([]byte, error) {
	data, err := in.readBeside(ctx, s, file, limit)
	if errors.Is(err, fs.ErrNotExist) {
		return in.readInContent(file, limit)
	}
	return data, err
}
