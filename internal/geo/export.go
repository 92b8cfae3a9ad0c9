package geo

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"io"
	"io/fs"
	"math"
	"path/filepath"
	"slices"

	"github.com/paulmach/orb"

	"github.com/lifeplay-revival/reprise/convert"
	"github.com/lifeplay-revival/reprise/internal/geo/export"
	"github.com/lifeplay-revival/reprise/internal/safefile"
	"github.com/lifeplay-revival/reprise/uasset"
)

// ErrNoOrigin is the error for a WGS84 export of a city whose exact origin isn't known.
var ErrNoOrigin = errors.New("its exact origin isn't known")

// ExportOptions configure Export.
type ExportOptions struct {
	Dir string // receives <City>.osm or <City>.geojson; it must exist, except in a dry run
	// WGS84 asks for RFC 7946 GeoJSON, which needs an exact origin, in place of OpenStreetMap XML.
	WGS84 bool
	// Origin, if set, is the longitude and latitude of the map's origin. It overrides the location.
	Origin *orb.Point

	DryRun    bool // decode and check everything, and write nothing
	Overwrite bool // without it, a city whose file exists fails with fs.ErrExist
}

// Exported says what Export wrote.
type Exported struct {
	Path  string
	Bytes int64

	Origin    orb.Point // longitude and latitude
	Placement string    // says how well Origin is known, such as "at its exact origin"
	// PROJ places the city's local GeoJSON on Earth. It is empty unless Origin is exact or was given.
	PROJ     string
	Warnings []string
}

// Export writes a city's map in longitudes and latitudes, placed at a location from Locate.
// Given the zero Location, it finds the latitude from the map.
func Export(ctx context.Context, city convert.Found, at Location, opts ExportOptions) (Exported, error) {
	if city.Err != nil {
		return Exported{}, city.Err
	}
	extension := ".osm"
	if opts.WGS84 {
		extension = ".geojson"
	}
	e := &exporter{opts: opts, city: city, at: at}
	e.result.Path = filepath.Join(opts.Dir, city.Name+extension)
	if !opts.Overwrite && safefile.Exists(e.result.Path) {
		return Exported{}, fmt.Errorf("%s: %w", e.result.Path, fs.ErrExist)
	}
	var size safefile.Counter
	var err error
	if opts.DryRun {
		err = e.write(ctx, &size)
	} else {
		err = safefile.Explain(e.writeFile(ctx, &size))
	}
	if err != nil {
		return Exported{}, err
	}
	e.result.Bytes = int64(size)
	return e.result, nil
}

// WriteOSM writes to w what Export writes by default: OpenStreetMap XML that the game's
// importer turns back into the same map.
func WriteOSM(ctx context.Context, w io.Writer, city convert.Found, at Location) error {
	return (&exporter{city: city, at: at}).write(ctx, w)
}

// An exporter exports one city.
type exporter struct {
	opts   ExportOptions
	city   convert.Found
	at     Location
	result Exported
}

func (e *exporter) writeFile(ctx context.Context, size *safefile.Counter) error {
	draft, err := safefile.NewDraft(e.result.Path)
	if err != nil {
		return err
	}
	defer draft.Discard()
	file := safefile.NewEagerWriter(draft.File)
	if err := errors.Join(e.write(ctx, io.MultiWriter(file, size)), file.Sync()); err != nil {
		return err
	}
	if e.opts.Overwrite {
		return draft.Replace()
	}
	return draft.Commit()
}

func (e *exporter) write(ctx context.Context, w io.Writer) error {
	// The pass that writes the nodes can measure the map too. Near the antimeridian the map's
	// size decides where it is placed, so there it is measured first.
	lon := cmp.Or(e.opts.Origin, &orb.Point{e.at.Lon}).Lon()
	s, _, err := surveyMap(ctx, e.city, surveyOptions{mayStop: !e.opts.WGS84 && math.Abs(lon) < 170})
	if err != nil {
		return err
	}
	m := &export.Map{City: e.city.Name, Source: e.city.File}
	if err := e.place(m, s); err != nil {
		return err
	}
	var mapWarnings []string
	m.Read = func(visit func(*uasset.Feature) error) (err error) {
		mapWarnings, err = e.readFeatures(ctx, s, visit)
		if err != nil {
			return err
		}
		return e.checkFits(s.box(m.Origin), m.Origin, !e.opts.WGS84)
	}
	write := export.OSM
	if e.opts.WGS84 {
		write = export.WGS84
	}
	warnings, err := write(ctx, w, m)
	e.result.Warnings = slices.Concat(e.result.Warnings, mapWarnings, warnings.Lines())
	return err
}

// readFeatures makes one pass over the map, and finishes the survey if that stopped early.
func (e *exporter) readFeatures(ctx context.Context, s *survey, visit func(*uasset.Feature) error) (warnings []string, err error) {
	var opts convert.ReadOptions
	opts.NodeIndices = !e.opts.WGS84
	opts.Visit = func(f *uasset.Feature) error {
		if s.partial {
			if err := s.measure(f); err != nil {
				return err
			}
		}
		return visit(f)
	}
	warnings, err = e.city.ReadMap(ctx, opts)
	if err == nil {
		s.partial = false
	}
	return warnings, err
}
