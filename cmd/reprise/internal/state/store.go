package state

import (
	"context"
	"errors"
	"path/filepath"
	"strings"
	"sync"
	"time"

	"github.com/lifeplay-revival/reprise/cmd/reprise/internal/archive"
	"github.com/lifeplay-revival/reprise/cmd/reprise/internal/hashcache"
	"github.com/lifeplay-revival/reprise/convert"
	"github.com/lifeplay-revival/reprise/internal/lists"
	"github.com/lifeplay-revival/reprise/internal/pack"
	"github.com/lifeplay-revival/reprise/internal/safefile"
	"github.com/lifeplay-revival/reprise/internal/winname"
)

// A Folder is where convert or produce writes.
type Folder struct {
	Dir, Work string
	Produced  bool // it has packs and an index, and not only conversions
}

// FolderAt returns the folder that dir is, going by its night.json.
func FolderAt(dir string) Folder {
	return Folder{dir, WorkDir(dir), safefile.Exists(filepath.Join(dir, NightName))}
}

// PacksDir returns the folder of its own packs.
func (f Folder) PacksDir() string { return filepath.Join(f.Dir, PacksFolder) }

// Find plans the inputs of settings, and takes nothing that the folder itself holds for a city.
func (f Folder) Find(ctx context.Context, s Settings) (*convert.Plan, error) {
	skip := []string{filepath.Join(f.Dir, archive.FolderName), filepath.Join(f.Work, archive.FolderName)}
	if f.Produced {
		skip = append(skip, f.PacksDir())
	}
	return convert.Find(ctx, s.Inputs, convert.FindOptions{Skip: append(skip, s.Packs...)})
}

// A Store is a folder with what it remembers. Only Save writes.
type Store struct {
	Folder
	Hashes *hashcache.Cache
	// KeepCompressed is for the builders of a run that packs each recipe as soon as it is built.
	KeepCompressed bool

	mu     sync.Mutex
	memory *memory
	plans  map[string]*convert.Plan // by inputsKey
	reader *reader                  // of the last Read
}

func inputsKey(s Settings) string { return strings.Join(s.Inputs, "\x00") }

// Open reads what a folder remembers. The folder need not exist.
func Open(f Folder) (*Store, error) {
	m, err := readMemory(f.Dir, f.Work)
	if err != nil {
		return nil, err
	}
	return &Store{Folder: f, Hashes: hashcache.Open(f.Work), memory: m, plans: map[string]*convert.Plan{}}, nil
}

// Begin takes in a run: plan is all that its inputs give, and chosen what it works on.
//
// A chosen city is judged from now on by exactly the run's settings. Any other keeps those of its
// own last run, but for the earlier packs and the provenance that this one gives: a new template
// is for all cities, and a size or a version only for a lot.
func (s *Store) Begin(run Settings, plan, chosen *convert.Plan) {
	isChosen := map[string]bool{}
	for _, city := range chosen.Cities {
		isChosen[city.Name] = true
	}
	// convert says nothing of packs.
	withPacksOf := func(was Settings) Settings {
		now := run
		if now.Recipe = run.Recipe.continuing(was.Recipe); !s.Produced {
			now.Packs, now.Recipe, now.Command = was.Packs, was.Recipe, was.Command
		}
		return now
	}
	latest := withPacksOf(s.memory.latest())
	s.update(run, plan, func(city convert.Planned, was Settings) (Settings, bool) {
		return withPacksOf(was), isChosen[city.Name]
	})
	s.memory.Settings[0] = latest
	s.memory.LastRun = LastRun{Unfinished: true}
	for key, c := range s.memory.Cities {
		if c.settings == nil && c.Finished.IsZero() {
			delete(s.memory.Cities, key) // a failure of no known input
		}
	}
}

// ForgetInputs makes the next Read search the inputs again.
func (s *Store) ForgetInputs() { clear(s.plans) }

