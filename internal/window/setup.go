package window

import (
	"cmp"
	"context"
	"net/http"
	"path/filepath"
	"strings"

	"github.com/lifeplay-revival/reprise/installer"
	"github.com/lifeplay-revival/reprise/internal/window/status"
)

var errNotSetUp = refusal{http.StatusConflict, "Say where the game is first."}

// settings are what the flags and the Set-up form say.
type settings struct {
	installer.Options
	confirmed bool // the player chose Game although it has none of a game's marks
	live      bool // the live list may be asked for
}

// A setupForm is what the Set-up form posts.
type setupForm struct {
	Game   string `json:"game"`
	Index  string `json:"index"`
	Live   bool   `json:"live"`
	Anyway bool   `json:"anyway"` // use Game although it has none of a game's marks
}

func (w *window) openAtLaunch(flags installer.Options) {
	var chosen Setup
	chosen, w.setupWarnings = ReadSetup(w.setupFile)
	set := settings{Options: chosen.Apply(flags), confirmed: chosen.Confirmed && flags.Game == "", live: !chosen.NoLiveIndex}
	if nearby := chosen.OtherGame(); nearby != "" && flags.Game == "" {
		w.switchTo(set, nil, otherGameError{chosen, nearby})
		return
	}
	in, err := w.openGame(w.ctx, set)
	w.switchTo(set, in, err)
}

// openGame refuses a folder that doesn't look like the game, until the player has confirmed it.
func (w *window) openGame(ctx context.Context, set settings) (*installer.Installer, error) {
	if _, err := installer.FindGame(set.Game); isUnmarked(err) && !set.confirmed {
		return nil, err
	}
	saved, _ := ReadSetup(w.setupFile) // the launch has warned of a file that can't be read
	return saved.Open(ctx, set.Options)
}

// switchTo makes the window show a game or, if in is nil, why it can't be opened.
func (w *window) switchTo(set settings, in *installer.Installer, openError error) {
	var (
		next          *session
		pastRevisions int
	)
	if old := w.current(); old != nil {
		old.close() // This saves the queue, which the next session restores.
		_, pastRevisions = old.queue.Statuses()
	}
	if in != nil {
		// --game-version holds only for the first game that is opened, and only until that is updated.
		set.GameVersion = ""
		next = w.newSession(in, set)
	}
	w.mu.Lock()
	defer w.mu.Unlock()
	w.settings, w.session, w.openError = set, next, openError
	w.revision += pastRevisions + 1
}

// usableSession returns the session, or why the player must first say where things are.
func (w *window) usableSession() (*session, error) {
	w.mu.Lock()
	s, err := w.session, w.openError
	w.mu.Unlock()
	if err == nil {
		err = cmp.Or(s.in.CheckPresent(), s.in.CheckLists())
	}
	if err != nil {
		return nil, err
	}
	return s, nil
}

// setUp takes the player's answers. If one is wrong, nothing changes, and the form says which.
func (w *window) setUp(ctx context.Context, form setupForm) error {
	w.changing.Lock()
	defer w.changing.Unlock()
	set := w.settings.withAnswers(form) // w.settings can't change while w.changing is held.
	if old, err := w.usableSession(); err == nil {
		if old.hasSettings(set) {
			w.saveSetup(old.in, set)
			return nil
		}
		if old.isWorking() {
			return refusal{http.StatusConflict, "Wait for the queue to finish, or cancel it."}
		}
	}
	in, err := w.openGame(ctx, set)
	if err != nil {
		return cmp.Or[error](ctx.Err(), promptFor(err, set))
	}
	err = checkNamedList(ctx, set)
	if ctx.Err() != nil {
		return ctx.Err() // The player has cancelled.
	}
	if err != nil {
		text := "There is no list of cities at " + set.ExtraIndex + ". Correct that field, or leave it empty."
		return &prompt{Title: "Set-up", Note: status.Note{Tone: status.Warn, Text: text, Detail: err.Error()}, AboutIndex: true}
	}
	w.saveSetup(in, set)
	w.switchTo(set, in, nil)
	return nil
}

// checkNamedList reads the form's list alone, because beside other lists its failure is only a warning.
func checkNamedList(ctx context.Context, set settings) error {
	if set.ExtraIndex == "" {
		return nil
	}
	set.Index, set.GameVersion = set.ExtraIndex, ""
	in, err := installer.Open(ctx, set.Options)
	if err != nil {
		return err
	}
	return in.CheckLists()
}

func (set settings) withAnswers(form setupForm) settings {
	const around = "\" \t" // Explorer's "Copy as path" adds quotes
	set.Game, set.ExtraIndex = strings.Trim(form.Game, around), strings.Trim(form.Index, around)
	// --index stays the only list that is read, until the player names another.
	if set.ExtraIndex != set.Index {
		set.Index = ""
	}
	set.confirmed, set.live = form.Anyway, form.Live
	return set
}

func (s *session) hasSettings(set settings) bool {
	game, _ := installer.FindGame(set.Game)
	was := s.settings
	sameLists := set.Index == was.Index && (set.Index != "" || set.ExtraIndex == was.ExtraIndex)
	return game == s.in.GameDir && sameLists && set.live == was.live
}

func (w *window) saveSetup(in *installer.Installer, set settings) {
	_, doubt := installer.FindGame(in.GameDir)
	nearby, _ := installer.FindGame("")
	s := Setup{Game: in.GameDir, Index: set.ExtraIndex, Confirmed: doubt != nil, InsteadOf: nearby, NoLiveIndex: !set.live, path: w.setupFile}
	if absolute, err := filepath.Abs(s.Index); err == nil && s.Index != "" && !strings.Contains(s.Index, "://") {
		s.Index = absolute
	}
	err := s.save()
	w.mu.Lock()
	defer w.mu.Unlock()
	w.setupWarnings = nil
	if err != nil {
		w.setupWarnings = []installer.Warning{{Text: "Your set-up could not be saved for next time.", Detail: err.Error()}}
	}
}
