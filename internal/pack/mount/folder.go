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
	"slices"

	"github.com/lifeplay-revival/reprise/internal/safefile"
)

// Unpack writes the pack as the folder ${Monte}.
func (m *Mount) Unpack(ctx context.Context, dir string) error {
	for _, member := range m.Members {
		inside, ok := m.inFolder(member.Name)
		if !ok {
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
		if err := errors.Join(member.Content(ctx, f), f.Close()); err != nil {
			return err
		}
	}
	return nil
}

// Reload takes in what a program changed, added or removed in the folder that Unpack wrote.
func (m *Mount) Reload(ctx context.Context, dir string) error {
	present := map[*Member]bool{}
	err := fs.WalkDir(os.DirFS(dir), ".", func(inside string, entry fs.DirEntry, err error) error {
		if err != nil || entry.IsDir() {
			return err
		}
		name, err := m.zipName(inside)
		if err == nil && !entry.Type().IsRegular() {
			err = errors.New("is a link, or no ordinary file")
		}
		if err != nil {
			return fmt.Errorf("%s in %s %w", inside, root, err)
		}
		content := func(ctx context.Context, w io.Writer) error {
			return safefile.CopyFile(ctx, w, filepath.Join(dir, inside))
		}
		if member := m.Find(name); member == nil || !member.holds(ctx, content) {
			m.Put(name, content)
		}
		present[m.Find(name)] = true
		return nil
	})
	m.Members = slices.DeleteFunc(m.Members, func(member *Member) bool {
		_, wasUnpacked := m.inFolder(member.Name)
		return wasUnpacked && !present[member]
	})
	return err
}

// holds reports whether the member's compressed bytes can stand for content.
func (f *Member) holds(ctx context.Context, content Content) bool {
	crc := crc32.NewIEEE()
	var size safefile.Counter
	return f.stored != nil && content(ctx, io.MultiWriter(crc, &size)) == nil && int64(size) == f.Size && crc.Sum32() == f.stored.CRC32
}
