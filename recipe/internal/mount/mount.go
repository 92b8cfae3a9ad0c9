// Package mount holds an opened pack, ${Monte}: a list of members that steps read and
// replace. Nothing is unpacked unless an engine needs a real folder.
package mount

import (
	"archive/zip"
	"bytes"
	"context"
	"fmt"
	"io"
	"path"
	"slices"
	"strings"

	"github.com/lifeplay-revival/reprise/internal/names"
	"github.com/lifeplay-revival/reprise/internal/pack"
	"github.com/lifeplay-revival/reprise/internal/safefile"
)

// Content writes a member's bytes, the same at each call.
type Content func(context.Context, io.Writer) error

// Bytes returns the Content of data.
func Bytes(data []byte) Content {
	return func(_ context.Context, w io.Writer) error {
		_, err := w.Write(data)
		return err
	}
}

// A Member is a file of a pack.
type Member struct {
	Name    string // as the zip spells it
	Content Content
	// Size and Packed are its plain and compressed sizes. A new member has them once it has been written.
	Size, Packed int64
	Cache        *Cache // of Content, or nil

	stored *zip.File // nil once the member is new or changed
}

// A Mount is an opened pack.
type Mount struct {
	ID      string
	Members []*Member
	// Manifest and ZipBytes describe the pack as it was opened. Edits don't change them.
	pack.Manifest
	ZipBytes int64
	Path     string // of its zip

	archive *pack.Archive
	byName  map[string]*Member // by folded name
	folders map[string]*Member // for each folder's folded name, one member below it
}

// New returns a pack without members.
func New(id string) *Mount {
	return &Mount{ID: id, byName: map[string]*Member{}, folders: map[string]*Member{}}
}

// Open opens a zip as the pack id, or as any pack if id is empty. Only pack.Check tells whether it is sound.
func Open(zipPath, id string) (*Mount, error) {
	archive, err := pack.Open(zipPath, id)
	if err != nil {
		return nil, err
	}
	m := New(archive.ID)
	m.Manifest, m.ZipBytes, m.Path, m.archive = archive.Manifest, archive.ZipBytes, zipPath, archive
	for _, member := range archive.Members {
		f := member.Zip
		m.add(&Member{Name: member.Name, Content: fromReader(f.Open), Size: int64(f.UncompressedSize64), Packed: int64(f.CompressedSize64), stored: f})
	}
	return m, nil
}

func (m *Mount) add(f *Member) {
	m.Members = append(m.Members, f)
	key := names.Fold(f.Name)
	m.byName[key] = f
	for dir := path.Dir(key); dir != "." && m.folders[dir] == nil; dir = path.Dir(dir) {
		m.folders[dir] = f
	}
}

// Remove takes out the members for which unwanted is true.
func (m *Mount) Remove(unwanted func(*Member) bool) {
	kept := slices.DeleteFunc(m.Members, unwanted)
	m.Members = nil
	clear(m.byName)
	clear(m.folders)
	for _, f := range kept {
		m.add(f)
	}
}

// fromReader returns the Content of what open gives.
func fromReader(open func() (io.ReadCloser, error)) Content {
	return func(ctx context.Context, w io.Writer) error {
		r, err := open()
		if err != nil {
			return err
		}
		defer r.Close()
		_, err = safefile.Copy(ctx, w, r)
		return err
	}
}

// Close releases the pack's zip.
func (m *Mount) Close() {
	if m.archive != nil {
		_ = m.archive.Close()
	}
}

// Verify inflates the unchanged members, and names the first that is damaged.
func (m *Mount) Verify(ctx context.Context) error {
	for _, f := range m.Members {
		if f.stored == nil {
			continue
		}
		if err := f.Content(ctx, io.Discard); err != nil {
			return fmt.Errorf("%s is damaged (%w)", path.Base(f.Name), err)
		}
	}
	return nil
}

// Find returns the member of that name, case ignored, or nil.
func (m *Mount) Find(name string) *Member { return m.byName[names.Fold(name)] }

// FindPart returns the members that are a given part of the pack.
func (m *Mount) FindPart(part pack.Part) []*Member {
	var found []*Member
	for _, f := range m.Members {
		if part.Matches(m.ID, strings.TrimPrefix(f.Name, pack.GameFolder)) {
			found = append(found, f)
		}
	}
	return found
}

// Put gives the member of that name new content, and adds it if need be.
func (m *Mount) Put(name string, content Content) {
	if f := m.Find(name); f != nil {
		*f = Member{Name: f.Name, Content: content}
	} else {
		m.add(&Member{Name: name, Content: content})
	}
}

// Installed counts the files that reach the game: all but README.txt.
func (m *Mount) Installed() int {
	if m.Find(pack.Readme) != nil {
		return len(m.Members) - 1
	}
	return len(m.Members)
}

const maxTextBytes = 4 << 20

// Text returns the bytes of a member that is a text file.
func (m *Mount) Text(ctx context.Context, name string) ([]byte, error) {
	f := m.Find(name)
	if f == nil {
		return nil, fmt.Errorf("the pack has no %s", name)
	}
	var text textBuffer
	if err := f.Content(ctx, &text); err != nil {
		return nil, fmt.Errorf("%s: %w", path.Base(name), err)
	}
	return text.data.Bytes(), nil
}

type textBuffer struct{ data bytes.Buffer }

func (b *textBuffer) Write(p []byte) (int, error) {
	if b.data.Len()+len(p) > maxTextBytes {
		return 0, fmt.Errorf("it is over the limit of %d MiB for a text", maxTextBytes>>20)
	}
	return b.data.Write(p)
}
