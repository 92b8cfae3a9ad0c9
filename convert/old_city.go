package convert

import (
	"context"
	"io"
	"path/filepath"
	"time"

	"github.com/lifeplay-revival/reprise/internal/safefile"
	"github.com/lifeplay-revival/reprise/odbl"
)

const (
	cityPrefix = "MAPDL1-"
	dataFolder = "ODbL"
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
