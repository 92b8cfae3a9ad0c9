package produce

import (
	"cmp"
	"context"
	"path/filepath"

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

// Withhold returns what the index must leave out of folders of packs, as far as they are those of produce.
func Withhold(ctx context.Context, packDirs []string) (func(packPath string) error, error) {
	var tests []func(string) error
	for _, dir := range packDirs {
		folder := state.FolderAt(filepath.Join(dir, ".."))
		if !folder.Produced || safefile.Relative(dir, folder.PacksDir()) != "." {
			continue
		}
		store, err := state.Open(folder)
		if err != nil {
			return nil, err
		}
		view, err := store.Read(ctx)
		if err != nil {
			return nil, err
		}
		tests = append(tests, view.Withhold())
	}
	return func(packPath string) (err error) {
		for _, test := range tests {
			err = cmp.Or(err, test(packPath))
		}
		return err
	}, nil
}
