package convert

import (
	"cmp"
	"context"
	"crypto/sha256"
	"encoding/hex"
	"errors"
	"fmt"
	"io"
	"os"
	"path/filepath"
	"strings"
	"time"

	"golang.org/x/sync/errgroup"

	"github.com/lifeplay-revival/reprise/convert/internal/source"
	"github.com/lifeplay-revival/reprise/internal/cli/hint"
	"github.com/lifeplay-revival/reprise/internal/geodata"
	"github.com/lifeplay-revival/reprise/internal/jsonfile"
	"github.com/lifeplay-revival/reprise/internal/safefile"
	"github.com/lifeplay-revival/reprise/odbl"
)

// A job converts one city.
type job struct {
	*batch
	place         int
	source        *source.Map
	outputOptions outputOptions
	city          City
	replaces      []string // the earlier conversion, to be set aside

	mapRead, reported int64
}

func (j *job) run(ctx context.Context) City {
	start := time.Now()
	err := j.convertUnlessDone(ctx)
	j.advance(1, j.source.Bytes-j.reported)
	if err != nil {
		return City{Name: j.city.Name, Input: j.city.Input, Err: err}
	}
	j.city.Elapsed = time.Since(start)
	return j.city
}

func (j *job) convertUnlessDone(ctx context.Context) error {
	data := filepath.Join(j.city.Dir, dataFolder)
	if !safefile.Exists(data) {
		return j.convert(ctx)
	}
	if !j.Resume {
		return hint.Wrap(fmt.Errorf("%s %w", data, ErrExists), "pass --resume to skip the cities that are done")
	}
	earlier := j.compare(ctx)
	if j.SetAside == nil || !errors.As(earlier.Err, new(*OutOfDateError)) {
		j.city = earlier
		return earlier.Err
	}
	j.replaces = []string{filepath.Join(j.city.Dir, recordName), data}
	return j.convert(ctx)
}

// progress reports the share of the input that the map's bytes so far stand for.
func (j *job) progress(mapBytes int) {
	j.mapRead += int64(mapBytes)
	share := int64(float64(j.source.Bytes) * float64(j.mapRead) / float64(j.source.MapBytes))
	j.advance(0, share-j.reported)
	j.reported = share
}

// transcode writes the GeoJSON to w, citing from, and fills in the city's counts.
func (j *job) transcode(ctx context.Context, open *source.Open, from odbl.Source, w io.Writer) error {
	t := &transcoder{open: open, source: from, progress: j.progress, lose: j.lose}
	err := t.run(ctx, w)
	j.city.Facts, j.city.Written = t.facts, t.written
	return err
}

func (j *job) hashSource(ctx context.Context, open *source.Open) error {
	sum, err := open.Hash(ctx)
	j.city.Source = j.outputOptions.source(open.Name(), sum)
	return err
}

func (j *job) notice() ([]byte, error) {
	c := &j.city
	notice, err := j.template.Render(odbl.Notice{City: c.Name, Source: c.Source, Totals: c.Totals, Placeholder: c.Placeholder != ""})
	c.Notice.Bytes, c.Notice.SHA256 = int64(len(notice)), safefile.HashBytes(notice)
	return notice, err
}

func (j *job) dryRun(ctx context.Context, open *source.Open) error {
	c := &j.city
	if err := j.hashSource(ctx, open); err != nil {
		return err
	}
	digest := safefile.NewDigest()
	if err := j.transcode(ctx, open, c.Source, digest); err != nil {
		return err
	}
	c.GeoJSON.Bytes, c.GeoJSON.SHA256 = digest.Size, digest.Sum()
	c.GeoJSON.replay = func(ctx context.Context, w io.Writer) error {
		_, err := replay(ctx, j.source, c.Source, w)
		return err
	}
	notice, err := j.notice()
	c.Notice.replay = func(_ context.Context, w io.Writer) error {
		_, err := w.Write(notice)
		return err
	}
	return err
}

