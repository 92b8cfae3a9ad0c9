package produce

import (
	"context"
	"fmt"

	"github.com/lifeplay-revival/reprise/cmd/reprise/internal/state"
	"github.com/lifeplay-revival/reprise/internal/hint"
	"github.com/lifeplay-revival/reprise/internal/safefile"
)

// Status returns the view of dir. If settings are those of a file that writes to dir, the
// folder is judged as a night with them would, and need not exist yet.
func Status(ctx context.Context, dir string, settings Options) (*state.View, error) {
	_, view, err := look(ctx, dir, settings)
	if err == nil && len(view.Cities)+len(view.Problems) == 0 {
		return nil, hint.Wrap(fmt.Errorf("%s holds no conversion", dir), "give the folder that convert or produce wrote to")
	}
	return view, err
}

func look(ctx context.Context, dir string, settings Options) (*state.Store, *state.View, error) {
	folder := state.FolderAt(dir)
	applies := settings.Dir != "" && len(settings.Inputs) > 0 && safefile.Relative(dir, settings.Dir) == "."
	if applies && (settings.Work != "" || !folder.Produced) {
		folder = settings.Folder()
	}
	store, err := state.Open(folder)
	if err != nil {
		return nil, nil, err
	}
	if given := settings.Settings(); applies {
		plan, err := folder.Find(ctx, given)
		if err != nil {
			return nil, nil, err
		}
		store.Assume(given, plan)
	}
	view, err := store.Read(ctx)
	return store, view, err
}
