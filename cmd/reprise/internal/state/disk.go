package state

import (
	"archive/zip"
	"io/fs"
	"os"
	"path"
	"path/filepath"

	"github.com/lifeplay-revival/reprise/cmd/reprise/internal/archive"
	"github.com/lifeplay-revival/reprise/cmd/reprise/internal/records"
	"github.com/lifeplay-revival/reprise/convert"
	"github.com/lifeplay-revival/reprise/internal/safefile"
)

// MeasureDisk fills in v.Disk.
func (v *View) MeasureDisk() {
	v.Disk = Disk{Packs: bytesBelow(filepath.Join(v.Dir, records.PacksFolder)), Archive: bytesBelow(filepath.Join(v.Dir, archive.FolderName))}
	if !safefile.Same(v.Dir, v.Work) {
		v.Disk.Archive += bytesBelow(filepath.Join(v.Work, archive.FolderName))
	}
	for _, c := range v.Cities {
		if c.InIndex && c.Standing.Confirmed() {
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

// innerSizes holds, for each zip of zips, the sizes of its members by file name.
type innerSizes map[string]map[string]int64

// of returns the size of a city's source, or 0.
func (s innerSizes) of(p convert.Planned) int64 {
	if p.InnerZip == "" {
		info, err := os.Stat(p.Input)
		if err != nil {
			return 0
		}
		return info.Size()
	}
	if s[p.Input] == nil {
		s[p.Input] = map[string]int64{}
		if outer, err := zip.OpenReader(p.Input); err == nil {
			defer outer.Close()
			for _, member := range outer.File {
				s[p.Input][path.Base(member.Name)] = member.FileInfo().Size()
			}
		}
	}
	return s[p.Input][p.InnerZip]
}
