package window

import (
	"context"
	"errors"
	"net/http"
	"path/filepath"
	"slices"
	"strings"

	"github.com/lifeplay-revival/reprise/cmd/citymaps/internal/queue"
	"github.com/lifeplay-revival/reprise/cmd/citymaps/internal/setup"
	"github.com/lifeplay-revival/reprise/installer"
)

var errNotSetUp = refusal{http.StatusConflict, "Say where the game is first."}

// An unmarkedError asks whether a folder really is the game's.
type unmarkedError string

func (dir unmarkedError) Error() string {
	return string(dir) + " doesn't look like the game: it has no Binaries or Content\\Paks folder, and no LifePlay.exe beside it"
}

func (w *window) openAtLaunch(opts installer.Options) {
	remembered, err := setup.Recall(w.setupFile, &opts)
	if err != nil {
		w.setupWarning = "The saved set-up was not used: " + err.Error()
	}
	in, err := open(w.ctx, opts, remembered.Confirmed)
	w.use(opts, setup.UsesLiveIndex(w.setupFile), in, err)
}

// open returns an unmarkedError for a folder that must be confirmed, with the installer if there can be one.
func open(ctx context.Context, opts installer.Options, confirmed bool) (*installer.Installer, error) {
	in, err := installer.Open(ctx, opts)
	if dir, marked, notFound := installer.FindGame(opts.Game); notFound == nil && !marked && !confirmed {
		err = unmarkedError(dir)
	}
	return in, err
}

// ready returns the session, unless the player has yet to say where things are. One that is only
// to be confirmed can be read, but not changed.
func (w *window) ready() *session {
	w.mu.Lock()
	defer w.mu.Unlock()
	if w.openError != nil {
		return nil
	}
	return w.session
}

// use makes the window show a game, or why it can't.
func (w *window) use(opts installer.Options, live bool, in *installer.Installer, openError error) {
	var next *session
	if in != nil {
		next = w.newSession(in, live)
	}
	passed := 0
	if old := w.current(); old != nil {
		old.close()
		_, passed = old.queue.Statuses()
	}
	w.mu.Lock()
	defer w.mu.Unlock()
	w.options, w.live, w.session, w.openError = opts, live, next, openError
	w.revision += passed + 1
}

// setUp takes the player's answers. A working set-up is only replaced on request, and by another that works.
func (w *window) setUp(ctx context.Context, r request) error {
	w.changing.Lock()
	defer w.changing.Unlock()
	opts, old := w.options, w.ready() // options only change with the lock that is held
	if old != nil && !r.Replace {
		return refusal{http.StatusConflict, "The game has been found already."}
	}
	if old != nil && old.isBusy() {
		return refusal{http.StatusConflict, "Wait for the queue to finish, or cancel it."}
	}
	live := w.live
	if r.Live != nil {
		live = *r.Live
	}
	// Explorer's "Copy as path" adds quotes.
	const around = "\" \t"
	index := strings.Trim(r.Index, around)
	exclusive := index == opts.Index // as --index is
	opts.Game, opts.GameVersion = strings.Trim(r.Game, around), strings.Trim(r.GameVersion, around)
	// Named alone, an index that can't be read is an error rather than a warning.
	opts.Index, opts.ExtraIndex = index, index
	in, err := open(ctx, opts, r.Anyway)
	if !exclusive {
		if opts.Index = ""; err == nil && index != "" {
			in, err = open(ctx, opts, r.Anyway)
		}
	}
	switch {
	case err == nil:
		w.remember(in, opts, live)
	case old != nil && errors.As(err, new(unmarkedError)):
		return refusal{http.StatusPreconditionRequired, err.Error()}
	case old != nil:
		return refusal{http.StatusUnprocessableEntity, err.Error()}
	}
	w.use(opts, live, in, err)
	return nil
}

func (s *session) isBusy() bool {
	all, _ := s.queue.Statuses()
	return slices.ContainsFunc(all, func(job queue.Status) bool { return !job.IsOver() })
}

func (w *window) remember(in *installer.Installer, opts installer.Options, live bool) {
	_, marked, _ := installer.FindGame(in.GameDir)
	s := setup.Setup{Game: in.GameDir, Index: opts.ExtraIndex, GameVersion: opts.GameVersion, Confirmed: !marked, NoLiveIndex: !live}
	if s.Index != "" && !strings.Contains(s.Index, "://") {
		s.Index, _ = filepath.Abs(s.Index)
	}
	err := setup.Save(w.setupFile, s)
	w.mu.Lock()
	defer w.mu.Unlock()
	if w.setupWarning = ""; err != nil {
		w.setupWarning = "The set-up could not be saved for next time: " + err.Error()
	}
}
