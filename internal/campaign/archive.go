package campaign

import (
	"errors"
	"fmt"
	"io/fs"
	"os"
	"path/filepath"
	"sync"
	"time"

	"github.com/lifeplay-revival/reprise/internal/safefile"
)

// ArchiveFolder holds what reprise has replaced, in a folder for each run. Only people delete from it.
const ArchiveFolder = "_ancien"

// An archive is one run's folder in ArchiveFolder, which is made when it is first needed.
type archive struct {
	mu      sync.Mutex
	folders map[string]string // by the folder that holds ArchiveFolder
}

// setAside moves a file or a folder into the archive, with one rename, and tells of it.
func (f *Folder) setAside(path string) error {
	if f.Settings.DryRun {
		f.tell(SetAside{path, filepath.Join(f.Dir, ArchiveFolder), true})
		return nil
	}
	folder, err := f.moveToArchive(path)
	if err == nil {
		f.tell(SetAside{Path: path, Folder: folder})
	}
	return err
}

func (f *Folder) moveToArchive(path string) (folder string, err error) {
	// A work folder outside the output may be on another drive, which no rename can leave. So it has its own archive.
	root := f.Dir
	if !filepath.IsLocal(safefile.Relative(root, path)) {
		root = f.Work
	}
	folder, err = f.archive.folderIn(root)
	target := filepath.Join(folder, safefile.Relative(root, path))
	if err == nil {
		err = os.MkdirAll(filepath.Dir(target), 0o777)
	}
	if err == nil {
		err = safefile.Place(path, target)
	}
	return folder, safefile.Explain(err)
}

// folderIn returns this run's own folder, even if another run started in the same second.
func (a *archive) folderIn(root string) (string, error) {
	a.mu.Lock()
	defer a.mu.Unlock()
	if folder := a.folders[root]; folder != "" {
		return folder, nil
	}
	if err := os.MkdirAll(filepath.Join(root, ArchiveFolder), 0o777); err != nil {
		return "", err
	}
	first := filepath.Join(root, ArchiveFolder, time.Now().Format("20060102-150405"))
	for folder, try := first, 2; ; folder, try = fmt.Sprintf("%s-%d", first, try), try+1 {
		err := os.Mkdir(folder, 0o777)
		if err == nil {
			a.folders[root] = folder
		}
		if !errors.Is(err, fs.ErrExist) {
			return folder, err
		}
	}
}
