package state

import (
	"context"
	"os"
	"path/filepath"

	"github.com/lifeplay-revival/reprise/cmd/reprise/internal/hashcache"
)

// EntryPack returns the path of the very zip that a city's entry of the index names, among
// the folder's packs or beside the city's earlier pack, or "" if it is not there.
func (v *View) EntryPack(ctx context.Context, c *City, hashes *hashcache.Cache) string {
	if own := c.Pack(); own.Path != "" && own.SHA256 == c.Entry.SHA256 {
		return own.Path
	}
	paths := []string{filepath.Join(v.Dir, PacksFolder, filepath.Base(c.Entry.Zip))}
	if c.external != "" {
		paths = append(paths, c.external, filepath.Join(filepath.Dir(c.external), filepath.Base(c.Entry.Zip)))
	}
	for _, path := range paths {
		if info, err := os.Stat(path); err != nil || info.Size() != c.Entry.Size {
			continue
		}
		if sum, err := hashes.Hash(ctx, path); err == nil && sum == c.Entry.SHA256 {
			return path
		}
	}
	return ""
}
