package source

import (
	"context"
	"errors"
	"fmt"
	"io/fs"
	"os"
	"path/filepath"
	"slices"

	"github.com/lifeplay-revival/reprise/internal/cli/hint"
)

// A finder gathers the findings of files and folders, each only once.
type finder struct {
	findings []finding
	notes    []Note
	files    map[string]bool
	folders  []fs.FileInfo // seen, or to be left alone
}

func (f *finder) input(ctx context.Context, path string) {
	if info, err := os.Stat(path); err == nil && info.IsDir() {
		f.folder(ctx, path, info)
		return
	}
	if _, err := loosePart(path); err == nil && hasExt(path, ".uexp") {
		header := looseSibling(path, ".uasset")
		if header == nil {
			missing := fmt.Errorf("its other half, %s.uasset, is missing", stem(filepath.Base(path)))
			f.findings = append(f.findings, failed(path, named(path, hint.Wrap(missing, "put the two files side by side")))...)
			return
		}
		path = header.name
	}
	f.findings = append(f.findings, f.file(ctx, path)...)
}

func (f *finder) file(ctx context.Context, path string) []finding {
	key, err := filepath.Abs(path)
	if err != nil {
		key = path
	}
	if f.files[key] || ctx.Err() != nil {
		return nil
	}
	f.files[key] = true
	return f.examine(ctx, path)
}

func (f *finder) folder(ctx context.Context, dir string, info fs.FileInfo) {
	f.folders = append(f.folders, info)
	entries, err := os.ReadDir(dir)
	if err != nil {
		f.findings = append(f.findings, failed(dir, named(dir, err))...)
	}
	for _, e := range entries {
		path := filepath.Join(dir, e.Name())
		// Stat follows links and junctions; the list of folders keeps that from looping.
		if info, err := os.Stat(path); err != nil || !info.IsDir() {
			f.fileInFolder(ctx, path)
		} else if !slices.ContainsFunc(f.folders, func(seen fs.FileInfo) bool { return os.SameFile(seen, info) }) {
			f.folder(ctx, path, info)
		}
	}
}

func (f *finder) fileInFolder(ctx context.Context, path string) {
	switch {
	case isAppleSidecar(filepath.Base(path)):
	case hasExt(path, ".zip"):
		f.findings = append(f.findings, f.file(ctx, path)...)
	case hasExt(path, ".uasset"):
		for _, found := range f.file(ctx, path) {
			if found.foreign {
				f.passOver(found.err)
			} else if !errors.As(found.err, new(notMap)) {
				f.findings = append(f.findings, found)
			}
		}
	case hasExt(path, ".uexp") && looseSibling(path, ".uasset") == nil:
		f.notes = append(f.notes, Note{Text: "passed over " + path + ": its .uasset is missing"})
	case hasExt(stem(path), ".zip") && (hasExt(path, ".part") || hasExt(path, ".crdownload")):
		f.notes = append(f.notes, Note{Text: "passed over " + path + ": it is an unfinished download"})
	default:
		f.noteOtherArchive(path)
	}
}

func (f *finder) noteOtherArchive(path string) {
	if isOtherArchive(path) {
		f.passOver(named(path, errOtherArchive))
	}
}

func (f *finder) passOver(reason error) {
	f.notes = append(f.notes, Note{Text: "passed over " + reason.Error()})
}
