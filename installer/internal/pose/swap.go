package pose

import (
	"errors"
	"fmt"
	"io/fs"
	"os"
	"path/filepath"
	"slices"

	"github.com/lifeplay-revival/reprise/internal/safefile"
)

type move struct {
	from, to string
	leaving  bool
}

func (g *Game) moves(c change) []move {
	var moves []move
	for _, p := range c.out {
		moves = append(moves, move{g.inGame(p, c.id), inFolder(c.backup[p], p, c.id), true})
	}
	for _, p := range c.in {
		moves = append(moves, move{inFolder(c.source[p], p, c.id), g.inGame(p, c.id), false})
	}
	return moves
}

// completed returns the moves that have happened, which are always the first ones.
func completed(moves []move) []move {
	for i, m := range moves {
		// The old place of a part that has left may hold the new part by now, so only its destination tells.
		if !safefile.Exists(m.to) || !m.leaving && safefile.Exists(m.from) {
			return moves[:i]
		}
	}
	return moves
}

// ErrNotUndone marks a failure after which the previous pack could not be put back yet.
var ErrNotUndone = errors.New("the previous state could not be put back yet, and the next run will do so")

// swap moves what is installed of the pack to a new folder of _ancien, and the pack in
// source, if there is one, into the game. It returns that new folder, if it needed one.
func (g *Game) swap(id string, source, workDirs folders) (backup string, err error) {
	c := change{id: id, source: source}
	for _, p := range leavingOrder {
		if safefile.Exists(g.inGame(p, id)) {
			c.out = append(c.out, p)
		}
		if source != nil && safefile.Exists(inFolder(source[p], p, id)) {
			c.in = slices.Insert(c.in, 0, p)
		}
	}
	if len(c.out) > 0 {
		c.backup = g.newBackup(workDirs, id)
	}
	if err := g.apply(c); err != nil {
		return "", g.abandon(err)
	}
	// The change is made. If tidying up fails, the journal stays, and the next run tries again.
	_ = g.settle()
	if len(c.out) == 0 || c.out[0] == partReceipt {
		return "", nil
	}
	return c.backup[c.out[0]], nil
}

func (g *Game) apply(c change) error {
	if err := g.CheckPresent(); err != nil {
		return err
	}
	if err := g.writeJournal(c); err != nil {
		return err
	}
	for _, dir := range c.backup.distinct() {
		if err := createRecord(g.disk, originPath(dir), &origin{recordFormat, g.root}); err != nil {
			return err
		}
	}
	moves := g.moves(c)
	for _, m := range moves {
		// If only the sync after the last rename failed, the game has the new state.
		if err := g.disk.move(m.from, m.to); err != nil && len(completed(moves)) < len(moves) {
			return err
		}
	}
	return nil
}

// abandon undoes the change that failed with cause.
func (g *Game) abandon(cause error) error {
	if err := g.settle(); errors.Is(err, ErrNotUndone) {
		return fmt.Errorf("%w; %w", cause, err)
	}
	return cause
}

// settle ends the change in the journal: it stands if every move was made, and is undone
// otherwise. It can itself be interrupted at any point.
func (g *Game) settle() error {
	c, err := g.readJournal()
	if errors.Is(err, fs.ErrNotExist) {
		return nil
	}
	if err != nil {
		return err
	}
	if moves := g.moves(c); len(moves) > 0 {
		if err := g.undoUnfinished(c.id, moves); err != nil {
			return fmt.Errorf("%w: %w", ErrNotUndone, err)
		}
		// Tidying removes the folders that show how far the moves got, so the journal must drop the moves first.
		c.out, c.in = nil, nil
		if err := g.writeJournal(c); err != nil {
			return err
		}
	}
	return g.tidy(c)
}

func (g *Game) undoUnfinished(id string, moves []move) error {
	if err := g.CheckLinks(); err != nil {
		return err
	}
	// If the Mods folder is in place, the game has a whole pack, perhaps one that the player has unzipped since. It is left alone.
	if done := completed(moves); len(done) < len(moves) && !safefile.Exists(g.inGame(partMods, id)) {
		for _, m := range slices.Backward(done) {
			if err := g.disk.move(m.to, m.from); err != nil {
				return err
			}
		}
	}
	return nil
}

func (g *Game) tidy(c change) error {
	for _, dir := range slices.Concat(c.source.distinct(), c.backup.distinct()) {
		if staging := filepath.Dir(dir); filepath.Base(staging) == stagingFolder {
			// An unzipped copy that can't be deleted is only wasted space, and must not block the game's other changes.
			_ = g.disk.remove(dir)
			_ = os.Remove(staging)
			_ = os.Remove(filepath.Dir(staging))
			if workDir := filepath.Dir(filepath.Dir(staging)); filepath.Base(workDir) == workFolder {
				_ = os.Remove(workDir)
			}
		}
		removeIfEmptied(dir, c.id)
	}
	return g.disk.remove(g.journalPath())
}
