package recipe

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"io"
	"path/filepath"
	"slices"
	"strings"
	"time"

	"github.com/lifeplay-revival/reprise/installer"
	"github.com/lifeplay-revival/reprise/internal/cli/hint"
	"github.com/lifeplay-revival/reprise/internal/geo"
	"github.com/lifeplay-revival/reprise/internal/pack"
	"github.com/lifeplay-revival/reprise/internal/pack/mount"
	"github.com/lifeplay-revival/reprise/internal/safefile"
	"github.com/lifeplay-revival/reprise/recipe/internal/schema"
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
	// OnStep, if set, hears of each engine step as it starts, and again with its time when it ends.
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
	base string // its path, or "" for none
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
	return made, withoutDraftNames(safefile.Explain(err))
}

func hashFile(ctx context.Context, path string) (string, error) {
	sum, _, err := safefile.Hash(ctx, path)
	return sum, err
}

func (r *run) packPath() string { return filepath.Join(r.Dir, r.Pack().String()) }

func (r *run) makePack(ctx context.Context) (Pack, error) {
	m, problems := r.try(ctx)
	defer m.Close()
	needsEngine := len(r.EngineSteps()) > 0
	var sizeWithoutEngine int64
	if len(problems) == 0 && (r.DryRun || needsEngine) {
		sizeWithoutEngine, problems = r.tryControls(ctx, m)
	}
	if err := cmp.Or(ctx.Err(), r.refuse(problems)); err != nil {
		return Pack{}, err
	}
	if r.DryRun {
		return Pack{Path: r.packPath(), Posed: r.posedSize(m)}, r.checkBaseCook(ctx)
	}
	if !needsEngine {
		return r.demonter(ctx, m, 0)
	}
	cooked, err := r.cook(ctx)
	if err != nil {
		return Pack{}, err
	}
	defer cooked.Close()
	if err := r.refuse(r.apply(ctx, cooked)); err != nil {
		return Pack{}, err
	}
	warnings := shrunkFiles(m, cooked)
	m.Close() // The base may be the file that Ready moves away.
	return r.demonter(ctx, cooked, sizeWithoutEngine, warnings...)
}

// try runs the recipe in memory without its engine steps, and gathers every problem that this shows.
func (r *run) try(ctx context.Context) (*mount.Mount, []error) {
	problems := append(slices.Clone(r.problems), r.checkPlaceholder(), r.checkTarget())
	var m *mount.Mount
	var err error
	r.base, err = r.findBase(ctx)
	if err == nil {
		m, err = r.open(r.base, r.Unreal)
	}
	if err == nil {
		problems = append(problems, r.checkBaseSource(ctx))
		problems = append(problems, r.apply(ctx, m)...)
	} else {
		m = mount.New(r.stored.Pack)
		problems = append(problems, fmt.Errorf("%s: %w", schema.Monter, err))
	}
	problems = append(problems, r.checkPins(ctx)...)
	if len(r.EngineSteps()) > 0 && !r.hasCheckpoint() {
		problems = append(problems, r.checkEngine(ctx))
	}
	return m, slices.DeleteFunc(problems, func(err error) bool { return err == nil })
}

func (r *run) checkPlaceholder() error {
	if r.stored.Placeholder == "" || r.stored.AllowPlaceholder || r.AllowPlaceholder {
		return nil
	}
	return hint.Wrap(fmt.Errorf("the map is a placeholder (%s)", r.stored.Placeholder), "find the real one, or pass --allow-placeholder")
}

func (r *run) checkTarget() error {
	if r.Ready != nil || !safefile.Exists(r.packPath()) {
		return nil
	}
	return hint.Wrap(fmt.Errorf("%s exists, and is left as it is", r.packPath()), "choose another folder")
}

func (r *run) checkPins(ctx context.Context) []error {
	return r.eachStep(func(s schema.Step) error {
		file := safefile.Resolve(r.dir(), s.Source)
		if s.Source == "" || s.SHA256 == "" || r.unwritten[file] != nil {
			return nil
		}
		if sum, err := r.Hash(ctx, file); err == nil && sum == s.SHA256 {
			return nil
		}
		// Reading the file gives the error that says what is wrong with it.
		return r.content(s)(ctx, io.Discard)
	})
}

