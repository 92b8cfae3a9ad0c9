package window

import (
	"context"
	"errors"
	"net/http"
	"path/filepath"
	"strings"

	"github.com/lifeplay-revival/reprise/cmd/citymaps/internal/setup"
	"github.com/lifeplay-revival/reprise/installer"
)

var errNotSetUp = refusal{http.StatusConflict, "Say where the game is first."}

// settings are what the flags and the Set-up form say.
type settings struct {
	installer.Options
	confirmed bool // Game, although it has none of a game's marks
	live      bool // the live index may be asked for
}

func (w *window) openAtLaunch(opts installer.Options) {
	chosen, err := setup.Read(w.setupFile, opts)
	if err != nil {
		w.setupWarning = "The saved set-up was not used: " + err.Error()
	}
	set := settings{chosen.Apply(opts), chosen.Confirmed, setup.UsesLiveIndex(w.setupFile)}
	if nearby := chosen.OtherGame(); nearby != "" {
		w.use(set, nil, otherGameError{chosen, nearby})
		return
	}
	in, err := set.open(w.ctx)
	w.use(set, in, err)
}

// open returns an unmarkedError for a folder that must be confirmed, with the installer if there can be one.
func (set settings) open(ctx context.Context) (*installer.Installer, error) {
	in, err := installer.Open(ctx, set.Options)
	if dir, marked, notFound := installer.FindGame(set.Game); notFound == nil && !marked && !set.confirmed {
		err = unmarkedError(dir)
	}
	return in, err
}

// lookForIndexAgain lets the window go on by itself once the player has put the index in place.
func (w *window) lookForIndexAgain() {
	if !w.changing.TryLock() {
		return
	}
	defer w.changing.Unlock()
	if w.ctx.Err() != nil || !errors.Is(w.openError, installer.ErrNoIndex) {
		return
	}
	if in, err := w.settings.open(w.ctx); err == nil {
		w.use(w.settings, in, nil)
	}
}

// problem says why the player has yet to say where things are. The caller holds the mutex.
func (w *window) problem() error {
	if w.openError != nil {
		return w.openError
	}
	return w.session.private.CheckPresent()
}

// ready returns the session, unless there is a problem. One that is only to be confirmed can be read, but not changed.
func (w *window) ready() *session {
	w.mu.Lock()
	defer w.mu.Unlock()
	if w.problem() != nil {
		return nil
	}
	return w.session
}

// use makes the window show a game, or why it can't.
func (w *window) use(set settings, in *installer.Installer, openError error) {
	old, passed := w.current(), 0
	if old != nil {
		old.close() // first, so that the next session finds its queue
		_, passed = old.queue.Statuses()
	}
	var next *session
	if in != nil {
		next = w.newSession(in, set)
	}
	w.mu.Lock()
	defer w.mu.Unlock()
	w.settings, w.session, w.openError = set, next, openError
	w.revision += passed + 1
}

// setUp takes the player's answers. A working set-up is only replaced on request, and by another that works.
func (w *window) setUp(ctx context.Context, r request) error {
	w.changing.Lock()
	defer w.changing.Unlock()
	old, set := w.ready(), w.settings.answered(r) // settings only change with the lock that is held
	switch {
	case old == nil:
	case !r.Replace:
		return refusal{http.StatusConflict, "The game has been found already."}
	case old.has(set):
		w.remember(old.in, set)
		return nil
	case old.isWorking():
		return refusal{http.StatusConflict, "Wait for the queue to finish, or cancel it."}
	}
	// Named alone, an index that can't be read is an error rather than a warning.
	alone := set
	alone.Index = set.ExtraIndex
	in, err := alone.open(ctx)
	if err == nil && alone.Index != set.Index {
		in, err = set.open(ctx)
	}
	switch {
	case ctx.Err() != nil:
		return ctx.Err() // the player has cancelled
	case err == nil:
		w.remember(in, set)
	case old != nil && errors.As(err, new(unmarkedError)):
		return refusal{http.StatusPreconditionRequired, err.Error()}
	case old != nil:
		return refusal{http.StatusUnprocessableEntity, err.Error()}
	}
	w.use(set, in, err)
	return nil
}

// answered returns the settings with the form's answers.
func (set settings) answered(r request) settings {
	const around = "\" \t" // Explorer's "Copy as path" adds quotes
	set.Game, set.ExtraIndex, set.GameVersion = strings.Trim(r.Game, around), strings.Trim(r.Index, around), strings.Trim(r.GameVersion, around)
	// --index stays the only one that is read, until the player names another.
	if set.ExtraIndex != set.Index {
		set.Index = ""
	}
	set.confirmed = r.Anyway
	if r.Live != nil {
		set.live = *r.Live
	}
	return set
}

// has reports whether the settings would change nothing.
func (s *session) has(set settings) bool {
	game, _, _ := installer.FindGame(set.Game)
	was := s.settings
	sameIndex := set.Index == was.Index && (set.Index != "" || set.ExtraIndex == was.ExtraIndex)
	return game == s.in.GameDir && sameIndex && set.GameVersion == was.GameVersion && set.live == was.live
}

func (w *window) remember(in *installer.Installer, set settings) {
	_, marked, _ := installer.FindGame(in.GameDir)
	s := setup.Setup{Game: in.GameDir, Index: set.ExtraIndex, GameVersion: set.GameVersion, Confirmed: !marked, NoLiveIndex: !set.live}
	if s.Index != "" && !strings.Contains(s.Index, "://") {
		s.Index, _ = filepath.Abs(s.Index)
	}
	err := setup.Save(w.setupFile, s)
	w.mu.Lock()
	defer w.mu.Unlock()
	w.setupWarning = ""
	if err != nil {
		w.setupWarning = "The set-up could not be saved for next time: " + err.Error()
	}
}
