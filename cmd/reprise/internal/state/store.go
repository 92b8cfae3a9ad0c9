package state

import (
	"context"
	"errors"
	"io/fs"
	"maps"
	"path/filepath"
	"sync"
	"time"

	"github.com/lifeplay-revival/reprise/cmd/reprise/internal/hashcache"
	"github.com/lifeplay-revival/reprise/cmd/reprise/internal/options"
	"github.com/lifeplay-revival/reprise/convert"
	"github.com/lifeplay-revival/reprise/internal/jsonfile"
	"github.com/lifeplay-revival/reprise/internal/safefile"
)

// A Store is a folder with what it remembers. Only Save and WriteNight write.
type Store struct {
	Folder
	Night  Night // as it was last written
	Hashes *hashcache.Cache
	Notes  []string // of the records that were lost
	// KeepCompressed is for the builders of a run that packs each recipe as soon as it is built.
	KeepCompressed bool

	call    options.Call
	recook  map[string]bool          // the cities that the call asks to cook again, by folded name
	plans   map[string]*convert.Plan // by inputsKey
	reader  *reader                  // of the last Read
	mu      sync.Mutex
	memory  *memory
	unsaved []func(*memory)
}

// Open reads what a folder remembers, for a command that was told call. The folder need not exist.
func Open(f Folder, call options.Call) (*Store, error) {
	s := &Store{Folder: f, Hashes: hashcache.Open(f.Work), call: call, recook: map[string]bool{}, plans: map[string]*convert.Plan{}}
	night, err := readNight(f.Dir)
	switch {
	case errors.Is(err, jsonfile.ErrNewer):
		return nil, err
	case err == nil && !samePath(safefile.Resolve(f.Dir, night.Work), f.Work):
		s.Night, s.Night.Memory = night, nil // that of another work folder
	case err == nil:
		s.Night = night
	case f.Produced && (!errors.Is(err, fs.ErrNotExist) || safefile.Exists(filepath.Join(f.Dir, TableName))):
		s.Notes = append(s.Notes, lostNote(filepath.Join(f.Dir, NightName), err, "the work folder"))
	}
	var note string
	if s.memory, note, err = readMemory(f.Work, s.Night); note != "" {
		s.Notes = append(s.Notes, note)
	}
	if s.Hashes.Damaged != "" {
		s.Notes = append(s.Notes, lostNote(s.Hashes.Damaged, nil, "the files"))
	}
	return s, err
}

// remember changes the memory now, and again as it is on the disk when it is saved.
func (s *Store) remember(change func(*memory)) {
	s.mu.Lock()
	defer s.mu.Unlock()
	change(s.memory)
	s.unsaved = append(s.unsaved, change)
}

// Save reads state.json, changes it and writes it under one lock, so that it keeps what another run has saved meanwhile.
func (s *Store) Save(ctx context.Context) error {
	s.mu.Lock()
	defer s.mu.Unlock()
	path := filepath.Join(s.Work, memoryName)
	unlock, err := safefile.LockFile(context.WithoutCancel(ctx), path)
	if err != nil {
		return err
	}
	defer unlock()
	if stored, err := jsonfile.Read[storedMemory](path, memoryFormat); err == nil {
		s.memory = stored.memory(s.Work)
		for _, change := range s.unsaved {
			change(s.memory)
		}
	}
	write := func() error { return errors.Join(jsonfile.Write(path, s.memory.stored(s.Work)), s.Hashes.Save()) }
	err = write()
	if errors.Is(err, fs.ErrNotExist) {
		err = write() // a conversion that started just then has swept the draft away
	}
	if err == nil {
		s.unsaved = nil
	}
	return safefile.Explain(err)
}

// Ended records how a city's stage ended.
func (s *Store) Ended(ctx context.Context, c *City, stage Stage, err error) {
	if errors.Is(err, convert.ErrExists) || IsOutOfDate(err) || c.unknown {
		return // the disk and the inputs tell these
	}
	name, inputs := c.Name, ""
	if err != nil {
		inputs = s.inputsHash(ctx, c, stage)
	}
	s.remember(func(m *memory) {
		was := m.city(name)
		switch {
		case err != nil:
			was.Stage, was.Failure, was.FailedWith = stage, NewFailure(err), inputs
		case stage == Packing:
			was.Stage, was.Failure, was.FailedWith, was.Recook = "", Failure{}, "", ""
		case stage == was.Stage:
			was.Stage, was.Failure, was.FailedWith = "", Failure{}, ""
		}
	})
}

// BeginRecook records that a city is to be cooked again, so that a plain run goes on with it.
func (s *Store) BeginRecook(c *City) {
	name, version := c.Name, c.Target.Version
	c.recook = recookBegun
	s.remember(func(m *memory) { m.city(name).Recook = version })
}

// ServedLinks returns the hash of the pack that each link was last published for, those of today's index included.
func (s *Store) ServedLinks(v *View) map[string]string {
	served := map[string]string{}
	for _, c := range v.Cities {
		for _, link := range append([]string{c.Entry.Page}, c.Entry.URLs...) {
			served[link] = c.Entry.SHA256
		}
	}
	delete(served, "")
	s.remember(func(m *memory) { maps.Copy(m.links, served) })
	return s.memory.links
}

// EarlierPacks returns the folder's --packs that exist.
func (s *Store) EarlierPacks() []string { return existing(s.memory.options.List(options.Packs)) }

// Worked records that a run has just spent some time on a city.
func (s *Store) Worked(city string, elapsed time.Duration) {
	now := time.Now().Truncate(time.Second)
	s.remember(func(m *memory) {
		c := m.city(city)
		c.Finished, c.Seconds = now, int(elapsed.Round(time.Second).Seconds())
	})
}

// SetLastRun records how the run stands.
func (s *Store) SetLastRun(run LastRun) { s.remember(func(m *memory) { m.lastRun = run }) }
