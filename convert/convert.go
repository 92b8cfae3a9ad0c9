package convert

import (
	"cmp"
	"context"
	"crypto/sha256"
	"encoding/hex"
	"fmt"
	"io"
	"io/fs"
	"os"
	"path/filepath"
	"strings"

	"golang.org/x/sync/errgroup"

	"github.com/lifeplay-revival/reprise/convert/internal/source"
	"github.com/lifeplay-revival/reprise/internal/geodata"
	"github.com/lifeplay-revival/reprise/internal/safefile"
	"github.com/lifeplay-revival/reprise/odbl"
)

// ConvertOptions configure Convert.
type ConvertOptions struct { //nolint:revive // It is named after its method, like FindOptions and ReadOptions.
	// Dir is the city's folder, which receives DataFolder. It is created if need be.
	// Nothing else may write in it during the call.
	Dir string
	// SetAside is called when the new files are ready and Dir already has a DataFolder, and must
	// move that folder away. Without SetAside, such a city fails with fs.ErrExist.
	SetAside func(dataFolder string) error
	// DryRun decodes and hashes everything, and neither reads nor writes Dir.
	DryRun bool

	Collection    string // by default "NEW Maps" for a zip, and none for loose files
	CollectionURL string
	Date          string        // the day that the source joined the collection
	Template      odbl.Template // the wording of ODbL.txt

	// Progress, if set, gets the size of each piece of the map that is read. The sizes add up to MapBytes.
	Progress func(mapBytes int)
}

// Cite returns the source as Convert would state it with these options, given its hash.
func (f Found) Cite(sha256 string, opts ConvertOptions) odbl.Source {
	cited := odbl.Source{File: f.File, SHA256: sha256, Collection: opts.Collection, CollectionURL: opts.CollectionURL, Date: opts.Date}
	if isZip := f.CRCs != nil; isZip && cited.Collection == "" {
		cited.Collection = odbl.InheritedCollection
	}
	return cited
}

// Convert writes the city's GeoJSON and ODbL.txt. They are written in a draft folder, which is
// then renamed, so a DataFolder is always complete, even after a crash.
func (f Found) Convert(ctx context.Context, opts ConvertOptions) (Conversion, error) {
	open, err := f.open()
	if err != nil {
		return Conversion{}, err
	}
	defer open.Close()
	c := &converter{city: f, open: open, opts: opts}
	c.result = Conversion{City: f.Name, GeoJSON: Output{Name: f.Name + ".geojson"}}
	if opts.DryRun {
		err = c.dryRun(ctx)
	} else {
		err = safefile.Explain(c.write(ctx))
	}
	if err != nil {
		return Conversion{}, err
	}
	return c.result, nil
}

// WriteGeoJSON writes to w the GeoJSON that Convert makes when it states that source.
// It gives the content after a dry run, when there is no file to read.
func (f Found) WriteGeoJSON(ctx context.Context, w io.Writer, cited odbl.Source) error {
	open, err := f.open()
	if err != nil {
		return err
	}
	defer open.Close()
	return (&transcoder{open: open, source: cited}).run(ctx, w)
}

// A converter is one call of Convert.
type converter struct {
	city   Found
	open   *source.Open
	opts   ConvertOptions
	result Conversion
}

func (c *converter) dryRun(ctx context.Context) error {
	if err := c.hashSource(ctx); err != nil {
		return err
	}
	digest := safefile.NewDigest()
	if err := c.transcode(ctx, c.result.Source, digest); err != nil {
		return err
	}
	c.result.GeoJSON.Bytes, c.result.GeoJSON.SHA256 = digest.Size, digest.Sum()
	notice, err := c.result.RenderNotice(c.opts.Template)
	c.result.Notice = noticeOutput(notice)
	return err
}

func (c *converter) write(ctx context.Context) error {
	dir := c.opts.Dir
	target := filepath.Join(dir, DataFolder)
	if c.opts.SetAside == nil && safefile.Exists(target) {
		return fmt.Errorf("%s: %w", target, fs.ErrExist)
	}
	if !safefile.Exists(dir) {
		// A city that fails leaves no empty folder. Remove doesn't touch a folder that has content.
		defer func() { _ = os.Remove(dir) }()
	}
	safefile.Sweep(dir)
	draft := safefile.DraftName(dir)
	if err := os.MkdirAll(draft, 0o777); err != nil {
		return err
	}
	defer func() { _ = safefile.RemoveAll(draft) }()

	if err := c.writeFiles(ctx, draft); err != nil {
		return err
	}
	if err := c.open.CheckUnchanged(); err != nil {
		return err
	}
	if c.opts.SetAside != nil && safefile.Exists(target) {
		if err := c.opts.SetAside(target); err != nil {
			return err
		}
	}
	if err := safefile.Place(draft, target); err != nil {
		return err
	}
	return safefile.SyncDir(filepath.Dir(filepath.Clean(dir)))
}

func (c *converter) writeFiles(ctx context.Context, draft string) error {
	f, err := os.Create(filepath.Join(draft, c.result.GeoJSON.Name))
	if err != nil {
		return err
	}
	if err := cmp.Or(c.writeGeoJSON(ctx, f), f.Close()); err != nil {
		return err
	}
	notice, err := c.result.RenderNotice(c.opts.Template)
	if err != nil {
		return err
	}
	c.result.Notice = noticeOutput(notice)
	return safefile.WriteNew(filepath.Join(draft, noticeName), notice)
}

// writeGeoJSON hashes the source and converts it at the same time, since both are slow.
func (c *converter) writeGeoJSON(ctx context.Context, f *os.File) error {
	file := newGeoJSONFile(ctx, f)
	withBlankHash := c.city.Cite(strings.Repeat("0", hex.EncodedLen(sha256.Size)), c.opts)
	both, bothCtx := errgroup.WithContext(ctx)
	both.Go(func() error {
		err := c.hashSource(bothCtx)
		if err == nil {
			file.firstLine <- geodata.Start(c.open.City, c.result.Source)
		}
		return err
	})
	both.Go(func() error { return c.transcode(bothCtx, withBlankHash, file) })
	if err := both.Wait(); err != nil {
		return err
	}
	digest, err := file.finish()
	if err != nil {
		return err
	}
	c.result.GeoJSON.Bytes, c.result.GeoJSON.SHA256 = digest.Size, digest.Sum()
	return nil
}

func (c *converter) hashSource(ctx context.Context) error {
	sum, err := c.open.Hash(ctx)
	c.result.Source = c.city.Cite(sum, c.opts)
	return err
}

func (c *converter) transcode(ctx context.Context, cited odbl.Source, w io.Writer) error {
	t := &transcoder{open: c.open, source: cited, progress: c.opts.Progress}
	err := t.run(ctx, w)
	c.result.Facts, c.result.Written = t.facts, t.written
	return err
}