// checkBaseSource refuses to put the data of one source beside the cooked map of another.
func (r *run) checkBaseSource(ctx context.Context) error {
	if r.base == "" || slices.Contains(r.EngineSteps(), Classique) {
		return nil
	}
	base, err := pack.ReadTexts(ctx, r.base)
	if err != nil || !base.StatesOtherSource(r.Source().SHA256) {
		return err
	}
	return hint.Wrap(fmt.Errorf("%s was made from another zip than %s", r.base, r.Source().File), "add the steps classique and cuire, or delete the recipe and run produce")
}

// checkBaseCook lets a dry run find the faults of the cooked files that the pack would keep.
// A real run finds them in its one check of the new pack.
func (r *run) checkBaseCook(ctx context.Context) error {
	if len(r.EngineSteps()) > 0 {
		return nil
	}
	_, err := pack.Check(ctx, r.base, pack.CheckOptions{City: r.City(), Unreal: r.Unreal, SkipGeoJSON: true})
	return r.explainFault(err)
}

// explainFault names the base as the cause of unusable cooked files that were copied from it.
func (r *run) explainFault(err error) error {
	fault, isFault := errors.AsType[*pack.Fault](err)
	if !isFault {
		return err
	}
	cause, _ := hint.Split(fault.Err)
	switch {
	case fault.Kind != pack.BadCookedFiles && fault.Kind != pack.OtherUnreal:
		return hint.Wrap(fmt.Errorf("the new pack fails its check: %s", cause), "correct "+r.path+", or delete it and run produce")
	case len(r.EngineSteps()) > 0:
		return hint.Wrap(fmt.Errorf("the engine's output can't be used: %s", cause), CookAgain(r.City()))
	}
	return hint.Wrap(fmt.Errorf("the cooked files of %s can't be used: %s", r.base, cause), "get a sound copy of it, or "+CookAgain(r.City()))
}

// CookAgain is the next step for cooked files that the game can't use.
func CookAgain(city string) string {
	if strings.ContainsAny(city, " '&()") {
		city = `"` + city + `"`
	}
	return "cook the city again with reprise produce --only " + city + " --recook"
}

// demonter writes the zip, checks it, and gives it its name.
func (r *run) demonter(ctx context.Context, m *mount.Mount, sizeWithoutEngine int64, warnings ...string) (Pack, error) {
	draft, err := safefile.NewDraft(r.packPath())
	if err != nil {
		return Pack{}, err
	}
	defer draft.Discard()
	w := safefile.NewEagerWriter(draft.File)
	if err := m.Write(ctx, w); err != nil {
		return Pack{}, err
	}
	checked, err := installer.TryPack(ctx, draft.Name(), r.Dir,
		pack.CheckOptions{Name: r.Pack(), City: r.City(), Unreal: r.Unreal, RequireData: true, Counted: r.Counted})
	if err != nil {
		return Pack{}, blameZip(ctx, m, r.explainFault(err), repairAdvice(m, r.base))
	}
	m.Close()
	made := Pack{Checked: checked, Path: r.packPath(), Posed: r.posedSize(m)}
	made.Warnings = append(made.Warnings, warnings...)
	size := made.Bytes
	if len(r.EngineSteps()) > 0 && r.stored.WithoutEngine {
		size, made.EngineBytes = sizeWithoutEngine, new(made.Bytes-sizeWithoutEngine)
	}
	if err := errors.Join(r.checkFiles(made.Files), r.checkBytes(size)); err != nil {
		return Pack{}, hint.Wrap(fmt.Errorf("%s: %w", r.path, err), editControls)
	}
	if _, err := r.findBase(ctx); err != nil {
		return Pack{}, fmt.Errorf("while the pack was made, %w", err)
	}
	if err := w.Sync(); err != nil {
		return Pack{}, err
	}
	if r.Ready == nil {
		return made, draft.Commit()
	}
	if err := r.Ready(made); err != nil {
		return Pack{}, err
	}
	return made, draft.Replace()
}
