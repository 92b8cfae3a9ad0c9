// Package pose moves packs into and out of a game, so that a failure or a crash at any
// point leaves exactly the old pack or exactly the new one. docs/installer-design.md
// gives the reasoning.
package pose

import (
	"context"
	"errors"
	"fmt"
	"path/filepath"
	"sync"
	"time"

	"github.com/gofrs/flock"

	"github.com/lifeplay-revival/reprise/installer/internal/layout"
	"github.com/lifeplay-revival/reprise/internal/cause"
	"github.com/lifeplay-revival/reprise/internal/cli/hint"
	"github.com/lifeplay-revival/reprise/internal/safefile"
)

// A Game is one copy of LifePlay.
type Game struct {
	root      string // the LifePlay folder
	downloads string // Saved/Downloads, which other copies may share
	identity  layout.Identity
	changing  chan struct{} // holds a token while this program changes the game
	disk      disk
	now       func() time.Time
	scratch   bool     // the game has no links, and is never recovered
	intact    sync.Map // from a fileState to whether that file matched its receipt
}

// NewGame returns the game whose LifePlay folder is root. Both paths are absolute.
func NewGame(root, downloads string) *Game {
	g := &Game{root: root, downloads: downloads, changing: make(chan struct{}, 1), disk: disk{sleep: time.Sleep}, now: time.Now}
	g.identity = layout.Identify(root)
	return g
}

// NewScratchGame returns a game that will be thrown away, and so keeps no journal and never waits for the disk.
func NewScratchGame(root string) *Game {
	g := NewGame(root, ownDownloads(root))
	g.scratch, g.disk.volatile = true, true
	return g
}

func ownDownloads(root string) string { return filepath.Join(root, "Saved", "Downloads") }

func (g *Game) statePath(elem ...string) string {
	return filepath.Join(g.root, "Saved", "CityMaps", filepath.Join(elem...))
}

var errLocked = cause.Tag(cause.Locked, hint.New("another citymaps is changing this game", "try again when it has finished"))

// CheckPresent fails if the game has been moved or deleted. A write would otherwise make a new folder in its place.
func (g *Game) CheckPresent() error {
	if g.scratch || g.identity.IsAt(g.root) {
		return nil
	}
	return cause.Tag(cause.GameGone, hint.Wrap(errors.New("the game is no longer in "+g.root), "say where it is now"))
}

// locked takes the game's lock, finishes or undoes any interrupted change, and then runs change.
func (g *Game) locked(ctx context.Context, change func() error) error {
	// This program's own changes queue here, because one may take longer than the 20 s that the file lock is waited for.
	select {
	case g.changing <- struct{}{}:
		defer func() { <-g.changing }()
	case <-ctx.Done():
		return ctx.Err()
	}
	if err := g.CheckLinks(); err != nil {
		return err
	}
	if err := g.disk.makeDir(g.statePath()); err != nil {
		return err
	}
	lock := flock.New(g.statePath("lock"))
	defer lock.Close()
	err := safefile.WhileBusy(g.disk.sleep, func() error {
		if err := ctx.Err(); err != nil {
			return err
		}
		if got, err := lock.TryLock(); got || err != nil {
			return err
		}
		return safefile.ErrBusy
	})
	if errors.Is(err, safefile.ErrBusy) {
		return errLocked
	}
	if err != nil {
		return err
	}
	safefile.Sweep(g.statePath())
	if err := g.settle(); err != nil {
		return fmt.Errorf("an interrupted change to the game must be finished or undone first: %w", err)
	}
	return change()
}

// Recover finishes or undoes an interrupted change, and reports whether it found one.
// Where there is none it writes nothing, so that a read-only game can be listed.
func (g *Game) Recover(ctx context.Context) (found bool, err error) {
	if !safefile.Exists(g.journalPath()) {
		return false, nil
	}
	probe := flock.New(g.statePath("lock"))
	free, err := probe.TryLock()
	err = errors.Join(err, probe.Close())
	if err == nil && !free {
		return false, nil // the change is still going on
	}
	return true, g.locked(ctx, func() error { return nil })
}
