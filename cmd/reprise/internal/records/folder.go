package records

import (
	"cmp"
	"path/filepath"

	"github.com/lifeplay-revival/reprise/cmd/reprise/internal/options"
	"github.com/lifeplay-revival/reprise/internal/safefile"
)

// The names in a folder of produce.
const (
	NightName   = "night.json"
	LogName     = "produce.log"
	TableName   = "PRODUCTION.csv"
	WorkFolder  = "work"
	PacksFolder = "packs"
)

// A Folder is where convert or produce writes.
type Folder struct {
	Dir, Work string
	Produced  bool // it has packs and an index, and not only conversions
}

// ProducedBy returns the folder that produce writes to with given.
func ProducedBy(given options.Values) Folder {
	dir := given.Text(options.Output)
	return Folder{dir, cmp.Or(given.Text(options.Work), filepath.Join(dir, WorkFolder)), true}
}

// FolderAt returns the folder that dir is, going by its night.json or else by what only produce writes.
func FolderAt(dir string) Folder {
	has := func(name string) bool { return safefile.Exists(filepath.Join(dir, name)) }
	produced := has(NightName) || has(LogName) || has(TableName) || has(PacksFolder) && has(filepath.Join(WorkFolder, memoryName))
	switch night, _ := readNight(dir); {
	case night.Work != "":
		return Folder{dir, safefile.Resolve(dir, night.Work), true}
	case produced && !has(memoryName):
		return Folder{dir, filepath.Join(dir, WorkFolder), true}
	}
	return Folder{dir, dir, produced}
}

// FolderOfWork returns the folder of produce that holds work, or else work as a folder of convert.
func FolderOfWork(work string) Folder {
	if f := FolderAt(filepath.Join(work, "..")); f.Produced && safefile.Same(f.Work, work) {
		return Folder{f.Dir, work, true}
	}
	return Folder{work, work, false}
}

// PacksDir returns the folder of its own packs.
func (f Folder) PacksDir() string { return filepath.Join(f.Dir, PacksFolder) }
