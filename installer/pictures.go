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

// Picture returns the PNG of the city with that pack id.
func (in *Installer) Picture(ctx context.Context, packID string) ([]byte, error) {
	for _, s := range in.sources.all() {
		if p := in.galleryOf(ctx, s)[packID].Picture; p.File != "" {
			return in.readPicture(ctx, s, packID, p)
		}
	}
	return nil, fmt.Errorf("a picture of %s: %w", packID, fs.ErrNotExist)
}

func (in *Installer) readPicture(ctx context.Context, s *source, packID string, p gallery.Picture) ([]byte, error) {
	if s.bundle != nil && !in.bundleHas(ctx, s, packID, p) {
		return in.livePicture(ctx, s, p)
	}
	data, err := in.readGalleryFile(ctx, s, gallery.Folder+"/"+p.File, gallery.MaxPictureSize)
	if err != nil {
		return nil, err
	}
	return data, gallery.CheckPicture(data)
}

// bundleHas reports whether the bundle came with this very picture of its live index.
func (in *Installer) bundleHas(ctx context.Context, s *source, packID string, p gallery.Picture) bool {
	own := in.galleryOf(ctx, s.bundle)[packID].Picture
	return own.File == p.File && own.SHA256 == p.SHA256
}

// keptPicture names a picture after its hash, so that a redrawn one is fetched again.
func (in *Installer) keptPicture(p gallery.Picture) string {
	return filepath.Join(in.liveDir(), safefile.HashBytes([]byte(p.SHA256))[:32]+".png")
}

var errOtherPicture = errors.New("the host has another picture than its facts name")

func (in *Installer) livePicture(ctx context.Context, s *source, p gallery.Picture) ([]byte, error) {
	data, err := safefile.ReadSmall(in.keptPicture(p), gallery.MaxPictureSize)
	if err == nil && safefile.HashBytes(data) == p.SHA256 {
		return data, nil
	}
	data, err = in.store.ReadFresh(ctx, resolve(s.path, gallery.Folder+"/"+p.File), gallery.MaxPictureSize)
	if err != nil {
		return nil, err
	}
	if safefile.HashBytes(data) != p.SHA256 || gallery.CheckPicture(data) != nil {
		return nil, errOtherPicture
	}
	in.keep(in.keptPicture(p), data)
	return data, nil
}

func (in *Installer) needsRequest(ctx context.Context, s *source, packID string, p gallery.Picture) bool {
	return s.bundle != nil && !in.bundleHas(ctx, s, packID, p) && !safefile.Exists(in.keptPicture(p))
}

func (in private) KeepPictures(ctx context.Context) {
	var group errgroup.Group
	group.SetLimit(parallelRequests)
	for _, s := range in.sources.all() {
		for id, c := range in.galleryOf(ctx, s) {
			if c.Picture.File != "" && ctx.Err() == nil && in.needsRequest(ctx, s, id, c.Picture) {
				group.Go(func() error {
					_, err := in.livePicture(ctx, s, c.Picture)
					return err
				})
			}
		}
	}
	_ = group.Wait() // a card does without its picture
}

func (in private) PicturesAtHand(ctx context.Context) map[string]string {
	hashes := map[string]string{}
	for _, s := range slices.Backward(in.sources.all()) {
		for id, c := range in.galleryOf(ctx, s) {
			switch {
			case c.Picture.File == "":
			case in.needsRequest(ctx, s, id, c.Picture):
				delete(hashes, id)
			default:
				hashes[id] = safefile.HashBytes([]byte(c.Picture.SHA256))[:16]
			}
		}
	}
	return hashes
}
