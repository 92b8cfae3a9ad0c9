package campaign

import (
	"context"
	"errors"
	"fmt"
	"maps"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"sync"
	"time"

	"github.com/lifeplay-revival/reprise/convert"
	"github.com/lifeplay-revival/reprise/internal/cli/hint"
	"github.com/lifeplay-revival/reprise/internal/jsonfile"
	"github.com/lifeplay-revival/reprise/internal/pack"
	"github.com/lifeplay-revival/reprise/internal/safefile"
)

const (
	cacheName = "cache.json"
	// cacheFormat goes up when pack.Check becomes stricter, so that every pack is checked again.
	cacheFormat = 1
)

// A cache remembers what was learnt by reading large files, so that a folder in which nothing has
// changed is judged without reading them. Like git's index, it goes by each file's size and time.
// It is safe for concurrent use, and losing it costs only time.
type cache struct {
	dir string // absolute

	mu      sync.Mutex
	stored  storedCache
	changed bool
}

type storedCache struct {
	Format int                   `json:"format"`
	Files  map[string]cachedFile `json:"files"`  // by path from the work folder
	Checks map[string]verdict    `json:"checks"` // by the zip's hash, its name and the Unreal that it was checked for
	// Misfits holds the hashes of the packs that each Mega link was tried on in vain.
	Misfits map[string][]string `json:"mega_misfits"`
}

type cachedFile struct {
	Stamp    string    `json:"stamp"`
	Modified time.Time `json:"modified"`
	SHA256   string    `json:"sha256"`
}

// A verdict is the result of pack.Check.
type verdict struct {
	Checked   pack.Checked   `json:"checked,omitzero"`
	Fault     string         `json:"fault,omitempty"`
	Next      string         `json:"next,omitempty"`
	FaultKind pack.FaultKind `json:"fault_kind,omitempty"`
}

func openCache(work string) *cache {
	dir, _ := filepath.Abs(work)
	c := &cache{dir: dir}
	path := filepath.Join(dir, cacheName)
	info, statErr := os.Stat(path)
	stored, err := jsonfile.Read[storedCache](path, cacheFormat)
	if statErr != nil || err != nil || stored.Format != cacheFormat || stored.Files == nil || stored.Checks == nil || stored.Misfits == nil {
		c.stored = storedCache{cacheFormat, map[string]cachedFile{}, map[string]verdict{}, map[string][]string{}}
		return c
	}
	// A file as recent as the cache could have changed again within one tick of the clock.
	maps.DeleteFunc(stored.Files, func(_ string, f cachedFile) bool { return !f.Modified.Before(info.ModTime()) })
	c.stored = stored
	return c
}

func stampOf(path string) (cachedFile, error) {
	info, err := os.Stat(path)
	if err != nil {
		return cachedFile{}, err
	}
	if !info.Mode().IsRegular() {
		return cachedFile{}, fmt.Errorf("%s is not an ordinary file", path)
	}
	return cachedFile{Stamp: fmt.Sprint(info.Size(), info.ModTime().UnixNano()), Modified: info.ModTime()}, nil
}

// known returns the hash on record for a file that still has that stamp, or "".
func (c *cache) known(key, stamp string) string {
	c.mu.Lock()
	defer c.mu.Unlock()
	if f := c.stored.Files[key]; f.Stamp == stamp {
		return f.SHA256
	}
	return ""
}

func (c *cache) change(apply func(*storedCache)) {
	c.mu.Lock()
	defer c.mu.Unlock()
	apply(&c.stored)
	c.changed = true
}

// hash returns the SHA-256 of a file.
func (c *cache) hash(ctx context.Context, path string) (string, error) {
	before, err := stampOf(path)
	if err != nil {
		return "", err
	}
	if sum := c.known(safefile.Relative(c.dir, path), before.Stamp); sum != "" {
		return sum, nil
	}
	sum, _, err := safefile.Hash(ctx, path)
	if err != nil {
		return "", safefile.ExplainRead(err)
	}
	return sum, c.setHash(path, before, sum)
}

func (c *cache) setHash(path string, before cachedFile, sum string) error {
	if after, err := stampOf(path); err != nil || after.Stamp != before.Stamp {
		return hint.Wrap(fmt.Errorf("%s changed while it was read", path), "run again once it is complete")
	}
	before.SHA256 = sum
	c.change(func(s *storedCache) { s.Files[safefile.Relative(c.dir, path)] = before })
	return nil
}

// wrote records the hash of a file that was just written.
func (c *cache) wrote(path, sum string) {
	if stamp, err := stampOf(path); err == nil {
		_ = c.setHash(path, stamp, sum)
	}
}