// convert fills a draft folder, syncs the record, and only then names the draft ODbL:
// whenever the run dies, an ODbL folder is whole and has its record.
func (j *job) convert(ctx context.Context) error {
	before := j.sourceStamp()
	open, err := j.source.Open()
	if err != nil {
		return err
	}
	defer open.Close()
	if j.DryRun {
		if err := j.dryRun(ctx, open); err != nil {
			return err
		}
		return j.setAside()
	}
	draft := safefile.DraftName(j.Dir)
	if err := os.Mkdir(draft, 0o777); err != nil {
		return safefile.Explain(err)
	}
	defer func() { _ = safefile.RemoveAll(draft) }()
	if err := j.writeData(ctx, open, draft); err != nil {
		return safefile.Explain(err)
	}
	if j.sourceStamp() != before {
		return hint.Wrap(fmt.Errorf("%s: it changed during the run", j.source.Path), "run again")
	}
	return safefile.Explain(j.commit(draft))
}

// sourceStamp returns the sizes and times of the source's files.
func (j *job) sourceStamp() (stamp string) {
	for _, path := range append(j.source.Files(), j.source.Path) {
		if info, err := os.Stat(path); err == nil {
			stamp += fmt.Sprintln(info.Size(), info.ModTime().UnixNano())
		}
	}
	return stamp
}

// setAside takes the record first: data without its record is out of date, and is never taken for done.
func (j *job) setAside() error {
	for _, path := range j.replaces {
		if safefile.Exists(path) {
			if err := j.SetAside(path); err != nil {
				return err
			}
		}
	}
	return nil
}

func (j *job) writeData(ctx context.Context, open *source.Open, draft string) error {
	f, err := os.Create(filepath.Join(draft, filepath.Base(j.city.GeoJSON.Path)))
	if err != nil {
		return err
	}
	if err := cmp.Or(j.writeGeoJSON(ctx, open, f), f.Close()); err != nil {
		return err
	}
	notice, err := j.notice()
	if err != nil {
		return err
	}
	return safefile.WriteNew(filepath.Join(draft, noticeName), notice)
}

// writeGeoJSON hashes the source while it converts it, since either can take the longer.
func (j *job) writeGeoJSON(ctx context.Context, open *source.Open, f *os.File) error {
	c, w := &j.city, newGeoJSONFile(ctx, f)
	blank := j.outputOptions.source(open.Name(), strings.Repeat("0", hex.EncodedLen(sha256.Size)))
	both, bothCtx := errgroup.WithContext(ctx)
	both.Go(func() error {
		err := j.hashSource(bothCtx, open)
		if err == nil {
			w.firstLine <- geodata.Start(open.City, c.Source)
		}
		return err
	})
	both.Go(func() error { return j.transcode(bothCtx, open, blank, w) })
	if err := both.Wait(); err != nil {
		return err
	}
	digest, err := w.finish()
	if err == nil {
		c.GeoJSON.Bytes, c.GeoJSON.SHA256 = digest.Size, digest.Sum()
	}
	return err
}

func (j *job) commit(draft string) error {
	dir := j.city.Dir
	if err := os.MkdirAll(dir, 0o777); err != nil {
		return err
	}
	safefile.Sweep(dir)
	if err := j.setAside(); err != nil {
		return err
	}
	if err := jsonfile.Write(filepath.Join(dir, recordName), j.record()); err != nil {
		return err
	}
	if err := safefile.Place(draft, filepath.Join(dir, dataFolder)); err != nil {
		return err
	}
	return safefile.SyncDir(j.Dir)
}

// replay streams a map's GeoJSON to w, for a source that is known already.
func replay(ctx context.Context, m *source.Map, from odbl.Source, w io.Writer) (*transcoder, error) {
	open, err := m.Open()
	if err != nil {
		return nil, err
	}
	defer open.Close()
	t := &transcoder{open: open, source: from}
	return t, t.run(ctx, w)
}
