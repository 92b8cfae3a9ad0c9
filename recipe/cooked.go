package recipe

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"os"
	"path"
	"slices"
	"strings"

	"github.com/dustin/go-humanize"

	"github.com/lifeplay-revival/reprise/internal/pack"
	"github.com/lifeplay-revival/reprise/internal/pack/cooked"
	"github.com/lifeplay-revival/reprise/internal/pack/mount"
	"github.com/lifeplay-revival/reprise/recipe/internal/schema"
)

// checkOutput says why the engine's output after steps could give no pack. written holds the
// files that the last step wrote, if that is known.
func (c cooking) checkOutput(ctx context.Context, steps []string, zipPath string, written map[string]bool) error {
	after, err := c.openOutput(ctx, zipPath)
	if err != nil {
		return cmp.Or(errors.Unwrap(err), err) // less the path of a file that nobody sees
	}
	defer after.Close()
	before, err := c.open(ctx, nil)
	if err != nil {
		return err
	}
	defer before.Close()
	for _, part := range pack.Parts(c.r.stored.Version) {
		if part.Origin == pack.FromStart && len(after.FindPart(part)) == 0 {
			return fmt.Errorf("%s is missing", part.Label)
		}
	}
	if steps[len(steps)-1] != schema.Cuire {
		return nil
	}
	// The same map may cook to the same bytes, but not once the classic one has been added.
	if c.r.addsClassicMap() {
		written = nil
	}
	if err := c.checkCooked(before, after, written); err != nil {
		return err
	}
	if _, err := c.checkMount(ctx, c.r, after); err != nil {
		return err
	}
	return c.checkResult(ctx, before, after)
}

func (c cooking) checkCooked(before, after *mount.Mount, written map[string]bool) error {
	changed := false
	for _, part := range cookedParts(c.r.stored.Version) {
		files := after.FindPart(part)
		if len(files) == 0 {
			return fmt.Errorf("%s is missing", part.Label)
		}
		if slices.ContainsFunc(files, func(f *mount.Member) bool { return f.Size == 0 }) {
			return fmt.Errorf("%s is empty", part.Label)
		}
		changed = changed || slices.ContainsFunc(files, func(f *mount.Member) bool { return written[f.Name] || !f.Same(before.Find(f.Name)) })
	}
	if !changed {
		return errors.New("the .pak, .utoc and .ucas are all unchanged")
	}
	game := c.r.stored.GameVersion
	if c.r.stored.ChangesGame() {
		game = "" // the step version sets it
	}
	return after.Fits(cmp.Or(c.engineVersion(c.r), pack.EngineVersion), game)
}

// checkResult runs the rest of the recipe on the engine's output, and checks its controls.
func (c cooking) checkResult(ctx context.Context, before, after *mount.Mount) error {
	added, lost := otherFiles(after, before, c.r.stored.Version), otherFiles(before, after, c.r.stored.Version)
	if problems := c.r.apply(ctx, after); len(problems) > 0 {
		return problems[0]
	}
	if _, err := shippedData(ctx, after, c.r.stored.Version, true); err != nil {
		return err
	}
	if err := c.r.checkFiles(after.Installed()); err != nil {
		return fmt.Errorf("%w%s%s", err, listFiles("added", added), listFiles("removed", lost))
	}
	if c.r.stored.WithoutEngine {
		return nil
	}
	size, err := after.Measure(ctx)
	return cmp.Or(err, c.r.checkBytes(size))
}

func listFiles(verb string, names []string) string {
	if len(names) == 0 {
		return ""
	}
	const shown = 5
	return fmt.Sprintf(" (it %s %s)", verb, strings.Join(names[:min(len(names), shown)], ", "))
}

func cookedParts(version string) []pack.Part {
	return slices.DeleteFunc(pack.Parts(version), func(p pack.Part) bool { return p.Origin != pack.FromEngine })
}

func cookedFiles(m *mount.Mount) (files []*mount.Member) {
	for _, part := range cookedParts(pack.FirstVersion) {
		files = append(files, m.FindPart(part)...)
	}
	return files
}

// otherFiles returns the files of m that other lacks, less the one of each kind that a cook must give.
func otherFiles(m, other *mount.Mount, version string) (names []string) {
	expected := map[*mount.Member]bool{}
	for _, part := range cookedParts(version) {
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

// dropTainted removes the checkpoint of steps if they may be why the next one failed with cause: they added or
// removed a file, or the cook is wrong, and their work may live in an Unreal project that has changed since.
func (c cooking) dropTainted(ctx context.Context, steps []string, cause error) {
	if len(steps) == 0 {
		return
	}
	if errors.As(cause, new(*cooked.Error)) {
		_ = os.Remove(c.checkpoint(steps))
		return
	}
	before, err := c.open(ctx, nil)
	if err != nil {
		return
	}
	defer before.Close()
	after, err := c.open(ctx, steps)
	if err != nil {
		return
	}
	version := c.r.stored.Version
	tainted := len(otherFiles(after, before, version))+len(otherFiles(before, after, version)) > 0
	after.Close()
	if tainted {
		_ = os.Remove(c.checkpoint(steps))
	}
}

// shrunkParts warns of cooked files that lost over half their size, as those of a cook that stopped early do.
func shrunkParts(before, after *mount.Mount, version string) (warnings []string) {
	for _, part := range cookedParts(version) {
		var sizes [2]int64
		for i, m := range []*mount.Mount{before, after} {
			for _, f := range m.FindPart(part) {
				sizes[i] += f.Size
			}
		}
		if 2*sizes[1] < sizes[0] {
			warnings = append(warnings, fmt.Sprintf("%s lost over half its size in the engine: %s, now %s",
				part.Label, humanize.Bytes(uint64(sizes[0])), humanize.Bytes(uint64(sizes[1]))))
		}
	}
	return warnings
}
