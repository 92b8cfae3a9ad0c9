package state

import (
	"io/fs"
	"path/filepath"

	"github.com/lifeplay-revival/reprise/cmd/reprise/internal/archive"
	"github.com/lifeplay-revival/reprise/cmd/reprise/internal/records"
	"github.com/lifeplay-revival/reprise/internal/safefile"
)

// MeasureDisk fills in v.Disk.
func (v *View) MeasureDisk() {
	v.Disk = Disk{Packs: bytesBelow(filepath.Join(v.Dir, records.PacksFolder)), Archive: bytesBelow(filepath.Join(v.Dir, archive.FolderName))}
	if !safefile.Same(v.Dir, v.Work) {
		v.Disk.Archive += bytesBelow(filepath.Join(v.Work, archive.FolderName))
	}
	for _, c := range v.Cities {
		if c.InIndex {
			v.Disk.PublishedPacks += c.Pack().Bytes
		}
		if c.Recipe() == nil {
			continue
		}
		for _, path := range c.Recipe().EngineOutputs() {
			size := bytesBelow(path)
			v.Disk.Checkpoints += size
			if c.Target.Done {
				v.Disk.SpareCheckpoints += size
			}
		}
	}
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
