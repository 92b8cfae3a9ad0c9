package recipe

import (
	"cmp"
	"context"
	"fmt"
	"slices"

	"github.com/lifeplay-revival/reprise/installer"
	"github.com/lifeplay-revival/reprise/internal/hint"
	"github.com/lifeplay-revival/reprise/internal/pack"
	"github.com/lifeplay-revival/reprise/internal/pack/catalog"
	"github.com/lifeplay-revival/reprise/internal/winname"
	"github.com/lifeplay-revival/reprise/recipe/internal/schema"
)

// BuildOptions shape the recipes of a Builder.
type BuildOptions struct {
	Packs            []string // folders of earlier packs
	Version          string   // by default DefaultVersion
	New              bool     // a city may start without a base
	GameVersion      string   // of a pack without a base; by default the newest in Packs
	Bytes            [2]int64 // the range of the pack's size before its new files; by default the base's ±2%
	ClassicLine      string   // by default odbl.ClassicLine
	AllowPlaceholder bool
	Cities           []string // all the cities in sight, so that two never claim one pack
}

// A Builder builds recipes. It is safe for concurrent use.
type Builder struct {
	opts   BuildOptions
	packs  *catalog.Catalog
	cities map[string][]string // by pack.CityKey
}

// CheckVersion says why no recipe can be built for that version, or returns nil.
func CheckVersion(version string) error {
	if err := pack.CheckVersion(version); err != nil {
		return err
	}
	if pack.CompareVersions(version, pack.DataVersion) < 0 {
		return fmt.Errorf("a recipe makes a pack of version %s or later, not %s", pack.DataVersion, version)
	}
	return nil
}

// NewBuilder lists the earlier packs.
func NewBuilder(opts BuildOptions) (*Builder, error) {
	opts.Version = cmp.Or(opts.Version, DefaultVersion)
	if err := CheckVersion(opts.Version); err != nil {
		return nil, err
	}
	packs, err := catalog.Scan(opts.Packs)
	if err != nil {
		return nil, err
	}
	b := &Builder{opts: opts, packs: packs, cities: map[string][]string{}}
	for _, city := range opts.Cities {
		b.cities[pack.CityKey(city)] = append(b.cities[pack.CityKey(city)], city)
	}
	return b, nil
}

// Notes tells of the zips in the folders of packs that were passed over.
func (b *Builder) Notes() []string { return b.packs.Notes }

// A Choice is what a city's recipe will start from and make.
type Choice struct {
	Skip        string // why the city gets no pack; if set, nothing else is
	Pack        installer.PackName
	Base        string // the path of the earlier pack, or "" for none
	NeedsEngine bool
	Released    string // the path of a pack that has this very version already, or ""
	Note        string
}

// Choose settles a city's base and its pack's name. It needs no conversion, and reads
// only the base's directory, so a night's cities can all be checked in a second.
func (b *Builder) Choose(ctx context.Context, city string) (Choice, error) {
	key := pack.CityKey(city)
	if slices.ContainsFunc(pack.BaseCities, func(base string) bool { return pack.CityKey(base) == key }) {
		return Choice{Skip: "it is a base city, which comes with the game"}, nil
	}
	for _, other := range b.cities[key] {
		if winname.Compare(other, city) != 0 {
			return Choice{}, hint.Wrap(fmt.Errorf("the cities %q and %q collide: they would get the same pack id or base", city, other),
				"rename one's .uasset and .uexp")
		}
	}
	var c Choice
	for _, p := range b.packs.Of(city) {
		switch pack.CompareVersions(p.Version, b.opts.Version) {
		case 1:
			return Choice{Skip: "it has a newer pack, " + p.Path}, nil
		case 0:
			c.Released = cmp.Or(c.Released, p.Path)
		default:
			return b.fromBase(ctx, c, p)
		}
	}
	if c.Released != "" && !b.opts.New {
		return Choice{Skip: "it has a pack of this version, " + c.Released}, nil
	}
	return b.fromNothing(c, city)
}

func (b *Builder) fromBase(ctx context.Context, c Choice, base catalog.Pack) (Choice, error) {
	c.Base, c.NeedsEngine = base.Path, schema.NeedsEngine(base.Version)
	c.Pack = installer.PackName{ID: base.ID, Version: b.opts.Version, GameVersion: base.GameVersion}
	if b.opts.GameVersion != "" && b.opts.GameVersion != base.GameVersion {
		c.Note = fmt.Sprintf("it keeps its base's game version, %s: --game-version is for new packs", base.GameVersion)
	}
	_, err := installer.CheckPack(ctx, base.Path, installer.CheckOptions{Name: installer.PackName{ID: base.ID, GameVersion: base.GameVersion}})
	return c, err
}

func (b *Builder) fromNothing(c Choice, city string) (Choice, error) {
	if !b.opts.New {
		return c, hint.New("no earlier pack was found",
			"give its folder with --packs, or pass --new to start one from scratch")
	}
	id, err := pack.NewID(city)
	if err != nil {
		return c, err
	}
	c.NeedsEngine = true
	c.Pack = installer.PackName{ID: id, Version: b.opts.Version, GameVersion: cmp.Or(b.opts.GameVersion, b.packs.NewestGame())}
	switch {
	case c.Pack.GameVersion == "":
		return c, hint.New("a new pack needs the game's version, and --packs holds none to take it from",
			"pass --game-version")
	case b.opts.GameVersion == "":
		c.Note = fmt.Sprintf("its game version is %s, the newest in --packs; --game-version sets another", c.Pack.GameVersion)
	}
	return c, pack.CheckVersion(c.Pack.GameVersion)
}
