package campaign

import (
	"io/fs"
	"path/filepath"
	"slices"

	"github.com/lifeplay-revival/reprise/internal/campaign/record"
	"github.com/lifeplay-revival/reprise/internal/catalog"
	"github.com/lifeplay-revival/reprise/internal/safefile"
	"github.com/lifeplay-revival/reprise/recipe"
)

// Disk is what a folder's large files take, in bytes, and which of them can be deleted.
type Disk struct {
	Packs int64 `json:"packs_bytes"`
	// SparePacks were read back whole from their host, so a reissue can download them again.
	// A Mega key proves nothing of the kind, since Mega is never asked.
	SparePacks      []string `json:"safe_to_delete_packs,omitempty"`
	SparePacksBytes int64    `json:"published_packs_bytes"`

	Checkpoints int64 `json:"checkpoints_bytes"`
	// SpareCheckpoints belong to cities whose pack holds the same cooked files.
	SpareCheckpoints      []string `json:"safe_to_delete_checkpoints,omitempty"`
	SpareCheckpointsBytes int64    `json:"spare_checkpoints_bytes"`

	Archive int64 `json:"archive_bytes"`
}

// Disk measures the folder.
func (f *Folder) Disk() Disk {
	d := Disk{Archive: bytesBelow(filepath.Join(f.Dir, ArchiveFolder))}
	if !filepath.IsLocal(safefile.Relative(f.Dir, f.Work)) {
		d.Archive += bytesBelow(filepath.Join(f.Work, ArchiveFolder))
	}
	for _, c := range f.Cities {
		for _, file := range c.Files.Own {
			d.Packs += file.Bytes
			if c.isOnHost(file.SHA256) {
				d.SparePacks = append(d.SparePacks, file.Path)
				d.SparePacksBytes += file.Bytes
			}
		}
		isSpare := c.hasCookInPack()
		for _, path := range recipe.Checkpoints(c.Dir) {
			size := bytesBelow(path)
			d.Checkpoints += size
			if isSpare && size > 0 {
				d.SpareCheckpoints = append(d.SpareCheckpoints, path)
				d.SpareCheckpointsBytes += size
			}
		}
	}
	return d
}

// hasCookInPack reports whether the next version can take its cooked files from the wanted pack.
// The pack of an edited recipe has those edits too, so it doesn't replace a checkpoint.
func (c *City) hasCookInPack() bool {
	ready, ok := c.readyPack()
	return ok && ready.Inputs[record.Recipe] == "" && (ready.Path != "" || c.isOnHost(ready.SHA256))
}

// isOnHost reports whether a pack was read back whole from a link that is still good.
func (c *City) isOnHost(sha256 string) bool {
	return slices.ContainsFunc(c.published.Entries, func(e PublishedPack) bool {
		return e.SHA256 == sha256 && slices.ContainsFunc(e.LiveLinks(), func(l catalog.Link) bool { return l.Proof == catalog.ProofHash })
	})
}

func bytesBelow(root string) (sum int64) {
	_ = filepath.WalkDir(root, func(_ string, e fs.DirEntry, err error) error {
		if err == nil && !e.IsDir() {
			if info, err := e.Info(); err == nil {
				sum += info.Size()
			}
		}
		return nil // What can't be read counts for nothing.
	})
	return sum
}
