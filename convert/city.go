// Package convert turns legacy city maps into local-coordinate GeoJSON and ODbL.txt.
//
// [Find] plans the work from zips, assets and folders, and [Run] does it, several cities at a
// time. A city that fails has an Err and stops no other; test it with [errors.Is] for
// [ErrExists], or with [errors.As] for an [*OutOfDateError]. [Compare] says what a run
// would find, [Verify] reads the result back, and [Planned.ReadMap] gives a map's raw features.
package convert

import (
	"context"
	"fmt"
	"io"
	"path/filepath"
	"time"

	"github.com/paulmach/orb"

	"github.com/lifeplay-revival/reprise/internal/safefile"
	"github.com/lifeplay-revival/reprise/odbl"
)

const (
	cityPrefix = "MAPDL1-"
	dataFolder = "ODbL"
	noticeName = "ODbL.txt"
)

// A City is the outcome of one conversion. If Err is set, only Name and Input need be.
type City struct {
	Name  string
	Err   error
	Input string // the path of the zip or the .uasset
	Dir   string // DIR/MAPDL1-<City>

	Source          odbl.Source
	Written         odbl.Counts // counted in the GeoJSON
	GeoJSON, Notice File
	Facts
	Resumed bool // an earlier run converted it
	Elapsed time.Duration
}

// Facts are what decoding a map tells of it.
type Facts struct {
	Totals        odbl.Counts // as the asset's arrays declare them
	Extent        orb.Bound   // in metres
	Placeholder   string      // why it is taken for a placeholder; empty for a real map
	Warnings      int         // of repaired shapes and of unknown arrays
	FirstWarnings []string
}

// Cautions returns the placeholder flag and the warnings as lines for a person.
func (f Facts) Cautions() []string {
	var lines []string
	if f.Placeholder != "" {
		lines = append(lines, "placeholder map: "+f.Placeholder)
	}
	lines = append(lines, f.FirstWarnings...)
	if more := f.Warnings - len(f.FirstWarnings); more > 0 {
		lines = append(lines, fmt.Sprintf("and %d more degenerate shapes, %d in all", more, f.Warnings))
	}
	return lines
}

// A File is an output of a conversion.
type File struct {
	Path   string
	Bytes  int64
	SHA256 string

	replay func(context.Context, io.Writer) error
}

// CopyTo writes the file's content to w. After a dry run, when the file doesn't exist, it
// makes the content again from the map.
func (f File) CopyTo(ctx context.Context, w io.Writer) error {
	if f.replay != nil {
		return f.replay(ctx, w)
	}
	return safefile.CopyFile(ctx, w, f.Path)
}

func newCity(name, dir string) City {
	return City{
		Name: name, Dir: dir,
		GeoJSON: File{Path: filepath.Join(dir, dataFolder, name+".geojson")},
		Notice:  File{Path: filepath.Join(dir, dataFolder, noticeName)},
	}
}
