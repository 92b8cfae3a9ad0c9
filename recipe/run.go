package recipe

import (
	"cmp"
	"context"
	"path/filepath"
	"time"

	"github.com/lifeplay-revival/reprise/internal/geo"
	"github.com/lifeplay-revival/reprise/internal/pack"
	"github.com/lifeplay-revival/reprise/internal/safefile"
)

// RunOptions configure Run.
type RunOptions struct {
	// Dir receives the pack, and holds the scratch folders meanwhile. The caller keeps other runs out of it.
	Dir              string
	Packs            []string // folders to search for the base, if it is not where the recipe says
	Unreal           string   // the version that the pack must be for; by default pack.EngineVersion
	AllowPlaceholder bool
	DryRun           bool // list the recipe's problems, and write nothing

	Engine   Engine
	Location geo.Location // of the map, for the .osm file that the engine is given
	// OnStep, if set, is called with no duration when an engine step starts, and with its duration when it ends.
	OnStep func(step string, took time.Duration)

	// Hash, if set, gives the SHA-256 of a file, as a cache could.
	Hash func(ctx context.Context, path string) (string, error)
	// Counted, if set, spares the final check from parsing a GeoJSON that the caller has counted.
	Counted pack.CountedGeoJSON
	// Ready, if set, is called once the pack has passed every check, just before it gets its name.
	// It must move away any other file that has that name. Without Ready, such a file fails the run.
	Ready func(Pack) error
}

// A Pack is what Run made. After a dry run, only Path and Posed are known.
type Pack struct {
	pack.Checked
	Path  string
	Posed Size
	// EngineBytes is the engine's change in size, if the controls leave that unchecked.
	EngineBytes *int64
}

// A run is one call of Run.
type run struct {
	*Recipe
	RunOptions
	base string // the path of the pack to start from, or ""
}

// Run makes the recipe's pack. The zip gets its name only once its controls hold and the players'
// installer has checked it and posed it into a scratch game. The error lists all the problems that were found together.
func (r *Recipe) Run(ctx context.Context, opts RunOptions) (Pack, error) {
	defer clear(r.compressed)
	opts.Unreal = cmp.Or(opts.Unreal, pack.EngineVersion)
	if opts.Hash == nil {
		opts.Hash = hashFile
	}
	made, err := (&run{Recipe: r, RunOptions: opts}).makePack(ctx)
	return made, safefile.Explain(err)
}

func hashFile(ctx context.Context, path string) (string, error) {
	sum, _, err := safefile.Hash(ctx, path)
	return sum, err
}

func (r *run) packPath() string { return filepath.Join(r.Dir, r.Pack().String()) }

func (r *run) makePack(ctx context.Context) (Pack, error) {
	m, problems := r.preflight(ctx)
	defer m.Close()
	var sizeWithoutEngine int64
	if len(problems) == 0 && (r.DryRun || r.needsEngine()) {
		sizeWithoutEngine, problems = r.tryControls(ctx, m)
	}
	if err := cmp.Or(ctx.Err(), r.joinProblems(problems)); err != nil {
		return Pack{}, err
	}
	if r.DryRun {
		return Pack{Path: r.packPath(), Posed: r.posedSize(m)}, r.checkBaseCook(ctx)
	}
	if !r.needsEngine() {
		return r.demonter(ctx, m, 0)
	}
	cooked, err := r.cook(ctx)
	if err != nil {
		return Pack{}, err
	}
	defer cooked.Close()
	if err := r.joinProblems(r.apply(ctx, cooked)); err != nil {
		return Pack{}, err
	}
	warnings := shrunkFiles(m, cooked)
	m.Close() // The base may be the file that Ready moves away.
	return r.demonter(ctx, cooked, sizeWithoutEngine, warnings...)
}
