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
	"github.com/lifeplay-revival/reprise/internal/parallel"
)

// An inputFile is one file of the inputs, and what was found in it.
type inputFile struct {
	path     string // the file to examine; empty if its name was enough
	inFolder bool   // it was met in a folder, and not given as an input
	findings []finding
	notes    []Note
}

// search lists the files of the inputs, and then examines several at a time.
func search(ctx context.Context, inputs, skip []string) ([]*inputFile, error) {
	w := walker{listed: map[string]bool{}}
	for _, dir := range skip {
		if info, err := os.Stat(dir); err == nil {
			w.folders = append(w.folders, info)
		}
	}
	for _, input := range inputs {
		w.input(ctx, input)
	}
	return parallel.Map(ctx, w.files, parallel.Options[*inputFile, *inputFile]{}, func(ctx context.Context, in *inputFile) (*inputFile, error) {
		in.run(ctx)
		return in, nil
	})
}

func (in *inputFile) run(ctx context.Context) {
	if in.path == "" {
		return
	}
	// A folder of assets holds many that aren't maps, and those are no failure.
	optional := in.inFolder && hasExt(in.path, ".uasset")
	for _, found := range in.examine(ctx, in.path) {
		switch {
		case optional && found.unknownFormat:
			in.skip(found.err)
		case optional && errors.As(found.err, new(notMap)):
		default:
			in.findings = append(in.findings, found)
		}
	}
}

func (in *inputFile) skip(reason error) { in.notes = append(in.notes, skipNote(reason)) }

func skipNote(reason error) Note { return Note{Text: "passed over " + reason.Error()} }

// A walker lists the files of the inputs, each only once.
type walker struct {
	files   []*inputFile
	listed  map[string]bool // by absolute path
	folders []fs.FileInfo   // already listed, or to be skipped
}

func (w *walker) input(ctx context.Context, path string) {
	if info, err := os.Stat(path); err == nil && info.IsDir() {
		w.folder(ctx, path, info)
		return
	}
	if _, err := loosePart(path); err == nil && hasExt(path, ".uexp") {
		header := looseSibling(path, ".uasset")
		if header == nil {
			missing := fmt.Errorf("its other half, %s.uasset, is missing", stem(filepath.Base(path)))
			w.fail(path, hint.Wrap(missing, "put the two files side by side"))
			return
		}
		path = header.name
	}
	w.file(path, false)
}

func (w *walker) folder(ctx context.Context, dir string, info fs.FileInfo) {
	if ctx.Err() != nil {
		return
	}
	w.folders = append(w.folders, info)
	entries, err := os.ReadDir(dir)
	if err != nil {
		w.fail(dir, err)
	}
	for _, entry := range entries {
		path := filepath.Join(dir, entry.Name())
		if entry.Type().IsRegular() {
			w.fileInFolder(path)
			continue
		}
		// Stat follows links and junctions. The list of folders keeps that from looping.
		if info, err := os.Stat(path); err != nil || !info.IsDir() {
			w.fileInFolder(path)
		} else if !slices.ContainsFunc(w.folders, func(seen fs.FileInfo) bool { return os.SameFile(seen, info) }) {
			w.folder(ctx, path, info)
		}
	}
}

func (w *walker) fileInFolder(path string) {
	switch {
	case isAppleSidecar(filepath.Base(path)):
	case hasExt(path, ".zip"), hasExt(path, ".uasset"):
		w.file(path, true)
	case hasExt(path, ".uexp") && looseSibling(path, ".uasset") == nil:
		w.skip(fmt.Errorf("%s: its .uasset is missing", path))
	case hasExt(stem(path), ".zip") && (hasExt(path, ".part") || hasExt(path, ".crdownload")):
		w.skip(fmt.Errorf("%s: it is an unfinished download", path))
	case isOtherArchive(path):
		w.skip(explain(path, errOtherArchive))
	}
}

func (w *walker) file(path string, inFolder bool) {
	key, err := filepath.Abs(path)
	if err != nil {
		key = path
	}
	if !w.listed[key] {
		w.listed[key] = true
		w.files = append(w.files, &inputFile{path: path, inFolder: inFolder})
	}
}

func (w *walker) fail(path string, err error) {
	w.files = append(w.files, &inputFile{findings: failed(path, explain(path, err))})
}

func (w *walker) skip(reason error) {
	w.files = append(w.files, &inputFile{notes: []Note{skipNote(reason)}})
}