// sourceKey also names the city, since one zip of zips holds many.
func (c *cache) sourceKey(city convert.Found) string {
	return safefile.Relative(c.dir, city.Input) + "|" + city.Name
}

// sourceHash returns the hash of a city's source. Unless read is set, it returns "" rather than read it.
func (c *cache) sourceHash(ctx context.Context, city convert.Found, read bool) (string, error) {
	sum := c.known(c.sourceKey(city), city.Stamp())
	if sum != "" || !read {
		return sum, nil
	}
	sum, err := city.SHA256(ctx)
	if err == nil {
		c.setSourceHash(city, sum)
	}
	return sum, err
}

func (c *cache) setSourceHash(city convert.Found, sum string) {
	c.change(func(s *storedCache) { s.Files[c.sourceKey(city)] = cachedFile{city.Stamp(), city.Modified, sum} })
}

func (c *cache) recipeKey(path string) string { return safefile.Relative(c.dir, path) + "|digest" }

// recipeDigest returns the digest on record for a recipe that still has that stamp, or "".
func (c *cache) recipeDigest(path string, stamp cachedFile) string {
	return c.known(c.recipeKey(path), stamp.Stamp)
}

// setRecipeDigest records the digest of a recipe, under the stamp that it had before it was read.
func (c *cache) setRecipeDigest(path string, stamp cachedFile, digest string) {
	if c.recipeDigest(path, stamp) != digest {
		stamp.SHA256 = digest
		c.change(func(s *storedCache) { s.Files[c.recipeKey(path)] = stamp })
	}
}

func checkKey(sum string, opts pack.CheckOptions) string {
	return fmt.Sprint(sum, " ", opts.Name, " ", majorAndMinor(opts.Unreal))
}

// check is pack.Check. It returns the zip's hash even with a *pack.Fault.
func (c *cache) check(ctx context.Context, path string, opts pack.CheckOptions) (pack.Checked, error) {
	before, err := stampOf(path)
	if err != nil {
		return pack.Checked{}, err
	}
	sum := c.known(safefile.Relative(c.dir, path), before.Stamp)
	c.mu.Lock()
	v, known := c.stored.Checks[checkKey(sum, opts)]
	c.mu.Unlock()
	if !known {
		v, err = c.checkAgain(ctx, path, before, opts)
	}
	if err == nil && v.Fault != "" {
		err = &pack.Fault{Path: path, Kind: v.FaultKind, Err: hint.New(v.Fault, v.Next)}
	}
	return v.Checked, err
}

func (c *cache) checkAgain(ctx context.Context, path string, before cachedFile, opts pack.CheckOptions) (v verdict, err error) {
	v.Checked, err = pack.Check(ctx, path, opts)
	if fault, isFault := errors.AsType[*pack.Fault](err); isFault {
		v.Fault, v.Next = hint.Split(fault.Err)
		v.FaultKind = fault.Kind
		v.Checked.SHA256, v.Checked.Bytes, err = safefile.Hash(ctx, path)
	}
	if err == nil {
		err = c.setHash(path, before, v.Checked.SHA256)
	}
	if err == nil {
		c.setVerdict(opts, v)
	}
	return v, err
}

func (c *cache) setVerdict(opts pack.CheckOptions, v verdict) {
	// ODbL.txt is the longest of a pack's texts, and nothing needs it again.
	v.Checked.Notice = ""
	c.change(func(s *storedCache) { s.Checks[checkKey(v.Checked.SHA256, opts)] = v })
}

// IsMisfit reports whether a Mega link was tried on a pack, and didn't fit.
func (c *cache) IsMisfit(link, sha256 string) bool {
	c.mu.Lock()
	defer c.mu.Unlock()
	return slices.Contains(c.stored.Misfits[link], sha256[:12])
}

// SetMisfits replaces the list of the packs that a Mega link doesn't fit.
func (c *cache) SetMisfits(link string, sha256s []string) {
	var short []string
	for _, sum := range sha256s {
		short = append(short, sum[:12])
	}
	c.change(func(s *storedCache) { s.Misfits[link] = short })
}

// save writes the cache if it has changed, without the files that are gone.
func (c *cache) save() error {
	c.mu.Lock()
	defer c.mu.Unlock()
	if !c.changed {
		return nil
	}
	hashes := map[string]bool{}
	for key, f := range c.stored.Files {
		path, _, _ := strings.Cut(key, "|")
		if safefile.Exists(safefile.Resolve(c.dir, path)) {
			hashes[f.SHA256] = true
		} else {
			delete(c.stored.Files, key)
		}
	}
	maps.DeleteFunc(c.stored.Checks, func(_ string, v verdict) bool { return !hashes[v.Checked.SHA256] })
	c.changed = false
	return safefile.Explain(jsonfile.Write(filepath.Join(c.dir, cacheName), c.stored))
}
