// Package diskspace measures what a folder of produce takes, and estimates what a night will add.
package diskspace

import (
	"io/fs"
	"path/filepath"

	"github.com/lifeplay-revival/reprise/cmd/reprise/internal/archive"
	"github.com/lifeplay-revival/reprise/cmd/reprise/internal/records"
	"github.com/lifeplay-revival/reprise/cmd/reprise/internal/state"
	"github.com/lifeplay-revival/reprise/internal/safefile"
)

// Use is what a folder's large files take, in bytes.
type Use struct {
	// PublishedPacks are the part of Packs whose links are confirmed. They can be deleted, but a reissue or a --redo needs them back.
	Packs, PublishedPacks int64
	// SpareCheckpoints are part of Checkpoints. They belong to finished packs, and can be deleted at no cost.
	Checkpoints, SpareCheckpoints int64
	Archive                       int64 // _ancien, which nothing needs
}

// Measure returns the Use of a folder.
func Measure(v *state.View) Use {
	use := Use{Packs: bytesBelow(filepath.Join(v.Dir, records.PacksFolder)), Archive: bytesBelow(filepath.Join(v.Dir, archive.FolderName))}
	if !safefile.Same(v.Dir, v.Work) {
		use.Archive += bytesBelow(filepath.Join(v.Work, archive.FolderName))
	}
	for _, c := range v.Cities {
		if c.InIndex && c.Standing.Confirmed() {
			use.PublishedPacks += c.Pack().Bytes
		}
		if c.Recipe() == nil {
			continue
		}
		for _, path := range c.Recipe().EngineOutputs() {
			size := bytesBelow(path)
			use.Checkpoints += size
			if c.Target.Done {
				use.SpareCheckpoints += size
			}
		}
	}
	return use
}

func bytesBelow(root string) (sum int64) {
	_ = filepath.WalkDir(root, func(_ string, e fs.DirEntry, err error) error {
		if err == nil && !e.IsDir() {
			if info, err := e.Info(); err == nil {
				sum += info.Size()
			}
		}
		return nil // what can't be read counts for nothing
	})
	return sum
}
