// Package records keeps what the files of a folder can't tell: what was asked for, and what failed.
// Losing a record costs time or an option, and never makes a city look better than it is.
package records

import (
	"context"
	"errors"
	"io/fs"
	"path/filepath"
	"sync"
	"time"

	"github.com/lifeplay-revival/reprise/cmd/reprise/internal/hashcache"
	"github.com/lifeplay-revival/reprise/cmd/reprise/internal/packfacts"
	"github.com/lifeplay-revival/reprise/internal/jsonfile"
	"github.com/lifeplay-revival/reprise/internal/safefile"
)

// A Store is a folder with what it remembers. Only Save and WriteNight write.
type Store struct {
	Folder
	Night  Night // as it was last written
	Hashes *hashcache.Cache
	Facts  *packfacts.Cache
	Notes  []string // of the records that were lost
	Memory *Memory  // change it only through Remember

	mu      sync.Mutex
	unsaved []func(*Memory)
}

// Open reads what a folder remembers. The folder need not exist.
func Open(f Folder) (*Store, error) {
	s := &Store{Folder: f, Hashes: hashcache.Open(f.Work), Facts: packfacts.Open(f.Work)}
	night, err := readNight(f.Dir)
	switch {
	case errors.Is(err, jsonfile.ErrNewer):
		return nil, err
	case err == nil && !safefile.Same(safefile.Resolve(f.Dir, night.Work), f.Work):
		s.Night, s.Night.Memory = night, nil // that of another work folder
	case err == nil:
		s.Night = night
	case f.Produced && (!errors.Is(err, fs.ErrNotExist) || safefile.Exists(filepath.Join(f.Dir, TableName))):
		s.Notes = append(s.Notes, lostNote(filepath.Join(f.Dir, NightName), err, "the work folder"))
	}
	var note string
	s.Memory, note, err = readMemory(f.Work, s.Night)
	if err != nil {
		return nil, err
	}
	if note != "" {
		s.Notes = append(s.Notes, note)
	}
	if s.Night.Tables == nil {
		s.Night.Tables = s.Memory.Tables
	}
	if lost := s.Hashes.Lost; lost != nil && (s.Night.Memory != nil || !errors.Is(lost, fs.ErrNotExist)) {
		s.Notes = append(s.Notes, lostNote(filepath.Join(f.Work, hashcache.FileName), lost, "the files"))
	}
	return s, nil
}

// Remember changes the memory now, and again as it is on the disk when it is saved.
func (s *Store) Remember(change func(*Memory)) {
	s.mu.Lock()
	defer s.mu.Unlock()
	change(s.Memory)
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
		s.Memory = stored.memory(s.Work)
		for _, change := range s.unsaved {
			change(s.Memory)
		}
	}
	s.Facts.Save()
	write := func() error { return errors.Join(jsonfile.Write(path, s.Memory.stored(s.Work)), s.Hashes.Save()) }
	err = write()
	if errors.Is(err, fs.ErrNotExist) {
		err = write() // a conversion that started just then has swept the draft away
	}
	if err == nil {
		s.unsaved = nil
	}
	return safefile.Explain(err)
}

// Worked records that a run has just spent some time on a city.
func (s *Store) Worked(city string, elapsed time.Duration) {
	now := time.Now().Truncate(time.Second)
	s.Remember(func(m *Memory) {
		c := m.City(city)
		c.Finished, c.Seconds = now, int(elapsed.Round(time.Second).Seconds())
	})
}

// SetLastRun records how the run stands.
func (s *Store) SetLastRun(run LastRun) { s.Remember(func(m *Memory) { m.LastRun = run }) }
