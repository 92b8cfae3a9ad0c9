package recipe

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"path"
	"slices"
	"strings"

	"github.com/dustin/go-humanize"

	"github.com/lifeplay-revival/reprise/internal/pack"
	"github.com/lifeplay-revival/reprise/recipe/internal/engine"
	"github.com/lifeplay-revival/reprise/recipe/internal/mount"
)

// checkOutput fails if no pack could be made from what an engine step left. written holds the names of the files that the step wrote.
func (r *run) checkOutput(ctx context.Context, call engine.Call, m *mount.Mount, written map[string]bool) error {
	for _, part := range pack.TextParts {
		if len(m.FindPart(part)) == 0 {
			return fmt.Errorf("%s is missing", part.Label)
		}
	}
	if call.Step != Cuire {
		return nil
	}
	_, err := pack.CheckCooked(ctx, call.Mount, pack.CheckOptions{Name: pack.Name{ID: r.stored.Pack}, City: r.City(), Unreal: r.Unreal})
	if err != nil {
		return err
	}
	return r.checkCookedAgain(ctx, m, written)
}

// checkCookedAgain refuses cooked files that are still those of the base. The same map may cook to
// the same bytes, so a file that the step wrote counts as new, unless the classic map was added.
func (r *run) checkCookedAgain(ctx context.Context, m *mount.Mount, written map[string]bool) error {
	base, err := r.open(r.base, r.Unreal)
	if err != nil {
		return err
	}
	defer base.Close()
	isNew := func(f *mount.Member) bool {
		old := base.Find(f.Name)
		return old == nil || written[f.Name] && !r.addsClassicMap() || !old.HasSameBytes(ctx, f.Content)
	}
	if !slices.ContainsFunc(cookedFiles(m), isNew) {
		return errors.New("the .pak, .utoc and .ucas are all unchanged")
	}
	return nil
}

// checkOutputControls runs the rest of the recipe on the engine's output, in memory, and checks the manifest and the controls.
func (r *run) checkOutputControls(ctx context.Context, zipPath string) error {
	after, err := r.openCheckpoint(ctx, zipPath)
	if err != nil {
		return err
	}
	defer after.Close()
	before, err := r.open(r.base, r.Unreal)
	if err != nil {
		return err
	}
	defer before.Close()
	game := r.stored.GameVersion
	if r.stored.ChangesGame() {
		game = "" // The step version sets it.
	}
	changes := listFiles("added", unexpectedFiles(after, before)) + listFiles("removed", unexpectedFiles(before, after))
	if err := cmp.Or(after.Fits(r.Unreal, game), r.joinProblems(r.apply(ctx, after))); err != nil {
		return err
	}
	if err := r.checkFiles(after.Installed()); err != nil {
		return fmt.Errorf("%w%s", err, changes)
	}
	if r.stored.WithoutEngine {
		return nil
	}
	size, err := after.Measure(ctx)
	return cmp.Or(err, r.checkBytes(size))
}

func listFiles(verb string, names []string) string {
	if len(names) == 0 {
		return ""
	}
	const shown = 5
	return fmt.Sprintf(" (the engine %s %s)", verb, strings.Join(names[:min(len(names), shown)], ", "))
}

func cookedFiles(m *mount.Mount) (files []*mount.Member) {
	for _, part := range pack.CookedParts {
		files = append(files, m.FindPart(part)...)
	}
	return files
}

// unexpectedFiles names the files of m that other lacks, except the one cooked file of each kind that a cook must give.
func unexpectedFiles(m, other *mount.Mount) (names []string) {
	expected := map[*mount.Member]bool{}
	for _, part := range pack.CookedParts {
		if found := m.FindPart(part); len(found) == 1 {
			expected[found[0]] = true
		}
	}
	for _, f := range m.Members {
		if other.Find(f.Name) == nil && !expected[f] {
			names = append(names, path.Base(f.Name))
		}
	}
	return names
}

// shrunkFiles warns of cooked files that lost over half their size, as those of a cook that stopped early do.
func shrunkFiles(before, after *mount.Mount) (warnings []string) {
	size := func(m *mount.Mount, part pack.Part) (sum uint64) {
		for _, f := range m.FindPart(part) {
			sum += uint64(f.Size)
		}
		return sum
	}
	for _, part := range pack.CookedParts {
		if was, now := size(before, part), size(after, part); 2*now < was {
			warnings = append(warnings, fmt.Sprintf("%s lost over half its size in the engine: it had %s, and has %s", part.Label, humanize.Bytes(was), humanize.Bytes(now)))
		}
	}
	return warnings
}

// HasEngineOutput reports whether a pack that Run made has cooked files from the engine, and not only those
// of an earlier pack. It is false for a pack that can't be read.
func HasEngineOutput(packPath string) bool {
	m, err := mount.Open(packPath, "")
	if err != nil {
		return false
	}
	defer m.Close()
	return slices.ContainsFunc(cookedFiles(m), (*mount.Member).WasWrittenByReprise)
}
