package records

import (
	"encoding/json"
	"errors"
	"fmt"
	"io/fs"
	"maps"
	"path/filepath"
	"slices"
	"time"

	"github.com/lifeplay-revival/reprise/cmd/reprise/internal/hashcache"
	"github.com/lifeplay-revival/reprise/cmd/reprise/internal/options"
	"github.com/lifeplay-revival/reprise/internal/jsonfile"
	"github.com/lifeplay-revival/reprise/internal/names"
	"github.com/lifeplay-revival/reprise/internal/safefile"
)

const (
	memoryName   = "state.json"
	memoryFormat = 2
)

// A Memory is the content of state.json.
type Memory struct {
	Options options.Values    // of a city that no run has seen
	Cities  map[string]*City  // by folded name
	Links   map[string]string // the hash of the pack that each was last published for
	LastRun LastRun
	Tables  []string // a copy of those in night.json
}

// A storedMemory is state.json, in the work folder.
type storedMemory struct {
	Format int `json:"format"`
	// Options are the folder's, then those that some city has. Their paths start from the work folder.
	Options  []options.Values  `json:"options"`
	Settings []format1Settings `json:"settings,omitempty"` // format 1 has these instead
	Cities   map[string]City   `json:"cities"`             // by folded name
	Links    map[string]string `json:"links,omitempty"`
	LastRun  LastRun           `json:"last_run"`
	Tables   []string          `json:"table_sha256,omitempty"`
}

// A City is what is remembered of one.
type City struct {
	Name    string  `json:"name"`
	Place   int     `json:"settings"` // in Options, or -1
	Stage   Stage   `json:"failed_at,omitempty"`
	Failure Failure `json:"failure,omitzero"`
	// FailedWith is the hash of the stage's inputs: the failure is obsolete once they change.
	FailedWith string    `json:"failed_with,omitempty"`
	Recook     string    `json:"recook,omitempty"` // the version that --recook has set aside, until it is cooked
	Finished   time.Time `json:"finished,omitzero"`
	Seconds    int       `json:"seconds,omitempty"`

	Options options.Values `json:"-"` // nil if no run has told; never changed in place
}

// LastRun is what a run leaves for the morning.
type LastRun struct {
	Unfinished bool      `json:"unfinished,omitempty"`
	Remaining  []string  `json:"remaining,omitempty"`
	Problems   []Problem `json:"problems,omitempty"`
	Notes      []string  `json:"notes,omitempty"`
}

// readMemory returns what a folder remembers. If state.json is lost, it says so in note, and goes by the other records.
func readMemory(work string, night Night) (m *Memory, note string, err error) {
	path := filepath.Join(work, memoryName)
	stored, err := jsonfile.Read[storedMemory](path, memoryFormat)
	switch {
	case err == nil:
		return stored.memory(work), "", nil
	case errors.Is(err, jsonfile.ErrNewer):
		return nil, "", err
	case night.Memory != nil:
		return night.Memory.memory(work), lostNote(path, err, "the copy in "+NightName), nil
	case errors.Is(err, fs.ErrNotExist) && !safefile.Exists(filepath.Join(work, hashcache.FileName)):
		return memoryOfRuns(work, night), "", nil // a new folder, or one of the first release
	}
	return memoryOfRuns(work, night), lostNote(path, err, "what the conversions and the recipes say"), nil
}

func lostNote(path string, err error, from string) string {
	fate := "damaged"
	if errors.Is(err, fs.ErrNotExist) {
		fate = "missing"
	}
	return fmt.Sprintf("%s is %s, and is made again from %s", path, fate, from)
}

func (s storedMemory) memory(work string) *Memory {
	var all []options.Values
	resolve := func(path string) string { return safefile.Resolve(work, path) }
	for _, values := range s.Options {
		all = append(all, values.MapPaths(resolve))
	}
	for _, settings := range s.Settings {
		all = append(all, settings.values(resolve))
	}
	m := &Memory{Cities: map[string]*City{}, Links: map[string]string{}, LastRun: s.LastRun, Tables: s.Tables}
	maps.Copy(m.Links, s.Links)
	if len(all) > 0 {
		m.Options = all[0].ForNewCities()
	}
	for key, c := range s.Cities {
		if 0 <= c.Place && c.Place < len(all) {
			c.Options = all[c.Place]
		}
		m.Cities[key] = &c
	}
	return m
}

func (m *Memory) stored(work string) *storedMemory {
	s := &storedMemory{Format: memoryFormat, Cities: map[string]City{}, Links: m.Links, LastRun: m.LastRun, Tables: m.Tables}
	places := map[string]int{}
	place := func(values options.Values) int {
		text, _ := json.Marshal(values) // only strings
		if _, ok := places[string(text)]; !ok {
			places[string(text)] = len(s.Options)
			s.Options = append(s.Options, values.MapPaths(func(path string) string { return safefile.Relative(work, path) }))
		}
		return places[string(text)]
	}
	place(m.Options)
	for _, key := range slices.Sorted(maps.Keys(m.Cities)) {
		c := *m.Cities[key]
		c.Place = -1
		if c.Options != nil {
			c.Place = place(c.Options)
		}
		s.Cities[key] = c
	}
	return s
}

// City returns what is remembered of a city, to be changed.
func (m *Memory) City(name string) *City {
	key := names.Fold(name)
	if m.Cities[key] == nil {
		m.Cities[key] = &City{Name: name}
	}
	return m.Cities[key]
}

// Of returns what is remembered of a city, if anything.
func (m *Memory) Of(name string) (c City) {
	if known := m.Cities[names.Fold(name)]; known != nil {
		c = *known
	}
	if c.Options == nil {
		c.Options = m.Options
	}
	return c
}
