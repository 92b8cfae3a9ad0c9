package convert

import (
	"context"
	"errors"
	"fmt"
	"io"
	"path/filepath"
	"time"

	"github.com/lifeplay-revival/reprise/convert/internal/source"
	"github.com/lifeplay-revival/reprise/uasset"
)

// Found is a city of the inputs. Its source is its zip, or its loose .uasset and .uexp.
type Found struct {
	Name string
	// Err says why the city is unusable. Only Name, Input, File and Source are then set.
	Err error

	Input    string // the file on disk: the zip, the zip around it, or the .uasset
	InnerZip string // the name of the city's zip if it is inside Input, as in Mega's download of a folder
	File     string // the source's file name, which the outputs cite and the list of dates gives
	Source   string // the source as a message names it: Input, followed by the inner zip if there is one

	Bytes    int64     // the size of the source
	Modified time.Time // the time of Input, or of its .uexp if that is later
	CRCs     []uint32  // the checksums of the map's files in the zip; nil for loose files
	MapBytes int64     // the size of the map, inflated

	source *source.Map
}

func newFound(entry source.Entry) Found {
	m := entry.Map
	if m == nil {
		return Found{Name: entry.City, Err: entry.Err, Input: entry.Path, File: filepath.Base(entry.Path), Source: entry.Path}
	}
	city := Found{
		Name: entry.City, Input: m.Path, File: m.Name(), Source: m.Where(),
		Bytes: m.Bytes, Modified: m.Modified, CRCs: m.CRCs, MapBytes: m.MapBytes, source: m,
	}
	if m.Nested() {
		city.InnerZip = m.Name()
	}
	return city
}

// Stamp returns a text that changes when the source's size, time or checksums do. It reads
// nothing, so a cache can use it to tell whether the result of SHA256 still holds.
func (f Found) Stamp() string {
	return fmt.Sprintf("%d %d %x", f.Bytes, f.Modified.UnixNano(), f.CRCs)
}

// SHA256 reads the whole source, and returns the hash that the outputs and the packs state.
func (f Found) SHA256(ctx context.Context) (string, error) {
	open, err := f.open()
	if err != nil {
		return "", err
	}
	defer open.Close()
	return open.Hash(ctx)
}

// CopySource writes the bytes that SHA256 hashes: the city's zip, even from inside another,
// or its loose .uasset and then its .uexp.
func (f Found) CopySource(ctx context.Context, w io.Writer) error {
	open, err := f.open()
	if err != nil {
		return err
	}
	defer open.Close()
	if err := open.CopyTo(ctx, w); err != nil {
		return fmt.Errorf("copying %s: %w", f.File, err)
	}
	return nil
}

// ReadOptions configure ReadMap.
type ReadOptions struct {
	uasset.ReadOptions
	// Progress, if set, gets the size of each piece of the map that is read. The sizes add up to MapBytes.
	Progress func(mapBytes int)
}

// ReadMap decodes the city's map, and gives opts.Visit each feature as it is stored: in Unreal's
// centimetres, unrounded, with XML entities left in its text. It returns a warning for each
// array of the map that it can't read.
func (f Found) ReadMap(ctx context.Context, opts ReadOptions) (warnings []string, err error) {
	open, err := f.open()
	if err != nil {
		return nil, err
	}
	defer open.Close()
	var unknown unknownArrays
	opts.UnknownArray = unknown.add
	_, err = open.Decode(ctx, source.DecodeOptions(opts))
	return unknown.lines, err
}

func (f Found) open() (*source.Open, error) {
	switch {
	case f.Err != nil:
		return nil, f.Err
	case f.source == nil:
		return nil, errors.New("the city doesn't come from Find")
	}
	return f.source.Open()
}
