package index

import (
	"cmp"
	"context"
	"encoding/json"
	"fmt"
	"io"
	"os"
	"path/filepath"
	"runtime"
	"slices"
	"strings"
	"unicode"

	"golang.org/x/sync/errgroup"

	"github.com/lifeplay-revival/reprise/cmd/reprise/internal/hashcache"
	"github.com/lifeplay-revival/reprise/cmd/reprise/internal/packfacts"
	"github.com/lifeplay-revival/reprise/internal/cli/hint"
	"github.com/lifeplay-revival/reprise/internal/names"
	"github.com/lifeplay-revival/reprise/internal/pack"
	"github.com/lifeplay-revival/reprise/internal/pack/catalog"
	"github.com/lifeplay-revival/reprise/internal/pack/cook"
	"github.com/lifeplay-revival/reprise/internal/pack/cooked"
	"github.com/lifeplay-revival/reprise/internal/pack/mount"
)

// A candidate is a city's newest pack, and what reading it showed.
type candidate struct {
	catalog.Pack
	facts  packfacts.Pack
	cooked cooked.Facts
	info   os.FileInfo
	size   int64
	sha256 string

	verdict Verdict
	err     error // why no index may have it
}

func (c *candidate) zip() string { return filepath.Base(c.Path) }

// factsKey has the zip's name too, since the tests compare it with the content.
func (c *candidate) factsKey() string { return c.sha256 + " " + c.zip() }

// inspectAll reads the packs, several at a time. It needs no index, and so no lock.
func inspectAll(ctx context.Context, packs []catalog.Pack, opts Options) ([]*candidate, error) {
	var group errgroup.Group
	group.SetLimit(runtime.GOMAXPROCS(0))
	cache := cmp.Or(opts.Facts, packfacts.Open(""))
	known := cache.Packs()
	var candidates []*candidate
	for _, p := range packs {
		if ctx.Err() != nil {
			break
		}
		c := &candidate{Pack: p}
		if opts.Verdicts != nil {
			c.verdict = opts.Verdicts(p.Path)
		}
		candidates = append(candidates, c)
		group.Go(func() error {
			c.err = c.inspect(ctx, opts.Hashes, known)
			return nil
		})
	}
	if err := cmp.Or(group.Wait(), ctx.Err()); err != nil {
		return nil, err
	}
	if !opts.DryRun {
		cache.Keep(passedFacts(candidates))
		cache.Save()
	}
	return candidates, nil
}

func passedFacts(packs []*candidate) map[string]packfacts.Pack {
	passed := map[string]packfacts.Pack{}
	for _, c := range packs {
		if c.err == nil && c.verdict.Withheld == nil {
			passed[c.factsKey()] = c.facts
		}
	}
	return passed
}

func (c *candidate) inspect(ctx context.Context, hashes *hashcache.Cache, known map[string]packfacts.Pack) error {
	before, err := os.Stat(c.Path)
	if err != nil {
		return err
	}
	c.info, c.size = before, before.Size()
	passed := false
	if len(known) > 0 && c.verdict.Withheld == nil {
		c.sha256, err = hashes.Hash(ctx, c.Path)
		if err != nil {
			return err
		}
		c.facts, passed = known[c.factsKey()]
	}
	if !passed {
		if err := c.read(ctx, hashes); err != nil {
			return err
		}
	}
	if c.verdict.Withheld == nil {
		c.cooked, err = cook.Facts(ctx, c.Path, c.sha256)
		if err != nil {
			return hint.Wrap(err, getAgain)
		}
	}
	// The size and the hash must be those of the bytes that were tested.
	if after, err := os.Stat(c.Path); err != nil || after.Size() != before.Size() || !after.ModTime().Equal(before.ModTime()) {
		return hint.Wrap(fmt.Errorf("%s changed while it was read", c.Path), "run again once it is complete")
	}
	return nil
}

