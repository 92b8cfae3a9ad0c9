package convert

import (
	"cmp"
	"context"
	"errors"
	"path/filepath"
	"runtime"
	"slices"
	"sync/atomic"

	"golang.org/x/sync/errgroup"

	"github.com/lifeplay-revival/reprise/internal/cli/hint"
	"github.com/lifeplay-revival/reprise/internal/lists"
	"github.com/lifeplay-revival/reprise/internal/names"
	"github.com/lifeplay-revival/reprise/internal/ordered"
	"github.com/lifeplay-revival/reprise/internal/safefile"
	"github.com/lifeplay-revival/reprise/internal/textfile"
	"github.com/lifeplay-revival/reprise/odbl"
	"github.com/lifeplay-revival/reprise/uasset"
)

// Options configure Run.
type Options struct {
	Dir    string // receives a MAPDL1-<City> folder for each city
	Jobs   int    // cities at a time; 0 is one for each processor
	DryRun bool   // decode and check everything, and write nothing
	Resume bool   // skip a city whose source, options and outputs still match its record
	// KeepOptions lets Resume skip a city whatever options it was converted with.
	KeepOptions bool
	// SetAside, if set, makes Resume convert an out-of-date city again. Once the new files are
	// ready it is given each old file or folder, to move it away. A dry run calls it too.
	SetAside func(path string) error
	// Hash, if set, gives Resume the SHA-256 of files laid end to end, as a cache could.
	Hash func(ctx context.Context, paths ...string) (string, error)

	Collection    string // by default "NEW Maps" for a zip, and none for a loose file
	CollectionURL string
	SourcesFile   string // a list of zip;date
	TemplateFile  string // the wording of ODbL.txt

	// Finished gets each city as soon as it ends, and InOrder gets it in name order. No two calls overlap.
	Finished, InOrder func(City)
	// Progress is called often, by several goroutines at once.
	Progress func(Progress)

	lose func(*uasset.Feature) bool // a fault that tests inject
}

// Progress is how far a run has come. Bytes are those of the inputs.
type Progress struct {
	Cities, TotalCities int
	Bytes, TotalBytes   int64
}

// A batch is what the jobs of one run share.
type batch struct {
	Options
	template     odbl.Template
	templateHash string
	dates        map[string]string
	folders      map[string]string

	total         Progress
	cities, bytes atomic.Int64
}

// Run converts the cities of a plan and returns them in name order. A city's failure is in
// its Err and stops no other. The error is the run's own: bad options, a folder that can't
// be used, or ctx's, in which case the cities that had ended are returned too.
func Run(ctx context.Context, plan *Plan, opts Options) ([]City, error) {
	b := &batch{Options: opts}
	if err := b.readOptions(); err != nil {
		return nil, err
	}
	if !b.DryRun {
		unlock, err := safefile.Claim(b.Dir)
		if err != nil {
			return nil, err
		}
		defer unlock()
	}
	b.folders, _ = cityFolders(b.Dir) // a dry run's folder need not exist

	results := ordered.New(len(plan.Cities), b.Finished, b.InOrder)
	var jobs []*job
	for place, planned := range plan.Cities {
		if err := planned.check(); err != nil {
			results.Put(place, City{Name: planned.Name, Err: err})
			continue
		}
		jobs = append(jobs, b.newJob(place, planned))
		b.total.TotalCities++
		b.total.TotalBytes += planned.source.Bytes
	}
	// Largest first, so that no worker is left alone with a big city at the end.
	slices.SortStableFunc(jobs, func(x, y *job) int {
		return cmp.Compare(y.source.Bytes+y.source.MapBytes, x.source.Bytes+x.source.MapBytes)
	})
	var workers errgroup.Group
	workers.SetLimit(workerCount(b.Jobs))
	for _, j := range jobs {
		workers.Go(func() error {
			if err := ctx.Err(); err != nil {
				return err
			}
			city := j.run(ctx)
			if city.Err != nil && ctx.Err() != nil {
				return ctx.Err()
			}
			results.Put(j.place, city)
			return nil
		})
	}
	err := workers.Wait()
	cities := results.Close()
	if !b.DryRun {
		err = errors.Join(err, safefile.Explain(writeRun(b.Dir, cities, plan.Notes, err != nil)))
	}
	return cities, err
}

func workerCount(jobs int) int {
	if jobs > 0 {
		return jobs
	}
	return runtime.GOMAXPROCS(0)
}

func (b *batch) readOptions() (err error) {
	if b.SourcesFile != "" {
		b.dates, err = lists.Sources(b.SourcesFile)
		if err != nil {
			return err
		}
	}
	if b.TemplateFile == "" {
		return nil
	}
	const maxTemplateBytes = 1 << 20
	wording, err := safefile.ReadSmall(b.TemplateFile, maxTemplateBytes)
	if err != nil {
		return err
	}
	b.template, err = odbl.ParseTemplate(b.TemplateFile, wording)
	if err != nil {
		return hint.Wrap(err, "docs/formats.md lists the fields of a template")
	}
	b.templateHash = safefile.HashBytes([]byte(textfile.Decode(wording)))
	return nil
}

func (b *batch) newJob(place int, p Planned) *job {
	dir := cmp.Or(b.folders[names.Fold(p.Name)], filepath.Join(b.Dir, cityPrefix+p.Name))
	j := &job{batch: b, place: place, source: p.source, city: newCity(p.Name, dir)}
	j.city.Input = p.Input
	j.outputOptions = outputOptions{b.Collection, b.CollectionURL, b.dates[names.Fold(p.source.Name())], b.templateHash}
	if b.Collection == "" && p.source.Zipped() {
		j.outputOptions.Collection = odbl.InheritedCollection
	}
	return j
}

func (b *batch) advance(cities, bytes int64) {
	if b.Progress != nil {
		p := b.total
		p.Cities, p.Bytes = int(b.cities.Add(cities)), b.bytes.Add(bytes)
		b.Progress(p)
	}
}
