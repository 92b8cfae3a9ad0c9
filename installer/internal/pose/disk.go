package pose

import (
	"errors"
	"io"
	"os"
	"path/filepath"
	"time"

	"github.com/lifeplay-revival/reprise/internal/safefile"
)

// A disk is the only way in which a change writes, so that tests can fail each operation.
type disk struct {
	sleep    func(time.Duration)
	volatile bool                        // never sync
	fault    func(op, path string) error // tests only
}

func (d disk) do(op, path string, action func() error) error {
	return safefile.WhileBusy(d.sleep, func() error {
		if d.fault != nil {
			if err := d.fault(op, path); err != nil {
				return &os.PathError{Op: op, Path: path, Err: err}
			}
		}
		return action()
	})
}

// makeDir creates dir and its parents, each durably.
func (d disk) makeDir(dir string) error {
	if info, err := os.Stat(dir); err == nil && info.IsDir() {
		return nil
	}
	parent := filepath.Dir(dir)
	if parent != dir {
		if err := d.makeDir(parent); err != nil {
			return err
		}
	}
	if err := d.do("mkdir", dir, func() error { return os.MkdirAll(dir, 0o777) }); err != nil {
		return err
	}
	return d.syncDir(parent)
}

func (d disk) syncDir(dir string) error {
	return d.sync(dir, func() error { return safefile.SyncDir(dir) })
}

func (d disk) sync(path string, sync func() error) error {
	if d.volatile {
		sync = func() error { return nil }
	}
	return d.do("sync", path, sync)
}

// move renames durably, and never in place of anything.
func (d disk) move(from, to string) error {
	if err := d.makeDir(filepath.Dir(to)); err != nil {
		return err
	}
	if err := d.do("rename", to, func() error { return safefile.Rename(from, to) }); err != nil {
		return err
	}
	return errors.Join(d.syncDir(filepath.Dir(to)), d.syncDir(filepath.Dir(from)))
}

// create makes a new file, durably, of what fill writes.
func (d disk) create(path string, fill func(io.Writer) error) error {
	if err := d.makeDir(filepath.Dir(path)); err != nil {
		return err
	}
	var f *os.File
	err := d.do("create", path, func() (err error) {
		f, err = os.OpenFile(path, os.O_WRONLY|os.O_CREATE|os.O_EXCL, 0o666)
		return err
	})
	if err != nil {
		return err
	}
	err = fill(faultyWriter{d, f})
	if err == nil {
		err = d.sync(path, f.Sync)
	}
	if err := errors.Join(err, f.Close()); err != nil {
		return err
	}
	return d.syncDir(filepath.Dir(path))
}

type faultyWriter struct {
	disk disk
	file *os.File
}

func (w faultyWriter) Write(p []byte) (n int, err error) {
	err = w.disk.do("write", w.file.Name(), func() error {
		written, err := w.file.Write(p[n:])
		n += written
		return err
	})
	return n, err
}

// replace puts the file draft in place of target. It is for our own records only.
func (d disk) replace(draft, target string) error {
	if err := d.makeDir(filepath.Dir(target)); err != nil {
		return err
	}
	if err := d.do("replace", target, func() error { return os.Rename(draft, target) }); err != nil {
		return err
	}
	return d.syncDir(filepath.Dir(target))
}

// remove deletes our own records and unzipped copies, never anything that was installed.
func (d disk) remove(path string) error {
	return d.do("remove", path, func() error { return safefile.RemoveAll(path) })
}
