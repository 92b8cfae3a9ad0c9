// Package archive keeps what --redo and --recook replace, in DIR/_ancien/<time>/. Nothing is ever deleted.
package archive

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

// FolderName is the folder of DIR that holds every run's archive.
const FolderName = "_ancien"

// Options configure an Archive.
type Options struct {
	Dir    string // receives FolderName
	Work   string // the work folder, if it may lie outside Dir
	DryRun bool
	Say    func(string) // is told of each file
}

// An Archive is the folder of one run, made when it is first needed. It is safe for concurrent use.
type Archive struct {
	opts    Options
	started time.Time

	mu      sync.Mutex
	folders map[string]string // by the folder that holds FolderName
}

// New returns the archive of a run that starts now.
func New(opts Options) *Archive {
	return &Archive{opts: opts, started: time.Now(), folders: map[string]string{}}
}

// Move moves a file or a folder into the archive with one rename. remark, if any, says what is special about it.
func (a *Archive) Move(path, remark string) error {
	return a.keep(path, remark, func(target string) error { return safefile.Place(path, target) })
}

// Copy is Move for a small file that must stay in place until its replacement takes its name.
func (a *Archive) Copy(path, remark string) error {
	return a.keep(path, remark, func(target string) error {
		data, err := os.ReadFile(path)
		if err != nil {
			return err
		}
		return safefile.WriteNew(target, data)
	})
}

func (a *Archive) keep(path, remark string, put func(target string) error) error {
	if remark != "" {
		remark = ", " + remark + ","
	}
	if a.opts.DryRun {
		a.opts.Say(fmt.Sprintf("would set aside %s%s in %s", path, remark, filepath.Join(a.opts.Dir, FolderName)))
		return nil
	}
	inside := safefile.Relative(a.opts.Dir, path)
	if filepath.IsLocal(inside) {
		return a.keepIn(a.opts.Dir, inside, path+remark, put)
	}
	inside = safefile.Relative(a.opts.Work, path)
	if a.keepIn(a.opts.Dir, "work/"+inside, path+remark, put) == nil {
		return nil
	}
	// No rename leaves a drive, so a work folder on another has an archive of its own.
	return a.keepIn(a.opts.Work, inside, path+remark, put)
}

func (a *Archive) keepIn(dir, inside, what string, put func(target string) error) error {
	folder, err := a.folder(dir)
	target := filepath.Join(folder, inside)
	if err == nil {
		err = os.MkdirAll(filepath.Dir(target), 0o777)
	}
	if err == nil {
		err = put(target)
	}
	if err == nil {
		a.opts.Say(fmt.Sprintf("set aside %s in %s", what, folder))
	}
	return safefile.Explain(err)
}

// folder returns this run's own folder, even if another run started in the same second.
func (a *Archive) folder(dir string) (string, error) {
	a.mu.Lock()
	defer a.mu.Unlock()
	if folder := a.folders[dir]; folder != "" {
		return folder, nil
	}
	if err := os.MkdirAll(filepath.Join(dir, FolderName), 0o777); err != nil {
		return "", err
	}
	first := filepath.Join(dir, FolderName, a.started.Format("20060102-150405"))
	for folder, try := first, 2; ; folder, try = fmt.Sprintf("%s-%d", first, try), try+1 {
		if err := os.Mkdir(folder, 0o777); err == nil {
			a.folders[dir] = folder
			return folder, nil
		} else if !errors.Is(err, fs.ErrExist) {
			return "", err
		}
	}
}
