package state

import (
	"encoding/json"
	"errors"
	"io/fs"
	"maps"
	"path/filepath"
	"slices"
	"time"

	"github.com/lifeplay-revival/reprise/convert"
	"github.com/lifeplay-revival/reprise/internal/jsonfile"
	"github.com/lifeplay-revival/reprise/internal/safefile"
	"github.com/lifeplay-revival/reprise/internal/winname"
)

const (
	memoryName   = "state.json"
	memoryFormat = 1
)

// A Stage is where a city failed. Its failure stands until that stage has a current result.
type Stage string

// The stages of a city.
const (
	Converting Stage = "convert"
	Packing    Stage = "pack"
	Indexing   Stage = "index"
)

// A memory is state.json in the work folder: all that the files themselves can't tell.
type memory struct {
	Format int `json:"format"`
	// Settings are those that some city has, the last run's first. Their paths start from the work folder.
	Settings []Settings             `json:"settings"`
	Cities   map[string]*cityMemory `json:"cities"`          // by folded name
	Links    map[string]string      `json:"links,omitempty"` // see Store.ServedLinks
	LastRun  LastRun                `json:"last_run"`
}

type cityMemory struct {
	Name     string    `json:"name"`
	Place    int       `json:"settings"` // in Settings, or -1
	Stage    Stage     `json:"failed_at,omitempty"`
	Failure  Failure   `json:"failure,omitzero"`
	Finished time.Time `json:"finished,omitzero"`
	Seconds  int       `json:"seconds,omitempty"`

	settings *Settings // nil if no run has told
}

// LastRun is what a run leaves for the morning.
type LastRun struct {
	Unfinished bool      `json:"unfinished,omitempty"`
	Remaining  []string  `json:"remaining,omitempty"`
	Problems   []Problem `json:"problems,omitempty"`
	Notes      []string  `json:"notes,omitempty"`
}

func readMemory(dir, work string) (*memory, error) {
	m, err := jsonfile.Read[memory](filepath.Join(work, memoryName), memoryFormat)
	if errors.Is(err, fs.ErrNotExist) {
		return memoryOfRecords(dir, work)
	}
	if err != nil {
		return nil, err
	}
	for i, s := range m.Settings {
		m.Settings[i] = s.mapPaths(func(path string) string { return safefile.Resolve(work, path) })
	}
	cities := m.Cities
	m.Cities = map[string]*cityMemory{}
	for key, c := range cities {
		if c == nil {
			continue
		}
		if m.Cities[key] = c; 0 <= c.Place && c.Place < len(m.Settings) {
			c.settings = &m.Settings[c.Place]
		}
	}
	return &m, nil
}

// memoryOfRecords makes up for a folder from before state.json, out of its run.json and night.json.
func memoryOfRecords(dir, work string) (*memory, error) {
	m := &memory{Cities: map[string]*cityMemory{}}
	failed, notes, err := convert.LastRun(work)
	if err != nil {
		return nil, err
	}
	night, err := ReadNight(dir)
	if err != nil {
		return nil, err
	}
	m.LastRun.Notes = night.Notes
	for _, note := range notes {
		m.LastRun.Notes = append(m.LastRun.Notes, note.Text)
	}
	for _, city := range failed {
		c := m.city(city.Name)
		c.Stage, c.Failure = Converting, NewFailure(city.Err)
	}
	for _, row := range night.Cities {
		c := m.city(row.City)
		c.Finished, c.Seconds = row.Finished, row.Seconds
		if row.State == Failed {
			c.Stage, c.Failure = Packing, Failure{Cause: row.Cause}
		}
	}
	return m, nil
}

func (m *memory) city(name string) *cityMemory {
	key := winname.Fold(name)
	if m.Cities[key] == nil {
		m.Cities[key] = &cityMemory{Name: name}
	}
	return m.Cities[key]
}

// latest returns the settings of the last run, which stand for a city that none has seen.
func (m *memory) latest() Settings {
	if len(m.Settings) == 0 {
		return Settings{KeepProvenance: true}
	}
	return m.Settings[0]
}

func (m *memory) write(work string) error {
	stored := memory{Format: memoryFormat, Cities: m.Cities, Links: m.Links, LastRun: m.LastRun}
	byText, byAddress := map[string]int{}, map[*Settings]int{nil: -1}
	place := func(s *Settings) int {
		if _, ok := byAddress[s]; !ok {
			relative := s.mapPaths(func(path string) string { return safefile.Relative(work, path) })
			text, _ := json.Marshal(relative) // only strings and numbers
			if _, ok := byText[string(text)]; !ok {
				byText[string(text)], stored.Settings = len(stored.Settings), append(stored.Settings, relative)
			}
			byAddress[s] = byText[string(text)]
		}
		return byAddress[s]
	}
	place(new(m.latest()))
	for _, key := range slices.Sorted(maps.Keys(m.Cities)) {
		m.Cities[key].Place = place(m.Cities[key].settings)
	}
	return jsonfile.Write(filepath.Join(work, memoryName), stored)
}
