package recipe

import (
	"cmp"
	"context"
	"fmt"
	"path/filepath"
	"slices"

	"github.com/lifeplay-revival/reprise/internal/cli/hint"
	"github.com/lifeplay-revival/reprise/internal/names"
	"github.com/lifeplay-revival/reprise/internal/pack"
	"github.com/lifeplay-revival/reprise/internal/pack/catalog"
	"github.com/lifeplay-revival/reprise/internal/pack/cook"
	"github.com/lifeplay-revival/reprise/recipe/internal/schema"
)

// BuildOptions configure the recipes of a Builder.
type BuildOptions struct {
	Packs            []string // folders of earlier packs
	Bases            []string // further packs, which count only as bases; one of this very version stands in for Previous
	Version          string   // by default DefaultVersion
	New              bool     // a city may start without a base
	GameVersion      string   // of a pack without a base; by default the newest in Packs
	ForGame          string   // the game's build to cook for, whichever one the base is for
	EngineVersion    string   // the Unreal that the pack must be for; by default pack.EngineVersion
	Bytes            [2]int64 // the range of the pack's size before its new files; by default, or if both are -1, the base's ±2%
	ClassicLine      string   // by default odbl.ClassicLine
	InheritedText    string   // replaces odbl.InheritedMap in CREDITS.txt
	LicenceText      string   // by default the base's LICENCE.txt, else odbl.PackLicence
	AllowPlaceholder bool
	Cities           []string // all the cities in sight, so that two never claim one pack

	// Previous is the saved recipe that a new one would replace. An option that is not set is as it was for that one.
	Previous *Recipe
	// Skipped are the recipes of earlier versions, oldest first, whose packs can't be bases. A new
	// recipe takes their wording and their game, as it would have from their packs.
	Skipped []*Recipe
	// KeepCompressed makes a recipe hold on to what Build compressed, up to 16 MiB, until it is run.
	KeepCompressed bool
	// Hash, if set, gives the SHA-256 of files laid end to end, as a cache could.
	Hash func(ctx context.Context, paths ...string) (string, error)
}

// A Builder builds recipes. It is safe for concurrent use.
type Builder struct {
	opts   BuildOptions
	packs  *catalog.Catalog
	cities map[string][]string // by pack.CityKey
	// finishedSource is the source of the finished pack that stands in for Previous.
	finishedSource string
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
	if err := CheckVersion(cmp.Or(opts.Version, DefaultVersion)); err != nil {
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
	return b.With(opts), nil
}

// With returns a Builder that has b's Packs and Cities, without listing them again, and otherwise opts.
func (b *Builder) With(opts BuildOptions) *Builder {
	opts.Packs, opts.Version = b.opts.Packs, cmp.Or(opts.Version, DefaultVersion)
	return &Builder{opts: opts, packs: b.packs, cities: b.cities}
}

// Notes tells of the zips in the folders of packs that were passed over.
func (b *Builder) Notes() []string { return b.packs.Notes }

// A Choice is what a city's recipe will start from and make.
type Choice struct {
	Skip        string // why the city gets no pack; if set, nothing else is
	Pack        pack.Name
	Base        string // the path of the earlier pack, or "" for none
	NeedsEngine bool   // a caller may set it, to cook the city whatever its base
	Released    string // the path of a pack that has this very version already, or ""
	Note        string
}

// Choose settles a city's base and its pack's name. It needs no conversion, and reads
// only the directories and the texts of packs, so a night's cities can all be checked in a second.
func (b *Builder) Choose(ctx context.Context, city string) (Choice, error) {
	if err := ctx.Err(); err != nil {
		return Choice{}, err
	}
	key := pack.CityKey(city)
	if slices.ContainsFunc(pack.BaseCities, func(base string) bool { return pack.CityKey(base) == key }) {
		return Choice{Skip: "it is a base city, which comes with the game"}, nil
	}
	for _, other := range b.cities[key] {
		if names.Compare(other, city) != 0 {
			return Choice{}, hint.Wrap(fmt.Errorf("the cities %q and %q collide: they would get the same pack id or base", city, other),
				"rename one's .uasset and .uexp")
		}
	}
	var c Choice
	b = b.inherit(ctx, city)
	for _, p := range b.packsOf(city) {
		switch pack.CompareVersions(p.Version, b.opts.Version) {
		case 1:
			return Choice{Skip: "it has a newer pack, " + p.Path}, nil
		case 0:
			c.Released = cmp.Or(c.Released, p.Path)
		default:
			return b.fromBase(c, city, p)
		}
	}
	if c.Released != "" && !b.opts.New {
		return Choice{Skip: "it has a pack of this version, " + c.Released}, nil
	}
	return b.fromNothing(c, city)
}

// packsOf returns a city's packs, newest first. Of two with one version, that of Bases comes first.
func (b *Builder) packsOf(city string) []catalog.Pack {
	packs := slices.DeleteFunc(b.ownPacks(city), func(p catalog.Pack) bool { return pack.CompareVersions(p.Version, b.opts.Version) >= 0 })
	packs = append(packs, b.packs.Of(city)...)
	slices.SortStableFunc(packs, func(x, y catalog.Pack) int { return pack.CompareVersions(y.Version, x.Version) })
	return packs
}

func (b *Builder) olderPacks(city, version string) []catalog.Pack {
	return slices.DeleteFunc(b.packsOf(city), func(p catalog.Pack) bool { return pack.CompareVersions(p.Version, version) >= 0 })
}

// ownPacks returns a city's packs in Bases.
func (b *Builder) ownPacks(city string) (packs []catalog.Pack) {
	for _, path := range b.opts.Bases {
		if name, err := pack.ParseName(filepath.Base(path)); err == nil && pack.IDKey(name.ID) == pack.CityKey(city) {
			packs = append(packs, catalog.Pack{Name: name, Path: path})
		}
	}
	return packs
}

func (b *Builder) fromBase(c Choice, city string, base catalog.Pack) (Choice, error) {
	c.Pack = pack.Name{ID: base.ID, Version: b.opts.Version, GameVersion: cmp.Or(b.opts.ForGame, base.GameVersion)}
	c.Base, c.NeedsEngine = base.Path, schema.NeedsEngine(base.Version) || c.Pack.GameVersion != base.GameVersion || b.cookedOn(city, base.Path)
	if b.opts.GameVersion != "" && b.opts.ForGame == "" && b.opts.GameVersion != base.GameVersion {
		c.Note = fmt.Sprintf("it keeps its base's game version, %s: --game-version is for new packs", base.GameVersion)
	}
	m, err := openBase(base.Path, b.opts.EngineVersion, c.NeedsEngine)
	if err == nil {
		m.Close()
	}
	return c, err
}

func (b *Builder) fromNothing(c Choice, city string) (Choice, error) {
	if !b.opts.New {
		return c, hint.Wrap(cook.ErrNoBase, "give its folder with --packs, or pass --new to start one from scratch")
	}
	id, err := pack.NewID(city)
	if err != nil {
		return c, err
	}
	c.NeedsEngine = true
	c.Pack = pack.Name{ID: id, Version: b.opts.Version, GameVersion: cmp.Or(b.opts.ForGame, b.opts.GameVersion, b.packs.NewestGame())}
	switch {
	case c.Pack.GameVersion == "":
		return c, hint.New("a new pack needs the game's version, and --packs holds none to take it from",
			"pass --game-version")
	case b.opts.ForGame+b.opts.GameVersion == "":
		c.Note = fmt.Sprintf("its game version is %s, the newest in --packs; --game-version sets another", c.Pack.GameVersion)
	}
	return c, pack.CheckVersion(c.Pack.GameVersion)
}
