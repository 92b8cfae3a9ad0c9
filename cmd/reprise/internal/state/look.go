package state

import (
	"context"
	"fmt"

	"github.com/lifeplay-revival/reprise/cmd/reprise/internal/options"
	"github.com/lifeplay-revival/reprise/cmd/reprise/internal/records"
	"github.com/lifeplay-revival/reprise/internal/cli/hint"
	"github.com/lifeplay-revival/reprise/internal/safefile"
)

// Status is Look for a folder that must hold something.
func Status(ctx context.Context, dir string, call options.Call) (*View, error) {
	_, view, err := Look(ctx, dir, call)
	if err == nil && len(view.Cities)+len(view.Problems) == 0 {
		return nil, hint.Wrap(fmt.Errorf("%s holds no conversion", dir), "give the folder that convert or produce wrote to")
	}
	return view, err
}

// Look reads dir, and writes nothing. If the call's settings write to dir, it is planned as a plain
// produce would plan it, and need not exist yet.
func Look(ctx context.Context, dir string, call options.Call) (*Store, *View, error) {
	folder, settings := records.FolderAt(dir), call.Settings
	applies := settings.Has(options.Output) && len(settings.List(options.Inputs)) > 0 && safefile.Same(dir, settings.Text(options.Output))
	if applies && (settings.Text(options.Work) != "" || !folder.Produced) {
		folder = records.ProducedBy(settings)
	}
	store, err := Open(folder, call)
	if err == nil && applies {
		_, err = store.Choose(ctx, settings)
	}
	if err != nil {
		return nil, nil, err
	}
	view, err := store.Read(ctx)
	return store, view, err
}
