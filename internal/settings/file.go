package settings

import (
	"bytes"
	"errors"
	"fmt"
	"io/fs"
	"maps"
	"os"
	"path/filepath"
	"slices"
	"unicode/utf8"

	"github.com/lifeplay-revival/reprise/internal/cli/hint"
	"github.com/lifeplay-revival/reprise/internal/safefile"
)

// FileName is the name under which the settings are looked for.
const FileName = "reprise.toml"

const (
	maxFileSize   = 1 << 20
	byteOrderMark = "\ufeff"
	header        = "# What reprise is to make. Paths start from this file; keep them in single quotes.\nformat = 2\n"
)

// A File is the text of a reprise.toml. Edits change it in memory and keep its comments, until Save writes it.
type File struct {
	Path string
	// Edits says what has changed since the file was read, in the order of the changes.
	Edits []Edit

	text    []byte
	saved   []byte // the text on the disk, or nil if there is no file yet
	hasBOM  bool
	lines   []line
	pending map[string][]byte // files that the keys name and that Save must write, by path
}

// Open reads the settings at path.
func Open(path string) (*File, error) {
	data, err := safefile.ReadSmall(path, maxFileSize)
	if err != nil {
		return nil, err
	}
	if !utf8.Valid(data) || bytes.IndexByte(data, 0) >= 0 {
		return nil, hint.Wrap(fmt.Errorf("%s is not UTF-8 text", path), "in Notepad, choose Save as, and UTF-8 as its encoding")
	}
	f := &File{Path: path}
	f.text, f.hasBOM = bytes.CutPrefix(data, []byte(byteOrderMark))
	f.saved = append([]byte{}, f.text...)
	f.lines, err = parse(path, f.text)
	return f, err
}

// Empty returns settings without keys, which Save would write at path.
func Empty(path string) *File {
	f := &File{Path: path}
	f.replace(0, 0, header)
	return f
}

// IsNew reports whether the file is not on the disk yet.
func (f *File) IsNew() bool { return f.saved == nil }

// Text returns the file as Save would write it.
func (f *File) Text() string { return string(f.text) }

func (f *File) dir() string { return filepath.Dir(f.Path) }

// CopyTo returns new settings at path that have the keys of f.
func (f *File) CopyTo(path string) *File {
	copied := Empty(path)
	for _, l := range f.lines {
		copied.copyLine(f, l)
	}
	copied.Edits, copied.pending = nil, f.pending
	return copied
}

// copyLine gives f a key of another file. A path is rewritten, so that it still names the same place.
func (f *File) copyLine(from *File, l line) {
	switch k := Named(l.key); {
	case l.table == buildsTable && l.key != "":
		f.write(l.table, l.key, quote(Packs.toFile(f.dir(), Packs.fromFile(from.dir(), l.value()))))
	case k != nil:
		f.Set(l.table.city, k, from.Get(l.table.city, k)...)
	}
}

// AddText has Save write a file that a key names. Until then, the settings read it from memory.
func (f *File) AddText(path string, data []byte) {
	if f.pending == nil {
		f.pending = map[string][]byte{}
	}
	f.pending[filepath.Clean(path)] = data
}

// Save writes the file if it has changed. It refuses if someone has changed the file since it was read.
func (f *File) Save() error {
	// The texts go first, so that the settings never name a file that isn't there.
	for _, path := range slices.Sorted(maps.Keys(f.pending)) {
		if err := writeFile(path, f.pending[path], safefile.Write); err != nil {
			return err
		}
	}
	f.pending = nil
	if bytes.Equal(f.text, f.saved) {
		return nil
	}
	data, write := f.text, safefile.WriteNew
	if f.hasBOM {
		data = append([]byte(byteOrderMark), data...)
	}
	if !f.IsNew() {
		write = safefile.Write
		if now, err := Open(f.Path); err != nil || !bytes.Equal(now.saved, f.saved) {
			return hint.Wrap(fmt.Errorf("%s was changed while reprise was editing it", f.Path), "run the command again")
		}
	}
	err := writeFile(f.Path, data, write)
	if errors.Is(err, fs.ErrExist) {
		return hint.Wrap(fmt.Errorf("%s exists, and is left as it is", f.Path), "edit it, or name another file with --config")
	} else if err != nil {
		return err
	}
	f.saved = slices.Clone(f.text)
	return nil
}

func writeFile(path string, data []byte, write func(string, []byte) error) error {
	if err := os.MkdirAll(filepath.Dir(path), 0o777); err != nil {
		return safefile.Explain(err)
	}
	return safefile.Explain(write(path, data))
}
