package cooked

import (
	"bufio"
	"context"
	"io"
	"io/fs"
	"os"
	"path"
	"path/filepath"
	"slices"
	"strings"

	"github.com/lifeplay-revival/reprise/internal/pack"
	"github.com/lifeplay-revival/reprise/internal/pack/mount"
	"github.com/lifeplay-revival/reprise/internal/safefile"
)

// A File is a cooked file, in a zip or on disk.
type File struct {
	Name    string // with forward slashes
	Content mount.Content
}

func isCooked(name string) bool {
	return slices.Contains([]string{".utoc", ".ucas", ".pak"}, strings.ToLower(path.Ext(name)))
}

// InMount returns the cooked files of an opened pack, as its steps have left them.
func InMount(m *mount.Mount) []File {
	var files []File
	for _, member := range m.Members {
		if isCooked(member.Name) && strings.HasPrefix(member.Name, m.Plugin("")) {
			files = append(files, File{member.Name, member.Content})
		}
	}
	return files
}

// InArchive returns the cooked files of a pack's zip.
func InArchive(p *pack.Archive) []File {
	var files []File
	for _, f := range p.Files {
		if isCooked(f.Path) && strings.HasPrefix(f.Path, pack.ModsDir(p.ID)+"/") {
			files = append(files, File{f.Path, mount.FromReader(f.Open)})
		}
	}
	return files
}

// InFolder returns the cooked files at any depth below dir.
func InFolder(dir string) ([]File, error) {
	var files []File
	err := fs.WalkDir(os.DirFS(dir), ".", func(name string, entry fs.DirEntry, err error) error {
		if err == nil && !entry.IsDir() && isCooked(name) {
			files = append(files, onDisk(dir, name))
		}
		return err
	})
	return files, err
}

// Beside returns the .utoc at tocPath, with its own .ucas parts and .pak.
func Beside(tocPath string) ([]File, error) {
	dir, toc := filepath.Dir(tocPath), filepath.Base(tocPath)
	entries, err := os.ReadDir(dir)
	files := []File{onDisk(dir, toc)}
	for _, entry := range entries {
		name := strings.ToLower(entry.Name())
		rest, ok := strings.CutPrefix(name, strings.ToLower(stem(toc)))
		if ok && (rest == ".pak" || path.Ext(rest) == ".ucas") {
			files = append(files, onDisk(dir, entry.Name()))
		}
	}
	return files, err
}

func onDisk(dir, name string) File {
	return File{name, func(ctx context.Context, w io.Writer) error {
		return safefile.CopyFile(ctx, w, filepath.Join(dir, name))
	}}
}

func stem(name string) string { return strings.TrimSuffix(name, path.Ext(name)) }

// pipeBytes is large enough that the two sides of a stream seldom wait for each other.
const pipeBytes = 512 << 10

// stream gives the file to read, which may stop early, and returns its size. The file is
// always read to its end, where a zip checks its CRC, and that error comes before read's own.
func (f File) stream(ctx context.Context, read func(io.Reader) error) (int64, error) {
	r, w := io.Pipe()
	var size safefile.Counter
	done := make(chan error)
	go func() {
		buffered := bufio.NewWriterSize(w, pipeBytes)
		err := f.Content(ctx, io.MultiWriter(&size, buffered))
		if err == nil {
			err = buffered.Flush()
		}
		_ = w.CloseWithError(err)
		done <- err
	}()
	readErr := read(r)
	_, _ = io.Copy(io.Discard, r) // its error is the one that done carries
	if err := <-done; err != nil {
		return 0, err
	}
	return int64(size), readErr
}
