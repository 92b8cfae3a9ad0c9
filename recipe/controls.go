package recipe

import (
	"context"
	"fmt"

	"github.com/lifeplay-revival/reprise/internal/cli/hint"
	"github.com/lifeplay-revival/reprise/internal/pack/mount"
)

const editControls = `if that is right, edit "controles" in the recipe`

// tryControls checks those controls that don't depend on the engine, on a pack whose other steps
// have run. It returns the size of that pack.
func (r *Recipe) tryControls(ctx context.Context, m *mount.Mount) (size int64, problems []error) {
	size, err := m.Measure(ctx)
	if err != nil {
		return 0, []error{err}
	}
	needsEngine := len(r.EngineSteps()) > 0
	if err := r.checkBytes(size); err != nil && (!needsEngine || r.stored.WithoutEngine) {
		problems = append(problems, hint.Wrap(err, editControls))
	}
	if err := r.checkFiles(m.Installed()); err != nil && !needsEngine {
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