// read takes a pack's facts and, unless it is withheld, tests and hashes it.
func (c *candidate) read(ctx context.Context, hashes *hashcache.Cache) error {
	archive, err := pack.Open(c.Path, c.ID)
	if err != nil {
		return err
	}
	defer archive.Close()
	// Any version of Unreal will do here, since the pack may have its entry already.
	m, err := mount.Open(c.Path, c.Name, archive.EngineVersion)
	if err != nil {
		return err
	}
	defer m.Close()
	p, err := m.Provenance(ctx, c.Version)
	if err != nil {
		return c.damaged(err)
	}
	c.facts = packfacts.Pack{
		City: cityOf(p), Title: m.Title, EngineVersion: m.EngineVersion, Source: p.Source,
		Legacy: p.Legacy, Uncounted: p.Uncounted, Credits: names.Key(p.Credits),
	}
	if c.verdict.Withheld != nil {
		return nil
	}
	if err := c.checkParts(m); err != nil {
		return err
	}
	c.sha256, err = hashes.Sound(ctx, c.Path, func() error { return c.checkCRCs(ctx, m) })
	return err
}

const getAgain = "get the file again, or make the pack again"

func (c *candidate) damaged(err error) error {
	return hint.Wrap(fmt.Errorf("%s is damaged: %w", c.Path, err), getAgain)
}

// checkCRCs leaves out the cooked files, whose CRCs are checked as their facts are read.
func (c *candidate) checkCRCs(ctx context.Context, m *mount.Mount) error {
	cookedFiles := cooked.InMount(m)
	for _, member := range m.Members {
		if slices.ContainsFunc(cookedFiles, func(f cooked.File) bool { return f.Name == member.Name }) {
			continue
		}
		if err := member.Content(ctx, io.Discard); err != nil {
			return c.damaged(fmt.Errorf("%s: %w", member.Name, err))
		}
	}
	return nil
}

// checkParts refuses the pack of a legacy map that doesn't ship exactly its data.
func (c *candidate) checkParts(m *mount.Mount) error {
	if !c.facts.Legacy || pack.CompareVersions(c.Version, pack.DataVersion) < 0 {
		return nil
	}
	var faults []string
	for _, part := range pack.Parts(c.Version) {
		switch found := len(m.FindPart(part)); {
		case found == 0:
			faults = append(faults, "lacks "+part.Label)
		case found > 1 && part.Origin == pack.FromData:
			faults = append(faults, fmt.Sprintf("holds %d GeoJSON files, where a pack holds one", found))
		}
	}
	if len(faults) == 0 {
		return nil
	}
	return hint.Wrap(fmt.Errorf("%s, the pack of a legacy map, %s", c.Path, strings.Join(faults, " and ")), "make the pack again")
}

// cityOf returns the name that a pack's GeoJSON gives itself. The file's own name, which
// a zip may store in any code page, serves only when there is none.
func cityOf(p mount.Provenance) string {
	if p.GeoJSON == nil {
		return ""
	}
	r, err := p.GeoJSON.Open()
	if err != nil {
		return p.City()
	}
	defer r.Close()
	return cmp.Or(collectionName(r), p.City())
}

// collectionName returns the "name" that a GeoJSON has before its features, or "".
func collectionName(r io.Reader) string {
	const maxHeadBytes, maxNameBytes = 64 << 10, 255
	d := json.NewDecoder(io.LimitReader(r, maxHeadBytes))
	if start, _ := d.Token(); start != json.Delim('{') {
		return ""
	}
	for {
		key, err := d.Token()
		var value json.RawMessage
		if err != nil || key == "features" || d.Decode(&value) != nil {
			return ""
		}
		var name string
		if key == "name" && json.Unmarshal(value, &name) == nil && len(name) <= maxNameBytes && !strings.ContainsFunc(name, unicode.IsControl) {
			return strings.TrimSpace(name)
		}
	}
}
