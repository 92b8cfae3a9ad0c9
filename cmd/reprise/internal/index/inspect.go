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
	"strings"
	"unicode"

	"golang.org/x/sync/errgroup"

	"github.com/lifeplay-revival/reprise/internal/hint"
	"github.com/lifeplay-revival/reprise/internal/names"
	"github.com/lifeplay-revival/reprise/internal/pack"
	"github.com/lifeplay-revival/reprise/internal/pack/catalog"
	"github.com/lifeplay-revival/reprise/internal/pack/mount"
)

// A candidate is a city's newest pack, and what reading it showed.
type candidate struct {
	catalog.Pack
	manifest     pack.Manifest
	city, source string
	credits      string // as a names.Key, which no wrapping or code page changes
	legacy       bool
	size         int64
	sha256       string

	withheld    bool
	err         error // why no index may have it
	otherEngine error // why it gets no new entry
}

func (c *candidate) zip() string { return filepath.Base(c.Path) }

// inspectAll reads the packs, several at a time. It needs no index, and so no lock.
func inspectAll(ctx context.Context, packs []catalog.Pack, opts Options) ([]*candidate, error) {
	var group errgroup.Group
	group.SetLimit(runtime.GOMAXPROCS(0))
	var candidates []*candidate
	for _, p := range packs {
		if ctx.Err() != nil {
			break
		}
		c := &candidate{Pack: p, withheld: opts.Withhold != nil && opts.Withhold(p.Path) != nil}
		candidates = append(candidates, c)
		group.Go(func() error {
			c.err = c.inspect(ctx, opts)
			return nil
		})
	}
	return candidates, cmp.Or(group.Wait(), ctx.Err())
}

func (c *candidate) inspect(ctx context.Context, opts Options) error {
	before, err := os.Stat(c.Path)
	if err != nil {
		return err
	}
	m, err := c.open(opts.EngineVersion)
	if err != nil {
		return err
	}
	defer m.Close()
	c.manifest, c.size = m.Manifest, m.ZipBytes
	provenance, err := m.Provenance(ctx, c.Version)
	if err != nil {
		return c.damaged(err)
	}
	c.city, c.source, c.legacy, c.credits = cityOf(provenance), provenance.Source, provenance.Legacy, names.Key(provenance.Credits)
	if c.withheld {
		return nil
	}
	if err := c.checkParts(m); err != nil {
		return err
	}
	if c.sha256, err = opts.Hashes.Sound(ctx, c.Path, func() error { return c.checkCRCs(ctx, m) }); err != nil {
		return err
	}
	// The hash must be that of the bytes that were tested.
	if after, err := os.Stat(c.Path); err != nil || after.Size() != before.Size() || !after.ModTime().Equal(before.ModTime()) {
		return hint.Wrap(fmt.Errorf("%s changed while it was read", c.Path), "run again once it is complete")
	}
	return nil
}

// open also opens a pack for another Unreal, since it may have its entry already.
func (c *candidate) open(engine string) (*mount.Mount, error) {
	m, err := mount.Open(c.Path, c.Name, engine)
	if err == nil {
		return m, nil
	}
	archive, openErr := pack.Open(c.Path, c.ID)
	if openErr != nil {
		return nil, err
	}
	defer archive.Close()
	c.otherEngine = hint.Wrap(
		fmt.Errorf("%s: the pack's EngineVersion is %s and the game's is %s, so it would crash the game",
			c.Path, archive.EngineVersion, cmp.Or(engine, pack.EngineVersion)),
		"cook it again, or give the game's version of Unreal with --engine-version")
	return mount.Open(c.Path, c.Name, archive.EngineVersion)
}

func (c *candidate) damaged(err error) error {
	return hint.Wrap(fmt.Errorf("%s is damaged: %w", c.Path, err), "get the file again, or make the pack again")
}

func (c *candidate) checkCRCs(ctx context.Context, m *mount.Mount) error {
	for _, member := range m.Members {
		if err := member.Content(ctx, io.Discard); err != nil {
			return c.damaged(fmt.Errorf("%s: %w", member.Name, err))
		}
	}
	return nil
}

// checkParts refuses the pack of a legacy map that doesn't ship exactly its data.
func (c *candidate) checkParts(m *mount.Mount) error {
	if !c.legacy || pack.CompareVersions(c.Version, pack.DataVersion) < 0 {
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
