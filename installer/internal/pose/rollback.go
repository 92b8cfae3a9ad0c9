package pose

import (
	"context"
	"errors"
	"io"
	"io/fs"
	"path/filepath"

	"github.com/lifeplay-revival/reprise/internal/cause"
	"github.com/lifeplay-revival/reprise/internal/pack"
	"github.com/lifeplay-revival/reprise/internal/safefile"
)

// ErrNotInstalled is the answer for a pack that the game doesn't have.
var ErrNotInstalled = cause.Tag(cause.CityChanged, errors.New("it is not installed"))

// Uninstall moves the pack to a new folder of _ancien, which it returns.
func (g *Game) Uninstall(ctx context.Context, id string) (backup string, err error) {
	if err := pack.CheckID(id); err != nil {
		return "", err
	}
	err = g.locked(ctx, func() error {
		if !safefile.Exists(g.inGame(partMods, id)) && !safefile.Exists(g.inGame(partModules, id)) {
			return ErrNotInstalled
		}
		workDirs, err := g.chooseWorkDirs()
		if err == nil {
			backup, err = g.swap(id, nil, workDirs)
		}
		return err
	})
	return backup, err
}

// Rollback swaps the pack with the kept version whose folder is dir, if that passes pack.Check.
// It returns the folder that holds what was installed, if anything was.
func (g *Game) Rollback(ctx context.Context, id, dir string, check pack.CheckOptions) (backup string, err error) {
	err = g.locked(ctx, func() error {
		b, err := g.findVersion(id, dir)
		if err != nil {
			return err
		}
		source := g.foldersOf(b)
		kept := source.locate(b.ID)
		if _, err := pack.CheckUnzipped(ctx, b.ID, kept.parts[partMods], kept.parts[partModules], check); err != nil {
			return err
		}
		workDirs, err := g.chooseWorkDirs()
		if err != nil {
			return err
		}
		source, err = g.onSameVolume(ctx, b.ID, source, workDirs)
		if err != nil {
			return g.abandon(err)
		}
		backup, err = g.swap(b.ID, source, workDirs)
		return err
	})
	return backup, err
}

// onSameVolume returns backup if a rename can bring it into the game. If the game's folders have moved
// to another volume since it was made, it returns a copy in _pose instead, and the backup stays where it is.
func (g *Game) onSameVolume(ctx context.Context, id string, backup, workDirs folders) (folders, error) {
	for _, p := range leavingOrder {
		if reached, err := g.reaches(p, backup[p]); err != nil {
			return nil, err
		} else if !reached && safefile.Exists(inFolder(backup[p], p, id)) {
			return g.stageCopy(ctx, backup.locate(id), workDirs)
		}
	}
	return backup, nil
}

func (g *Game) stageCopy(ctx context.Context, from location, workDirs folders) (folders, error) {
	stage, err := g.newStage(workDirs, from.id)
	if err != nil {
		return nil, err
	}
	for _, p := range leavingOrder {
		top := from.parts[p]
		if !safefile.Exists(top) {
			continue
		}
		err := filepath.WalkDir(top, func(path string, d fs.DirEntry, err error) error {
			if err != nil || d.IsDir() {
				return err
			}
			return g.disk.create(inFolder(stage[p], p, from.id)+path[len(top):], func(w io.Writer) error { return safefile.CopyFile(ctx, w, path) })
		})
		if err != nil {
			return nil, err
		}
	}
	return stage, nil
}
