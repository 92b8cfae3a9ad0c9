// Package hashcache remembers the SHA-256 of files by their size and time, as git's index
// does, so that a folder in which nothing changed is judged without being read.
package hashcache

import (
	"cmp"
	"context"
	"fmt"
	"maps"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"sync"

	"github.com/lifeplay-revival/reprise/internal/cli/hint"
	"github.com/lifeplay-revival/reprise/internal/jsonfile"
	"github.com/lifeplay-revival/reprise/internal/safefile"
)

// FileName is the name of a cache in its folder.
const FileName = "hashes.json"

const format = 1

// A Cache is safe for concurrent use. A nil Cache remembers nothing, and always reads.
type Cache struct {
	Lost error // why its file couldn't be read, or nil

	dir string

	mu      sync.Mutex
	entries map[string]entry // by path from dir
	changed bool
}

type stored struct {
	Format int              `json:"format"`
	Files  map[string]entry `json:"files"`
}

type entry struct {
	stamp
	SHA256 string `json:"sha256"`
	Sound  bool   `json:"sound,omitempty"`
}

type stamp struct {
	Bytes    int64 `json:"bytes"`
	Modified int64 `json:"modified_ns"`
}

// Open returns the cache kept in dir. One that is missing or can't be read is empty: it only saves time.
func Open(dir string) *Cache {
	c := &Cache{dir: dir, entries: map[string]entry{}}
	path := filepath.Join(dir, FileName)
	saved, statErr := stampOf(path)
	s, err := jsonfile.Read[stored](path, format)
	c.Lost = cmp.Or(statErr, err)
	if c.Lost != nil {
		c.changed = true
		return c
	}
	for key, e := range s.Files {
		// A file as recent as the cache could have changed again within one tick of the clock.
		if e.Modified < saved.Modified {
			c.entries[key] = e
		}
	}
	return c
}

func stampOf(paths ...string) (s stamp, err error) {
	for _, path := range paths {
		info, err := os.Stat(path)
		if err != nil {
			return s, err
		}
		if !info.Mode().IsRegular() {
			return s, fmt.Errorf("%s is no ordinary file", path)
		}
		s = stamp{s.Bytes + info.Size(), max(s.Modified, info.ModTime().UnixNano())}
	}
	return s, nil
}

const keySeparator = "|"

func (c *Cache) key(paths ...string) string {
	var relative []string
	for _, path := range paths {
		relative = append(relative, safefile.Relative(c.dir, path))
	}
	return strings.Join(relative, keySeparator)
}

// Hash returns the SHA-256 of files laid end to end. It reads them only if their size or time is not on record.
func (c *Cache) Hash(ctx context.Context, paths ...string) (string, error) {
	e, err := c.entry(ctx, paths...)
	return e.SHA256, err
}

func (c *Cache) entry(ctx context.Context, paths ...string) (entry, error) {
	before, err := stampOf(paths...)
	if err != nil {
		return entry{}, err
	}
	known := c.get(paths...)
	if known.SHA256 != "" && known.stamp == before {
		return known, nil
	}
	sum, _, err := safefile.Hash(ctx, paths...)
	if err != nil {
		return entry{}, err
	}
	if after, err := stampOf(paths...); err != nil || after != before {
		return entry{}, hint.Wrap(fmt.Errorf("%s changed while it was read", paths[0]), "run again once it is complete")
	}
	e := entry{before, sum, known.Sound && known.SHA256 == sum}
	c.put(e, paths...)
	return e, nil
}

// Record takes the hash of a file that the caller has just written.
func (c *Cache) Record(path, sha256 string) { c.record(path, sha256, false) }

// RecordSound is Record for a pack that has also passed the test that Sound would run.
func (c *Cache) RecordSound(path, sha256 string) { c.record(path, sha256, true) }

func (c *Cache) record(path, sha256 string, sound bool) {
	if s, err := stampOf(path); err == nil {
		c.put(entry{s, sha256, sound}, path)
	}
}

// Sound returns a pack's hash once test has passed on it. A pack that has passed is not tested again until it changes.
func (c *Cache) Sound(ctx context.Context, path string, test func() error) (string, error) {
	e, err := c.entry(ctx, path)
	if err != nil || e.Sound {
		return e.SHA256, err
	}
	if err := test(); err != nil {
		return "", err
	}
	e.Sound = true
	c.put(e, path)
	return e.SHA256, nil
}

func (c *Cache) get(paths ...string) entry {
	if c == nil {
		return entry{}
	}
	key := c.key(paths...)
	c.mu.Lock()
	defer c.mu.Unlock()
	return c.entries[key]
}

func (c *Cache) put(e entry, paths ...string) {
	if c == nil {
		return
	}
	key := c.key(paths...)
	c.mu.Lock()
	defer c.mu.Unlock()
	c.entries[key], c.changed = e, true
}

// Save writes the cache if it has changed, less the files that are gone.
func (c *Cache) Save() error {
	c.mu.Lock()
	defer c.mu.Unlock()
	if !c.changed {
		return nil
	}
	maps.DeleteFunc(c.entries, func(key string, _ entry) bool {
		return slices.ContainsFunc(strings.Split(key, keySeparator), func(path string) bool {
			return !safefile.Exists(safefile.Resolve(c.dir, path))
		})
	})
	c.changed = false
	return jsonfile.Write(filepath.Join(c.dir, FileName), stored{format, c.entries})
}
