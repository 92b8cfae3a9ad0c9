package window

import (
	"errors"

	"github.com/lifeplay-revival/reprise/installer"
	"github.com/lifeplay-revival/reprise/internal/cause"
	"github.com/lifeplay-revival/reprise/internal/window/status"
)

// A prompt heads the Set-up form when the window can't go on without the player. As an error, it refuses the form's answers.
type prompt struct {
	Title      string      `json:"title"`
	Note       status.Note `json:"note"`
	AboutIndex bool        `json:"about_index,omitempty"` // otherwise it is about the game
	Unmarked   bool        `json:"unmarked,omitempty"`    // the player may use the folder anyway
	Answers    []answer    `json:"answers,omitempty"`
}

func (p *prompt) Error() string { return p.Note.Text }

// An answer is a button that saves a whole set-up.
type answer struct {
	Label  string `json:"label"`
	Game   string `json:"game"`
	Index  string `json:"index"`
	Anyway bool   `json:"anyway"`
}

func isUnmarked(err error) bool { return errors.As(err, new(installer.UnmarkedError)) }

// An otherGameError asks whether the game near the program is to replace the chosen one.
type otherGameError struct {
	chosen Setup
	nearby string
}

func (e otherGameError) Error() string {
	return "you chose the game in " + e.chosen.Game + ", and there is another in " + e.nearby
}

const (
	whereIsTheGame = "Where is LifePlay?"
	listIsMissing  = "The list of cities is missing"
	extractAll     = "City maps was started without its files. Close this page, extract the whole zip into the game's folder, and start citymaps from there."
)

func promptFor(err error, set settings) *prompt {
	if other, ok := errors.AsType[otherGameError](err); ok {
		return whichGame(other)
	}
	p := &prompt{Note: status.Note{Tone: status.Warn, Detail: err.Error()}}
	noGame, noList := errors.Is(err, installer.ErrNoGame), errors.Is(err, installer.ErrNoIndex)
	switch {
	case isUnmarked(err):
		p.Title, p.Note.Text, p.Note.Detail, p.Unmarked = "Is this the game?", err.Error(), "", true
	case cause.Of(err) == cause.GameGone:
		p.Title, p.Note.Text = whereIsTheGame, "The game has been moved or deleted, so nothing more was installed."
	case noGame && set.Game != "":
		p.Title, p.Note.Text = whereIsTheGame, "The game is not in "+set.Game+"."
	case noGame && set.LacksItsFiles():
		p.Title, p.Note.Text = whereIsTheGame, extractAll
	case noGame:
		p.Title, p.Note.Text = whereIsTheGame, "The game was not found near City maps."
	case noList && set.LacksItsFiles():
		p.Title, p.Note.Text, p.AboutIndex = listIsMissing, extractAll, true
	case noList:
		p.Title, p.Note.Text, p.AboutIndex = listIsMissing, "There is no list of cities where you said.", true
	case errors.Is(err, installer.ErrBadIndex):
		p.Title, p.Note.Text, p.AboutIndex = "The list of cities can't be read", "Download City maps again, and extract the whole zip into the game's folder.", true
	default:
		p.Title, p.Note.Text = "The game can't be opened", status.Explain(cause.Of(err), "")
	}
	return p
}

func whichGame(e otherGameError) *prompt {
	p := &prompt{Title: "Which game?", Note: status.Note{Tone: status.Warn, Text: "The game that you chose is gone, but there is one near City maps."}}
	if chosen := e.chosen; chosen.gameExists() {
		p.Note.Text = "City maps is near another copy of the game than the one that you chose."
		p.Answers = append(p.Answers, answer{"Keep " + chosen.Game, chosen.Game, chosen.Index, chosen.Confirmed})
	}
	p.Answers = append(p.Answers, answer{Label: "Use " + e.nearby, Game: e.nearby})
	return p
}
