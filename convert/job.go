package convert

import (
	"context"
	"crypto/sha256"
	"encoding/hex"
	"errors"
	"fmt"
	"io"
	"os"
	"path/filepath"
	"time"

	"github.com/lifeplay-revival/reprise/convert/internal/source"
	"github.com/lifeplay-revival/reprise/internal/jsonfile"
	"github.com/lifeplay-revival/reprise/internal/safefile"
	"github.com/lifeplay-revival/reprise/odbl"
)

// A job converts one city.
type job struct {
	*batch
	place   int
	source  *source.Map
	shaping shaping
	city    City

	mapRead, reported int64
}

func (j *job) run(ctx context.Context) City {
	start := time.Now()
	var err error
	switch data := filepath.Join(j.city.Dir, dataFolder); {
	case safefile.Exists(data) && j.Resume:
		err = j.resume(ctx)
	case safefile.Exists(data):
		err = fmt.Errorf("%s exists, and is left as it is; pass --resume to skip the cities that are done, or move it away", data)
	case j.DryRun:
		err = j.rehearse(ctx)
	default:
		err = j.convert(ctx)
	}
	j.advance(1, j.source.Bytes-j.reported)
	if err != nil {
		return City{Name: j.city.Name, Input: j.city.Input, Err: err}
	}
	j.city.Elapsed = time.Since(start)
	return j.city
}

// progress reports the share of the input that the map's bytes so far stand for.
func (j *job) progress(mapBytes int) {
	j.mapRead += int64(mapBytes)
	share := int64(float64(j.source.Bytes) * float64(j.mapRead) / float64(j.source.MapBytes))
	j.advance(0, share-j.reported)
	j.reported = share
}

// render writes the GeoJSON to w, fills in the city, and returns its ODbL.txt.
func (j *job) render(ctx context.Context, w io.Writer) ([]byte, error) {
	open, err := j.source.Open()
	if err != nil {
		return nil, err
	}
	defer open.Close()
	c := &j.city
	t := &transcoder{open: open, progress: j.progress, lose: j.lose}
	t.source = func(ctx context.Context) (odbl.Source, error) {
		sum, err := open.Hash(ctx)
		c.Source = j.shaping.source(filepath.Base(open.Path), sum)
		return c.Source, err
	}
	hash := sha256.New()
	var size safefile.Counter
	if err := t.run(ctx, io.MultiWriter(hash, &size, w)); err != nil {
		return nil, err
	}
	c.Facts, c.Written = t.facts, t.written
	c.GeoJSON.Bytes, c.GeoJSON.SHA256 = int64(size), hex.EncodeToString(hash.Sum(nil))
	notice, err := j.template.Render(odbl.Notice{City: c.Name, Source: c.Source, Totals: c.Totals, Placeholder: c.Placeholder != ""})
	c.Notice.Bytes, c.Notice.SHA256 = int64(len(notice)), safefile.HashBytes(notice)
	return notice, err
}

func (j *job) rehearse(ctx context.Context) error {
	notice, err := j.render(ctx, io.Discard)
	j.city.GeoJSON.replay = func(ctx context.Context, w io.Writer) error {
		_, err := replay(ctx, j.source, j.city.Source, w)
		return err
	}
	j.city.Notice.replay = func(_ context.Context, w io.Writer) error {
		_, err := w.Write(notice)
		return err
	}
	return err
}

// convert fills a draft folder, syncs the record, and only then names the draft ODbL:
// whenever the run dies, an ODbL folder is whole and has its record.
func (j *job) convert(ctx context.Context) error {
	draft := safefile.DraftName(j.Dir)
	if err := os.Mkdir(draft, 0o777); err != nil {
		return safefile.Explain(err)
	}
	defer os.RemoveAll(draft)
	if err := j.writeData(ctx, draft); err != nil {
		return safefile.Explain(err)
	}
	return safefile.Explain(j.commit(draft))
}

func (j *job) writeData(ctx context.Context, draft string) error {
	f, err := os.Create(filepath.Join(draft, filepath.Base(j.city.GeoJSON.Path)))
	if err != nil {
		return err
	}
	w := safefile.NewEagerWriter(f)
	notice, err := j.render(ctx, w)
	if closeErr := errors.Join(w.Sync(), f.Close()); err == nil {
		err = closeErr
	}
	if err != nil {
		return err
	}
	return safefile.WriteNew(filepath.Join(draft, noticeName), notice)
}

func (j *job) commit(draft string) error {
	dir := j.city.Dir
	if err := os.MkdirAll(dir, 0o777); err != nil {
		return err
	}
	safefile.Sweep(dir)
	if err := jsonfile.Write(filepath.Join(dir, recordName), j.record()); err != nil {
		return err
	}
	if err := safefile.Place(draft, filepath.Join(dir, dataFolder)); err != nil {
		return err
	}
	return safefile.SyncDir(j.Dir)
}
