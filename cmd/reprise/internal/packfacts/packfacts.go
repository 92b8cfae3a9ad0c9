// Package packfacts remembers what was read from inside packs, by their hashes, so that an
// unchanged pack isn't even opened.
package packfacts

import (
	"maps"
	"path/filepath"
	"sync"

	"github.com/lifeplay-revival/reprise/internal/jsonfile"
	"github.com/lifeplay-revival/reprise/internal/pack/cooked"
)

const (
	fileName = "pack-facts.json"
	// A change in the tests that a Pack has passed needs a new format.
	format = 1
)

// A Pack is what the index needs from the texts of a pack that has passed its tests.
type Pack struct {
	City          string `json:"city,omitempty"`
	Title         string `json:"title,omitempty"`
	EngineVersion string `json:"engine_version,omitempty"`
	Source        string `json:"source,omitempty"`
	Legacy        bool   `json:"legacy,omitempty"`
	Uncounted     bool   `json:"uncounted,omitempty"`
	Credits       string `json:"credits,omitempty"` // as a names.Key, which no wrapping or code page changes
}

type stored struct {
	Format int                     `json:"format"`
	Packs  map[string]Pack         `json:"packs"`            // by hash and file name
	Cooked map[string]cooked.Facts `json:"cooked,omitempty"` // by hash, whatever the verdict
}

// A Cache is safe for concurrent use.
type Cache struct {
	dir string

	mu      sync.Mutex
	stored  stored
	used    map[string]bool // the keys of Cooked that were asked for
	changed bool
}

// Open returns the cache kept in dir, or for "" one that is never saved.
// One that is missing or can't be read is empty: it only saves time.
func Open(dir string) *Cache {
	c := &Cache{dir: dir, stored: stored{format, map[string]Pack{}, map[string]cooked.Facts{}}, used: map[string]bool{}}
	if dir == "" {
		return c
	}
	if s, err := jsonfile.Read[stored](filepath.Join(dir, fileName), format); err == nil && s.Format == format {
		maps.Copy(c.stored.Packs, s.Packs)
		maps.Copy(c.stored.Cooked, s.Cooked)
	}
	return c
}

// Packs returns those that were last given to Keep.
func (c *Cache) Packs() map[string]Pack {
	c.mu.Lock()
	defer c.mu.Unlock()
	return c.stored.Packs
}

// Cooked returns the facts of a pack's cooked files, if they are known.
func (c *Cache) Cooked(sha256 string) (cooked.Facts, bool) {
	c.mu.Lock()
	defer c.mu.Unlock()
	c.used[sha256] = true
	facts := c.stored.Cooked[sha256]
	return facts, facts.Format == cooked.Format
}

// SetCooked records the facts of a pack's cooked files.
func (c *Cache) SetCooked(sha256 string, facts cooked.Facts) {
	c.mu.Lock()
	defer c.mu.Unlock()
	c.stored.Cooked[sha256], c.used[sha256], c.changed = facts, true, true
}

// Keep is for a run that has looked at every pack. It forgets all but packs, and the cooked files that the run asked for.
func (c *Cache) Keep(packs map[string]Pack) {
	c.mu.Lock()
	defer c.mu.Unlock()
	had := len(c.stored.Cooked)
	maps.DeleteFunc(c.stored.Cooked, func(sha256 string, _ cooked.Facts) bool { return !c.used[sha256] })
	c.changed = c.changed || len(c.stored.Cooked) < had || !maps.Equal(c.stored.Packs, packs)
	c.stored.Packs = packs
}

// Save writes the cache if it has changed. A failure only costs the next run time.
func (c *Cache) Save() {
	c.mu.Lock()
	defer c.mu.Unlock()
	if c.changed && c.dir != "" {
		c.changed = jsonfile.Write(filepath.Join(c.dir, fileName), c.stored) != nil
	}
}
