package diskspace

import (
	"os"
	"path/filepath"

	"github.com/lifeplay-revival/reprise/cmd/reprise/internal/records"
	"github.com/lifeplay-revival/reprise/cmd/reprise/internal/state"
	"github.com/lifeplay-revival/reprise/internal/safefile"
)

// Check returns an error for each volume that seems too small for the plans of some cities.
func Check(folder records.Folder, cities []*state.City) (short []error) {
	var workBytes, packBytes, largest int64
	for _, c := range cities {
		if c.Plan.Find(state.Convert) != nil {
			workBytes += c.Planned.MapBytes * 6 / 10
		}
		if c.Plan.Find(state.Pack) == nil || c.Plan.Err() != nil {
			continue
		}
		size := packSize(c)
		packBytes, largest = packBytes+size, max(largest, size)
		if c.Plan.EngineSteps() > 0 {
			workBytes += size
		}
	}
	packBytes += 2 * largest // a pack is posed into a scratch game before it gets its name

	needs := map[string]int64{folder.Work: workBytes, folder.Dir: packBytes}
	if volume(folder.Work) == volume(folder.Dir) {
		needs = map[string]int64{folder.Dir: workBytes + packBytes}
	}
	for dir, bytes := range needs {
		if err := safefile.NeedSpace(dir, bytes); err != nil {
			short = append(short, err)
		}
	}
	return short
}

func volume(path string) string { return filepath.VolumeName(safefile.NearestExisting(path)) }

// packSize estimates a pack from its base, or else from the legacy zip, and its map.
func packSize(c *state.City) int64 {
	size := c.ZipBytes
	if info, err := os.Stat(c.Target.Choice.Base); err == nil {
		size = info.Size()
	}
	return size + c.Planned.MapBytes/8
}
