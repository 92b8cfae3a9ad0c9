package installer

import (
	"context"
	"errors"
	"fmt"
	"io/fs"
	"path/filepath"
	"slices"

	"golang.org/x/sync/errgroup"

	"github.com/lifeplay-revival/reprise/internal/catalog/gallery"
	"github.com/lifeplay-revival/reprise/internal/safefile"
)

// Facts are what the gallery, Data/CityMaps, says of a city. What is unknown is zero.
type Facts struct {
	Country       string
	CountryNames  []string // to search by, such as "US" and "USA"
	PlaceNames    []string // only to search by: the map of Bali lies in Denpasar, but must not be shown under that name
	Width, Height int      // of the map, in metres
	Buildings     int
}

func factsOf(c gallery.City) Facts {
	isEmpty := func(name string) bool { return name == "" }
	return Facts{
		Country: c.Country, Width: c.Width, Height: c.Height, Buildings: c.Buildings,
		CountryNames: slices.DeleteFunc(append([]string{c.CountryCode}, c.CountryNames...), isEmpty),
		PlaceNames:   slices.DeleteFunc(append([]string{c.Place}, c.OtherNames...), isEmpty),
	}
}

// inGallery returns what the most trusted gallery says of a pack, and that gallery's list. The list is nil if none has the pack.
func (ls *lists) inGallery(packID string) (gallery.City, *list) {
	for _, l := range ls.all {
		if c, ok := l.facts[packID]; ok {
			return c, l
		}
	}
	return gallery.City{}, nil
}

// readFacts reads a list's gallery from the disk. A list may have none. Facts that are out of date do no
// harm, so they aren't held to the catalog's hash here.
func (in *Installer) readFacts(l *list) error {
	data, err := in.readFetched(l, gallery.FactsFile, gallery.MaxFactsSize)
	if err != nil {
		data, err = in.readShipped(l, gallery.FactsFile, gallery.MaxFactsSize)
	}
	if err == nil {
		l.facts, err = gallery.Parse(data)
	}
	if err != nil && !errors.Is(err, fs.ErrNotExist) {
		return fmt.Errorf("%s, in %s: %w", gallery.FactsFile, l.dir, err)
	}
	return nil
}

// fetchFacts fetches a live list's gallery, unless the cache has the published one. It reports whether the cache has changed.
func (in *Installer) fetchFacts(ctx context.Context, l *list) bool {
	sha256 := l.Files[gallery.FactsFile]
	if data, err := in.readFetched(l, gallery.FactsFile, gallery.MaxFactsSize); err == nil && sha256 != "" && hasHash(data, sha256) {
		return false
	}
	data, err := in.fetchFile(ctx, l, gallery.FactsFile, sha256, gallery.MaxFactsSize)
	if err == nil {
		_, err = gallery.Parse(data)
	}
	if err == nil {
		in.cache(in.fetchedPath(l.place, gallery.FactsFile), data)
	}
	return err == nil
}

func pictureFile(p gallery.Picture) string { return gallery.Folder + "/" + p.File }

// fetchedPicture returns where a picture is cached. The name comes from its hash, so that a redrawn picture is fetched again.
func (in *Installer) fetchedPicture(p gallery.Picture) string {
	return in.cachePath(p.SHA256, 32, ".png")
}

// PictureTag returns a text that changes whenever a city's picture does, or "" if [Installer.Picture] has none.
func (in *Installer) PictureTag(packID string) string {
	c, l := in.view.Load().inGallery(packID)
	if c.Picture.File == "" {
		return ""
	}
	tag, file := safefile.HashBytes([]byte(c.Picture.SHA256))[:16], pictureFile(c.Picture)
	switch {
	case isURL(l.place) && safefile.Exists(in.fetchedPicture(c.Picture)):
		return "fetched-" + tag
	case l.dir != "" && safefile.Exists(filepath.Join(l.dir, file)), safefile.Exists(filepath.Join(in.contentDir(), file)):
		return tag
	}
	return ""
}

// Picture returns a city's PNG. It uses no network: see [Installer.FetchPictures].
func (in *Installer) Picture(packID string) ([]byte, error) {
	c, l := in.view.Load().inGallery(packID)
	if c.Picture.File == "" {
		return nil, fmt.Errorf("a picture of %s: %w", packID, fs.ErrNotExist)
	}
	data, err := safefile.ReadSmall(in.fetchedPicture(c.Picture), gallery.MaxPictureSize)
	if err != nil {
		data, err = in.readShipped(l, pictureFile(c.Picture), gallery.MaxPictureSize)
	}
	if err != nil {
		return nil, err
	}
	return data, gallery.CheckPicture(data)
}

// FetchPictures fetches the live lists' pictures that this computer lacks. A picture that doesn't come is left out.
func (in *Installer) FetchPictures(ctx context.Context) {
	var group errgroup.Group
	group.SetLimit(4)
	for _, l := range in.view.Load().all {
		for id, c := range l.facts {
			if isURL(l.place) && c.Picture.File != "" && ctx.Err() == nil {
				group.Go(func() error { return in.fetchPicture(ctx, l, id) })
			}
		}
	}
	_ = group.Wait()
}

func (in *Installer) fetchPicture(ctx context.Context, l *list, packID string) error {
	p := l.facts[packID].Picture
	if data, err := in.Picture(packID); err == nil && hasHash(data, p.SHA256) {
		return nil
	}
	data, err := in.fetchFile(ctx, l, pictureFile(p), p.SHA256, gallery.MaxPictureSize)
	if err == nil {
		in.cache(in.fetchedPicture(p), data)
	}
	return err
}
