// Package bundle writes the zip that players unzip: citymaps.exe, with the index and all that it names.
package bundle

import (
	"archive/zip"
	"context"
	"fmt"
	"io"
	"maps"
	"os"
	"path/filepath"
	"slices"
	"time"

	installer "github.com/lifeplay-revival/reprise/cmd/reprise/internal/oldindex"
	"github.com/lifeplay-revival/reprise/internal/cli/hint"
	"github.com/lifeplay-revival/reprise/internal/safefile"
)

// ProgramName is the name of the players' installer, in the bundle and beside reprise.
const ProgramName = "citymaps.exe"

// Options configure Write.
type Options struct {
	Dir     string // holds the index
	Output  string
	Program string // by default ProgramName, beside the running program
	DryRun  bool
}

// A Result describes a bundle.
type Result struct {
	Cities, Files int
	Size          int64
	SHA256        string
	Notes         []string
}

// Write writes the bundle, in place of an earlier one. The same files give the same bytes.
func Write(ctx context.Context, opts Options) (Result, error) {
	if err := checkOutput(opts.Output); err != nil {
		return Result{}, err
	}
	b, err := gather(opts)
	if err != nil {
		return Result{}, err
	}
	digest := safefile.NewDigest()
	if opts.DryRun {
		err = b.zip(ctx, digest)
	} else {
		err = safefile.Explain(b.save(ctx, opts.Output, digest))
	}
	return Result{b.cities, len(b.files), digest.Size, digest.Sum(), b.notes}, err
}

// checkOutput refuses to replace anything but a bundle.
func checkOutput(path string) error {
	if !safefile.Exists(path) {
		return nil
	}
	if z, err := zip.OpenReader(path); err == nil {
		defer z.Close()
		has := func(name string) bool {
			return slices.ContainsFunc(z.File, func(f *zip.File) bool { return f.Name == name })
		}
		if has(installer.IndexName) && has(ProgramName) {
			return nil
		}
	}
	return hint.Wrap(fmt.Errorf("%s exists and is no bundle, so it is left as it is", path), "give -o another name, such as CityMaps.zip")
}

func (b *bundle) save(ctx context.Context, path string, digest io.Writer) error {
	if err := os.MkdirAll(filepath.Dir(path), 0o777); err != nil {
		return err
	}
	draft, err := safefile.NewDraft(path)
	if err != nil {
		return err
	}
	defer draft.Discard()
	if err := b.zip(ctx, io.MultiWriter(draft, digest)); err != nil {
		return err
	}
	return draft.Replace()
}

// zip puts the files at the root, since Explorer makes a folder of a zip's name itself.
func (b *bundle) zip(ctx context.Context, out io.Writer) error {
	z := zip.NewWriter(out)
	for _, key := range slices.Sorted(maps.Keys(b.files)) {
		f := b.files[key]
		header := &zip.FileHeader{Name: f.name, Method: zip.Deflate, Modified: time.Date(1980, time.February, 1, 0, 0, 0, 0, time.UTC)}
		header.SetMode(0o644)
		if f.name == ProgramName {
			header.SetMode(0o755)
		}
		w, err := z.CreateHeader(header)
		switch {
		case err != nil:
		case f.path != "":
			err = safefile.CopyFile(ctx, w, f.path)
		default:
			_, err = w.Write(f.data)
		}
		if err != nil {
			return err
		}
	}
	return z.Close()
}
