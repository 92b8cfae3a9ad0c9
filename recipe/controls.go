package recipe

import (
	"cmp"
	"context"
	"fmt"

	"github.com/lifeplay-revival/reprise/internal/cli/hint"
	"github.com/lifeplay-revival/reprise/internal/pack"
	"github.com/lifeplay-revival/reprise/recipe/internal/mount"
	"github.com/lifeplay-revival/reprise/recipe/internal/schema"
)

const editControls = `if that is right, edit "controles" in the recipe`

// tryControls checks those controls that don't depend on the engine, on a pack whose other steps
// have run. It returns the size of that pack.
func (r *Recipe) tryControls(ctx context.Context, m *mount.Mount) (size int64, problems []error) {
	size, err := m.Measure(ctx)
	if err != nil {
		return 0, []error{err}
	}
	if err := r.checkBytes(size); err != nil && (!r.needsEngine() || r.stored.WithoutEngine) {
		problems = append(problems, hint.Wrap(err, editControls))
	}
	if err := r.checkFiles(m.Installed()); err != nil && !r.needsEngine() {
		problems = append(problems, hint.Wrap(err, editControls))
	}
	return size, problems
}

func (r *Recipe) checkFiles(files int) error {
	if want := r.stored.Controls.Files; files != want {
		return fmt.Errorf("the control fichiers installes wants %d, and the pack has %d", want, files)
	}
	return nil
}

func (r *Recipe) checkBytes(size int64) error {
	if limits := r.stored.Controls.Bytes; size < limits[0] || size > limits[1] {
		return fmt.Errorf("the control octets wants %d to %d, and the pack has %d", limits[0], limits[1], size)
	}
	return nil
}

// setControls measures what the steps add to the whole zip, so that its headers and the longer
// credits count too. On a small base they are more than 2%.
func (r *Recipe) setControls(ctx context.Context, m *mount.Mount, o Order) error {
	before, filesToCook := m.ZipBytes, 0
	var err error
	if o.Base.Path == "" {
		filesToCook = len(pack.CookedParts)
		before, err = m.Measure(ctx)
	} else if o.Bytes != [2]int64{} {
		before -= dataBytes(m)
	}
	if err != nil {
		return err
	}
	if err := r.joinProblems(r.apply(ctx, m)); err != nil {
		return err
	}
	after, err := m.Measure(ctx)
	if err != nil {
		return fmt.Errorf("%s: %w", r.path, err)
	}
	limits := cmp.Or(o.Bytes, [2]int64{before - before/50, before + before/50})
	added := after - before
	r.stored.Controls = schema.Controls{Files: m.Installed() + filesToCook, Bytes: [2]int64{max(limits[0]+added, 0), limits[1] + added}}
	return nil
}

// dataBytes returns what a base's own data and licence take in its zip. The order's range doesn't include them.
func dataBytes(m *mount.Mount) int64 {
	const headerBytes = 30 + 46 + 16 // before the member, in the directory, and after the member
	var size int64
	for _, part := range pack.DataParts {
		for _, f := range m.FindPart(part) {
			size += f.Packed + headerBytes + 2*int64(len(f.Name))
		}
	}
	return size
}
