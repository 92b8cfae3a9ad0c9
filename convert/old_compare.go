package convert

import (
	"context"
	"errors"
	"fmt"
	"path/filepath"
	"slices"

	"golang.org/x/sync/errgroup"

	"github.com/lifeplay-revival/reprise/convert/internal/source"
	"github.com/lifeplay-revival/reprise/internal/safefile"
)

// Compare returns the cities of a plan as Run with Resume would find them in opts.Dir, and
// converts and writes nothing. The Err of a city is nil if its conversion is up to date,
// ErrNotConverted if it has none, and an *OutOfDateError if anything changed; such a city
// still has the facts of its record.
func Compare(ctx context.Context, plan *Plan, opts Options) ([]City, error) {
	b := &batch{Options: opts}
	if err := b.readOptions(); err != nil {
		return nil, err
	}
	b.folders, _ = cityFolders(b.Dir) // it need not exist
	cities := make([]City, len(plan.Cities))
	var workers errgroup.Group
	workers.SetLimit(workerCount(b.Jobs))
	for place, planned := range plan.Cities {
		workers.Go(func() error {
			if err := planned.check(); err != nil {
				cities[place] = City{Name: planned.Name, Err: err}
			} else {
				cities[place] = b.newJob(place, planned).compare(ctx)
			}
			return ctx.Err()
		})
	}
	return cities, workers.Wait()
}

// compare returns the city's earlier conversion, with everything that has changed since in its Err.
func (j *job) compare(ctx context.Context) City {
	city := j.city
	if !safefile.Exists(filepath.Join(city.Dir, dataFolder)) {
		city.Err = ErrNotConverted
		return city
	}
	r, err := readRecord(city.Dir)
	if err != nil {
		city.Err = err
		return city
	}
	city = r.city(city.Dir)
	filesErr := checkFiles(ctx, city, j.hashAgain)
	city.Name, city.Input = j.city.Name, j.city.Input

	reasons, err := j.sourceChanges(ctx, r)
	if !j.KeepOptions {
		reasons = append(reasons, r.Options.differences(j.outputOptions)...)
	}
	if changed, ok := errors.AsType[*OutOfDateError](filesErr); ok {
		reasons, filesErr = append(reasons, changed.Reasons...), nil
	}
	city.Err = errors.Join(err, filesErr)
	if city.Err == nil {
		city.Err = outOfDate(city.Dir, reasons...)
	}
	city.Resumed = city.Err == nil
	return city
}

func (was outputOptions) differences(now outputOptions) (reasons []string) {
	for _, option := range [][3]string{
		{"--collection", was.Collection, now.Collection}, {"--collection-url", was.CollectionURL, now.CollectionURL},
		{"date from --sources", was.Date, now.Date},
	} {
		if option[1] != option[2] {
			reasons = append(reasons, fmt.Sprintf("it was converted with another %s (%s, now %s)", option[0], quoteOrNone(option[1]), quoteOrNone(option[2])))
		}
	}
	if was.Template != now.Template {
		reasons = append(reasons, "it was converted with another --odbl-template")
	}
	return reasons
}

func quoteOrNone(text string) string {
	if text == "" {
		return "none"
	}
	return fmt.Sprintf("%q", text)
}

// sourceChanges counts names too, since both outputs cite the city and its file.
func (j *job) sourceChanges(ctx context.Context, r record) (reasons []string, err error) {
	sum, err := r.Source.hashOf(ctx, j.source, j.Hash)
	switch name := j.source.Name(); {
	case err != nil:
		return nil, err
	case sum != r.Source.SHA256:
		reasons = append(reasons, fmt.Sprintf("its source %s differs from the %s that it was converted from", name, r.Source.File))
	case name != r.Source.File:
		reasons = append(reasons, fmt.Sprintf("its source %s is now named %s", r.Source.File, name))
	}
	if j.city.Name != r.City {
		reasons = append(reasons, fmt.Sprintf("the city was spelled %s", r.City))
	}
	return reasons, nil
}

type hashFunc = func(ctx context.Context, paths ...string) (string, error)

// sourceHash returns the hash of a map's source, from the record in cityDir if that can tell. hash may be nil.
func sourceHash(ctx context.Context, m *source.Map, cityDir string, hash hashFunc) (string, error) {
	r, _ := readRecord(cityDir) // without one, the source is read
	return r.Source.hashOf(ctx, m, hash)
}

// isOf reports whether m is the recorded zip, without reading it. A loose file has no CRC to tell by.
func (was recordedSource) isOf(m *source.Map) bool {
	return m.Zipped() && m.Bytes == was.Bytes && m.Modified.Equal(was.Modified) && slices.Equal(m.CRCs, was.CRCs)
}

func (was recordedSource) hashOf(ctx context.Context, m *source.Map, hash hashFunc) (string, error) {
	if was.isOf(m) {
		return was.SHA256, nil
	}
	if files := m.Files(); hash != nil && files != nil {
		return hash(ctx, files...)
	}
	open, err := m.Open()
	if err != nil {
		return "", err
	}
	defer open.Close()
	return open.Hash(ctx)
}