// Assume has the folder judged as produce would with a file of settings, of which what is not set changes nothing.
func (s *Store) Assume(given Settings, plan *convert.Plan) {
	s.update(given, plan, func(_ convert.Planned, was Settings) (Settings, bool) {
		// A run that was given a later version than the file's still has to make it.
		now := given.Recipe.continuing(was.Recipe)
		if was = was.overlay(given); pack.CompareVersions(now.Version, was.Recipe.Version) >= 0 {
			was.Recipe, was.Command = now, given.Command
		}
		return was, true
	})
}

func (s *Store) update(run Settings, plan *convert.Plan, exact func(convert.Planned, Settings) (Settings, bool)) {
	s.plans[inputsKey(run)] = plan
	dates, _ := lists.Sources(run.Provenance.SourcesFile) // the run reports a list that can't be read
	for _, city := range plan.Cities {
		c := s.memory.city(city.Name)
		was := Settings{KeepProvenance: true}
		if c.settings != nil {
			was = *c.settings
		}
		now, ok := exact(city, was)
		if !ok {
			given := run
			if dates[winname.Fold(sourceName(city))] == "" {
				given.Provenance.SourcesFile = "" // each lot may have a list of its own
			}
			now = was.overlay(given)
		}
		c.Name, c.settings = city.Name, &now
	}
	s.memory.Settings = append([]Settings{run}, s.memory.Settings...)
}

// Ended records how a city's stage ended. A failure stays until the stage has a current result.
func (s *Store) Ended(city string, stage Stage, err error) {
	s.mu.Lock()
	defer s.mu.Unlock()
	c := s.memory.city(city)
	switch {
	case err == nil && (c.Stage == stage || stage == Packing):
		c.Stage, c.Failure = "", Failure{}
	case err == nil, errors.Is(err, convert.ErrExists), IsOutOfDate(err): // the disk tells these
	default:
		c.Stage, c.Failure = stage, NewFailure(err)
	}
}

// ServedLinks returns the hash of the pack that each link was last published for, those of today's index included.
func (s *Store) ServedLinks(v *View) map[string]string {
	if s.memory.Links == nil {
		s.memory.Links = map[string]string{}
	}
	for _, c := range v.Cities {
		for _, link := range append([]string{c.Entry.Page}, c.Entry.URLs...) {
			if link != "" {
				s.memory.Links[link] = c.Entry.SHA256
			}
		}
	}
	return s.memory.Links
}

// Worked records that a run has just spent some time on a city.
func (s *Store) Worked(city string, elapsed time.Duration) {
	s.mu.Lock()
	defer s.mu.Unlock()
	c := s.memory.city(city)
	c.Finished, c.Seconds = time.Now().Truncate(time.Second), int(elapsed.Round(time.Second).Seconds())
}

// SetLastRun records how the run stands.
func (s *Store) SetLastRun(run LastRun) {
	s.mu.Lock()
	defer s.mu.Unlock()
	s.memory.LastRun = run
}

// Save writes what the folder remembers. The caller must not hold the work folder's lock.
func (s *Store) Save() error {
	s.mu.Lock()
	defer s.mu.Unlock()
	unlock, err := safefile.Claim(s.Work)
	if err != nil {
		return err
	}
	defer unlock()
	return safefile.Explain(errors.Join(s.memory.write(s.Work), s.Hashes.Save()))
}

// Convert is convert.Run into the folder, with its cache of hashes. It records each city's outcome.
func (s *Store) Convert(ctx context.Context, plan *convert.Plan, opts convert.Options) ([]convert.City, error) {
	finished := opts.Finished
	opts.Dir, opts.Hash = s.Work, s.Hashes.Hash
	opts.Finished = func(city convert.City) {
		if city.Err == nil && !city.Resumed && !opts.DryRun {
			s.Hashes.Record(city.GeoJSON.Path, city.GeoJSON.SHA256)
			s.Hashes.Record(city.Notice.Path, city.Notice.SHA256)
			s.Worked(city.Name, city.Elapsed)
		}
		if city.Input != "" { // else the inputs tell of it, for as long as it is so
			s.Ended(city.Name, Converting, city.Err)
		}
		if finished != nil {
			finished(city)
		}
	}
	return convert.Run(ctx, plan, opts)
}
