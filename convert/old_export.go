package convert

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

	"github.com/lifeplay-revival/reprise/convert/internal/source"
	"github.com/lifeplay-revival/reprise/internal/cli/hint"
	"github.com/lifeplay-revival/reprise/internal/geo/export"
	"github.com/lifeplay-revival/reprise/internal/locationfile"
	"github.com/lifeplay-revival/reprise/internal/ordered"
	"github.com/lifeplay-revival/reprise/internal/safefile"
	"github.com/lifeplay-revival/reprise/uasset"
)

// ErrNoOrigin is the error for a WGS84 export of a city whose exact origin isn't known.
var ErrNoOrigin = errors.New("its exact origin isn't known")

// ExportOptions configure Export.
type ExportOptions struct {
	Dir string // receives <City>.osm or <City>.geojson
	// WGS84 asks for RFC 7946 GeoJSON, which needs an exact origin, in place of OpenStreetMap XML.
	WGS84 bool
	// Work, if set, is the folder in which Locate keeps its results. It is only read.
	Work string
	// Origin, if set, is the longitude and latitude to put every city's origin at.
	Origin *orb.Point

	Jobs      int  // cities at a time; 0 is one for each processor
	DryRun    bool // decode and check everything, and write nothing
	Overwrite bool // otherwise a city whose file exists fails with fs.ErrExist

	// Finished gets each city as soon as it ends, and InOrder gets it in name order. No two calls overlap.
	Finished, InOrder func(Exported)
	// Progress is called often, by several goroutines at once.
	Progress func(Progress)
}

// Exported is the outcome of one export. If Err is set, only Name need be.
type Exported struct {
	Name  string
	Err   error
	Path  string
	Bytes int64

	Origin    orb.Point // longitude and latitude
	Placement string    // says how well Origin is known, such as "at its exact origin"
	// PROJ places the city's local GeoJSON on Earth. It is empty unless Origin is exact or was given.
	PROJ     string
	Warnings []string
}

// Export writes the cities of a plan in longitudes and latitudes, and returns them in name order.
// A city's failure is in its Err and stops no other. The error is the run's own: a folder that
// can't be used, or ctx's, in which case the cities that had ended are returned too.
func Export(ctx context.Context, plan *Plan, opts ExportOptions) ([]Exported, error) {
	if _, err := cityFolders(opts.Work); opts.Work != "" && err != nil {
		return nil, hint.Wrap(err, "give the folder in which locate keeps its results")
	}
	if !opts.DryRun {
		unlock, err := safefile.Claim(opts.Dir)
		if err != nil {
			return nil, err
		}
		defer unlock()
	}
	const passes = 2
	extension := ".osm"
	if opts.WGS84 {
		extension = ".geojson"
	}
	dirs := cityDirs(opts.Work, plan)
	results := ordered.New(len(plan.Cities), opts.Finished, opts.InOrder)
	err := eachCity(ctx, plan, opts.Jobs, passes, opts.Progress, func(place int, read func(int)) {
		city := plan.Cities[place]
		e := &exporter{ExportOptions: opts, city: city, progress: read}
		e.result = Exported{Name: city.Name, Path: filepath.Join(opts.Dir, city.Name+extension)}
		if err := e.toFile(ctx, dirs[place]); err == nil {
			results.Put(place, e.result)
		} else if ctx.Err() == nil {
			results.Put(place, Exported{Name: city.Name, Err: err})
		}
	})
	return results.Close(), err
}

// WriteOSM writes the city as OpenStreetMap XML that the game's importer turns back into the same
// map. It is placed at a location from Locate or ReadLocation or, given the zero Location, by its grid alone.
func (p Planned) WriteOSM(ctx context.Context, w io.Writer, at Location) error {
	if err := p.check(); err != nil {
		return err
	}
	return (&exporter{city: p, at: at}).write(ctx, w)
}

// An exporter exports one city.
type exporter struct {
	ExportOptions
	city     Planned
	at       Location
	progress func(mapBytes int)
	result   Exported
}

func (e *exporter) toFile(ctx context.Context, cityDir string) error {
	if err := e.city.check(); err != nil {
		return err
	}
	if !e.Overwrite && safefile.Exists(e.result.Path) {
		return fmt.Errorf("%s: %w", e.result.Path, fs.ErrExist)
	}
	if err := e.readLocation(ctx, cityDir); err != nil {
		return err
	}
	var size safefile.Counter
	defer func() { e.result.Bytes = int64(size) }()
	if e.DryRun {
		return e.write(ctx, &size)
	}
	draft, err := safefile.NewDraft(e.result.Path)
	if err != nil {
		return safefile.Explain(err)
	}
	defer draft.Discard()
	file := safefile.NewEagerWriter(draft.File)
	if err := errors.Join(e.write(ctx, io.MultiWriter(file, &size)), file.Sync()); err != nil {
		return safefile.Explain(err)
	}
	if e.Overwrite {
		return safefile.Explain(draft.Replace())
	}
	return safefile.Explain(draft.Commit())
}

func (e *exporter) readLocation(ctx context.Context, cityDir string) error {
	if e.Work == "" || e.Origin != nil {
		return nil
	}
	// The grid alone is fitted again sooner than the source is hashed.
	r, err := readLocationRecord(cityDir)
	if err != nil || !r.location().HasLon() {
		return err
	}
	sum, err := sourceHash(ctx, e.city.source, cityDir, nil)
	if sum == r.SourceSHA256 {
		e.at = r.location()
	} else {
		e.result.Warnings = append(e.result.Warnings, filepath.Join(cityDir, locationfile.Name)+" is of another source, and was not used")
	}
	return err
}

func (e *exporter) write(ctx context.Context, w io.Writer) error {
	open, err := e.city.source.Open()
	if err != nil {
		return err
	}
	defer open.Close()
	opts := surveyOptions{progress: e.progress}
	// The nodes' pass can measure the map, unless its size decides where it goes.
	if lon := cmp.Or(e.Origin, &orb.Point{e.at.Lon}).Lon(); !e.WGS84 && math.Abs(lon) < 170 {
		opts.mayStop = true
	}
	s, _, err := surveyMap(ctx, open, opts)
	if err != nil {
		return err
	}
	var unknown unknownArrays
	m := &export.Map{City: e.city.Name, Source: open.Name()}
	m.Read = func(visit func(*uasset.Feature) error) error {
		decode := source.DecodeOptions{Progress: e.progress}
		decode.NodeIndices, decode.Visit = !e.WGS84, func(f *uasset.Feature) error {
			if s.partial {
				if err := s.measure(f); err != nil {
					return err
				}
			}
			return visit(f)
		}
		unknown = unknownArrays{} // the map may be read twice
		decode.UnknownArray = unknown.add
		if _, err := open.Decode(ctx, decode); err != nil {
			return err
		}
		s.partial = false
		return e.checkFits(s.box(m.Origin), m.Origin, !e.WGS84)
	}
	if err := e.place(m, s); err != nil {
		return err
	}
	write := export.OSM
	if e.WGS84 {
		write = export.WGS84
	}
	warnings, err := write(ctx, w, m)
	e.result.Warnings = slices.Concat(e.result.Warnings, unknown.lines, warnings.First)
	if more := warnings.Count - len(warnings.First); more > 0 {
		e.result.Warnings = append(e.result.Warnings, fmt.Sprintf("and %d more such shapes, %d in all", more, warnings.Count))
	}
	if n := warnings.WithoutLevels; n > 0 {
		e.result.Warnings = append(e.result.Warnings, fmt.Sprintf("the importer will make up 3 to 12 levels for each building that has none (%d)", n))
	}
	return err
}
