package mount

import (
	"context"
	"errors"
	"fmt"
	"hash/crc32"
	"io"
	"io/fs"
	"os"
	"path/filepath"
	"time"

	"github.com/lifeplay-revival/reprise/internal/names"
	"github.com/lifeplay-revival/reprise/internal/safefile"
)

var unpackedDate = time.Date(2000, time.January, 1, 0, 0, 0, 0, time.UTC)

// Unpack writes the pack as the folder ${Monte}. Every file gets the same old date, so that Reload can tell which ones were written since.
func (m *Mount) Unpack(ctx context.Context, dir string) error {
	for _, member := range m.Members {
		inside, ok := m.nameInFolder(member.Name)
		if !ok {
			// The member has no place in the folder. It is still read, so that damage shows before the engine runs.
			if err := member.Content(ctx, io.Discard); err != nil {
				return err
			}
			continue
		}
		path := filepath.Join(dir, inside)
		if err := os.MkdirAll(filepath.Dir(path), 0o777); err != nil {
			return err
		}
		f, err := os.Create(path)
		if err != nil {
			return err
		}
		if err := errors.Join(member.Content(ctx, f), f.Close(), os.Chtimes(path, unpackedDate, unpackedDate)); err != nil {
			return err
		}
	}
	return nil
}

// Reload takes in what a program changed, added or removed in the folder that Unpack wrote.
// It returns the names of the files that the program wrote, even if their bytes are the same as before.
func (m *Mount) Reload(ctx context.Context, dir string) (written map[string]bool, err error) {
	written = map[string]bool{}
	present := map[*Member]bool{}
	err = fs.WalkDir(os.DirFS(dir), ".", func(inside string, entry fs.DirEntry, err error) error {
		if err != nil || entry.IsDir() {
			return err
		}
		name, err := m.nameInZip(inside)
		if err == nil && !entry.Type().IsRegular() {
			err = errors.New("is not an ordinary file")
		}
		if err != nil {
			return fmt.Errorf("%s in %s %w", inside, root, err)
		}
		if names.IsSystemFile(name) && m.Find(name) == nil {
			return nil
		}
		if info, err := entry.Info(); err != nil || !info.ModTime().Equal(unpackedDate) {
			written[name] = true
		}
		content := func(ctx context.Context, w io.Writer) error {
			return safefile.CopyFile(ctx, w, filepath.Join(dir, inside))
		}
		if member := m.Find(name); member == nil || !member.HasSameBytes(ctx, content) {
			m.Put(name, content)
		}
		present[m.Find(name)] = true
		return nil
	})
	m.Remove(func(member *Member) bool {
		_, wasUnpacked := m.nameInFolder(member.Name)
		return wasUnpacked && !present[member]
	})
	return written, err
}

// HasSameBytes reports whether the member is unchanged since its zip was opened, and has the size and the CRC of content.
func (f *Member) HasSameBytes(ctx context.Context, content Content) bool {
	if f.stored == nil {
		return false
	}
	crc := crc32.NewIEEE()
	var size safefile.Counter
	err := content(ctx, io.MultiWriter(crc, &size))
	return err == nil && int64(size) == f.Size && crc.Sum32() == f.stored.CRC32
}
