package produce

import (
	"context"

	"github.com/lifeplay-revival/reprise/cmd/reprise/internal/state"
	"github.com/lifeplay-revival/reprise/internal/safefile"
)

// Status returns the view of dir. If settings are those of a file that writes to dir, the
// folder is judged as a night with them would, and need not exist yet.
func Status(ctx context.Context, dir string, settings Options) (*state.View, error) {
	if settings.Dir == "" || len(settings.Inputs) == 0 || safefile.Relative(dir, settings.Dir) != "." {
		return state.Look(ctx, dir)
	}
	folder, given := settings.Folder(), settings.Settings()
	plan, err := folder.Find(ctx, given)
	if err != nil {
		return nil, err
	}
	store, err := state.Open(folder)
	if err != nil {
		return nil, err
	}
	store.Assume(given, plan)
	return store.Read(ctx)
}
