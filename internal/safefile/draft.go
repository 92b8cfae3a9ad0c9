package safefile

import (
	"crypto/rand"
	"errors"
	"os"
	"path/filepath"
	"strings"
	"time"
)

const draftPrefix = ".reprise-draft-"

// A Draft is a file written beside its target, which it becomes only when complete.
type Draft struct {
	*os.File
	target string
}

// NewDraft starts the file that will become target. Defer its Discard.
func NewDraft(target string) (*Draft, error) {
	f, err := os.OpenFile(DraftName(filepath.Dir(target)), os.O_RDWR|os.O_CREATE|os.O_EXCL, 0o666)
	if err != nil {
		return nil, err
	}
	return &Draft{File: f, target: target}, nil
}

// DraftName returns an unused name in dir for unfinished work, of the kind that Sweep removes.
func DraftName(dir string) string {
	return filepath.Join(dir, draftPrefix+rand.Text()[:10])
}

// Commit syncs the draft and gives it its name, unless that name is taken (fs.ErrExist).
func (d *Draft) Commit() error { return d.finish(Rename) }

// Replace syncs the draft and gives it its name, in place of any file that has it.
func (d *Draft) Replace() error { return d.finish(os.Rename) }

func (d *Draft) finish(rename func(from, to string) error) error {
	if err := errors.Join(d.Sync(), d.Close()); err != nil {
		return err
	}
	if err := WhileBusy(time.Sleep, func() error { return rename(d.Name(), d.target) }); err != nil {
		return err
	}
	return SyncDir(filepath.Dir(d.target))
}

// Discard removes the draft. After Commit or Replace there is nothing left to remove.
func (d *Draft) Discard() {
	_ = d.Close()
	_ = os.Remove(d.Name())
}

// WriteNew writes a whole file durably, unless its name is taken (fs.ErrExist).
func WriteNew(path string, data []byte) error { return write(path, data, (*Draft).Commit) }

// Write writes a whole file durably; a reader sees the old content or the new.
func Write(path string, data []byte) error { return write(path, data, (*Draft).Replace) }

// WriteCache is Write without the wait for the disk, for a file that can be made again.
// After a power cut the file may be empty or incomplete, so its reader must be able to tell.
func WriteCache(path string, data []byte) error {
	return write(path, data, func(d *Draft) error {
		if err := d.Close(); err != nil {
			return err
		}
		return WhileBusy(time.Sleep, func() error { return os.Rename(d.Name(), d.target) })
	})
}

func write(path string, data []byte, finish func(*Draft) error) error {
	d, err := NewDraft(path)
	if err != nil {
		return err
	}
	defer d.Discard()
	if _, err := d.Write(data); err != nil {
		return err
	}
	return finish(d)
}

// Sweep removes the drafts that a killed run left in dir. The caller must hold the
// lock that keeps other runs out of dir. Errors are ignored, since a draft that stays only wastes space.
func Sweep(dir string) {
	entries, _ := os.ReadDir(dir)
	for _, e := range entries {
		if strings.HasPrefix(e.Name(), draftPrefix) {
			_ = RemoveAll(filepath.Join(dir, e.Name()))
		}
	}
}
