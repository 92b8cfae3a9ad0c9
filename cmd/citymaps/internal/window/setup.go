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
	w.use(opts, in, err)
}

func open(ctx context.Context, opts installer.Options, confirmed bool) (*installer.Installer, error) {
	if dir, marked, err := installer.FindGame(opts.Game); err == nil && !marked && !confirmed {
		return nil, unmarkedError(dir)
	}
	return installer.Open(ctx, opts)
}

// use makes the window show a game, or why it can't.
func (w *window) use(opts installer.Options, in *installer.Installer, openError error) {
	var next *session
	if openError == nil {
		next = w.newSession(in)
	}
	passed := 0
	if old := w.current(); old != nil {
		old.close()
		_, passed = old.queue.Statuses()
	}
	w.mu.Lock()
	defer w.mu.Unlock()
	w.options, w.session, w.openError = opts, next, openError
	w.revision += passed + 1
}

// setUp takes the player's answers. A working set-up is only replaced on request, and by another that works.
func (w *window) setUp(ctx context.Context, r request) error {
	w.changing.Lock()
	defer w.changing.Unlock()
	w.mu.Lock()
	opts, old := w.options, w.session
	w.mu.Unlock()
	if old != nil && !r.Replace {
		return refusal{http.StatusConflict, "The game has been found already."}
	}
	if old != nil && old.isBusy() {
		return refusal{http.StatusConflict, "Wait for the queue to finish, or cancel it."}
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
		w.remember(in, opts)
	case old != nil && errors.As(err, new(unmarkedError)):
		return refusal{http.StatusPreconditionRequired, err.Error()}
	case old != nil:
		return refusal{http.StatusUnprocessableEntity, err.Error()}
	}
	w.use(opts, in, err)
	return nil
}

func (s *session) isBusy() bool {
	all, _ := s.queue.Statuses()
	return slices.ContainsFunc(all, func(job queue.Status) bool { return !job.IsOver() })
}

func (w *window) remember(in *installer.Installer, opts installer.Options) {
	_, marked, _ := installer.FindGame(in.GameDir)
	s := setup.Setup{Game: in.GameDir, Index: opts.ExtraIndex, GameVersion: opts.GameVersion, Confirmed: !marked}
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
