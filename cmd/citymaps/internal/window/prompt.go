package window

import (
	"errors"

	"github.com/lifeplay-revival/reprise/cmd/citymaps/internal/setup"
	"github.com/lifeplay-revival/reprise/cmd/citymaps/internal/status"
	"github.com/lifeplay-revival/reprise/installer"
	"github.com/lifeplay-revival/reprise/internal/cause"
)

// A prompt heads the Set-up form when the window can't go on without the player.
type prompt struct {
	Title      string      `json:"title"`
	Note       status.Note `json:"note"`
	AboutIndex bool        `json:"about_index,omitempty"` // rather than the game
	Answers    []answer    `json:"answers,omitempty"`
}

// An answer is a button that saves a whole set-up.
type answer struct {
	Label       string `json:"label"`
	Game        string `json:"game"`
	Index       string `json:"index"`
	GameVersion string `json:"game_version"`
	Anyway      bool   `json:"anyway"`
}

// An unmarkedError asks whether a folder really is the game's.
type unmarkedError string

func (dir unmarkedError) Error() string {
	return string(dir) + " doesn't look like the game: it has no Binaries or Content\\Paks folder, and no LifePlay.exe beside it"
}

// An otherGameError asks whether the game near the program is to replace the chosen one.
type otherGameError struct {
	chosen setup.Setup
	nearby string
}

func (e otherGameError) Error() string {
	return "you chose the game in " + e.chosen.Game + ", and there is another in " + e.nearby
}

const extractAll = "City maps was started without its files: close this page, extract the whole zip into the game's folder, and start citymaps from there."

func promptFor(err error, set settings) *prompt {
	p := &prompt{Title: "One more thing is needed", Note: status.Note{Tone: status.Warn, Detail: err.Error()}}
	other, isOtherGame := errors.AsType[otherGameError](err)
	isAlone := setup.LacksIndex(set.Options)
	switch {
	case isOtherGame:
		return whichGame(other)
	case errors.As(err, new(unmarkedError)):
		p.Title, p.Note.Text, p.Note.Detail = "Is this the game?", err.Error()+".", ""
	case cause.Of(err) == cause.GameGone:
		p.Title, p.Note.Text = "Where is LifePlay?", "The game has been moved or deleted, so nothing more was installed."
	case errors.Is(err, installer.ErrNoGame) && set.Game != "":
		p.Title, p.Note.Text = "Where is LifePlay?", "The game is not in "+set.Game+"."
	case errors.Is(err, installer.ErrNoGame) && isAlone:
		p.Title, p.Note.Text = "Where is LifePlay?", extractAll
	case errors.Is(err, installer.ErrNoGame):
		p.Title, p.Note.Text = "Where is LifePlay?", "The game was not found near City maps."
	case errors.Is(err, installer.ErrNoIndex) && isAlone:
		p.Title, p.Note.Text, p.AboutIndex = "The list of cities is missing", extractAll, true
	case errors.Is(err, installer.ErrNoIndex):
		p.Title, p.Note.Text, p.AboutIndex = "The list of cities is missing", "There is no list of cities where you said.", true
	default:
		p.Note.Text, p.Note.Detail, p.AboutIndex = err.Error(), "", true
	}
	return p
}

func whichGame(e otherGameError) *prompt {
	p := &prompt{Title: "Which game?", Note: status.Note{Tone: status.Warn, Text: "The game that you chose is gone, but there is one near City maps."}}
	if chosen := e.chosen; chosen.Exists() {
		p.Note.Text = "There is another copy of the game near City maps than the one that you chose."
		p.Answers = append(p.Answers, answer{"Keep " + chosen.Game, chosen.Game, chosen.Index, chosen.GameVersion, chosen.Confirmed})
	}
	p.Answers = append(p.Answers, answer{Label: "Use " + e.nearby, Game: e.nearby})
	return p
}
