package campaign

import (
	"context"
	"errors"
	"io/fs"
	"maps"
	"path/filepath"
	"slices"
	"strings"
	"time"

	"github.com/lifeplay-revival/reprise/internal/jsonfile"
	"github.com/lifeplay-revival/reprise/internal/parallel"

	"github.com/lifeplay-revival/reprise/internal/campaign/record"
	"github.com/lifeplay-revival/reprise/internal/cli/hint"
	"github.com/lifeplay-revival/reprise/recipe"
)

// The steps at which a city's failure is recorded.
const (
	stepConvert = "convert"
	stepCook    = "cook"
	stepPack    = "pack"
	stepWaiting = "waiting" // it lacked an earlier pack or an engine
)

// readRecords gives each city its folder and its record.
func (f *Folder) readRecords(ctx context.Context, list cityList) error {
	folders := map[*City]string{}
	for _, folder := range f.cityFolders() {
		name := strings.TrimPrefix(folder, record.FolderPrefix)
		// Of two folders for one city, the one with today's spelling wins.
		if c := list.get(name); folders[c] == "" || name == c.Name {
			folders[c] = filepath.Join(f.Work, folder)
		}
	}
	cities := slices.Collect(maps.Keys(folders))
	failures, err := parallel.Map(ctx, cities, parallel.Options[*City, error]{}, func(_ context.Context, c *City) (error, error) {
		c.Dir = folders[c]
		return f.readRecord(c), nil
	})
	for i, failure := range failures {
		switch {
		case errors.Is(failure, jsonfile.ErrNewer):
			cities[i].recordErr = failure
		case failure != nil && !errors.Is(failure, fs.ErrNotExist):
			f.note(cities[i].Name, "its record is damaged, so it is converted and packed again ("+causeOf(failure)+")")
		}
	}
	return err
}

// cityFolders returns the names of the cities' folders, with those that an unsaved migration will make.
func (f *Folder) cityFolders() []string {
	folders := record.Folders(f.Work)
	if f.migration != nil {
		folders = slices.Compact(slices.Sorted(slices.Values(slices.AppendSeq(folders, maps.Keys(f.migration.Records)))))
	}
	return folders
}

func (f *Folder) readRecord(c *City) error {
	if f.migration != nil {
		if migrated, ok := f.migration.Records[filepath.Base(c.Dir)]; ok {
			c.Record = migrated
			return nil
		}
	}
	r, err := record.Read(c.Dir)
	if err == nil {
		c.Record = r
	}
	return err
}

func (f *Folder) save(c *City) error {
	if !f.writes {
		return nil
	}
	c.Record.Name = c.Name
	return c.Record.Write(c.Dir)
}

// noteTime records when the night's work on the city ended.
func (c *City) noteTime() {
	c.Record.Finished, c.Record.Seconds = time.Now().Truncate(time.Second), int(time.Since(c.started).Seconds())
}

// recordFailure keeps why a city failed, for status and the report.
func (f *Folder) recordFailure(ctx context.Context, c *City, step string, err error) {
	if !f.writes || c.Found.Err != nil || c.recordErr != nil {
		return
	}
	if errors.As(err, new(*recipe.EngineError)) {
		step = stepCook
	}
	cause, next := hint.Split(err)
	before := c.Record.Failure
	c.Record.Failure = &record.Failure{Step: step, Cause: cause, Next: next}
	// The failed step may have left a recipe or a checkpoint, and the zip may not have been hashed yet.
	f.observe(ctx, c)
	c.Record.Failure.Wanted = c.Plan.wantedDigest
	if before != nil && *before == *c.Record.Failure {
		return
	}
	c.noteTime()
	_ = f.save(c) // The failure is reported anyway, and may be that the disk is full.
}
