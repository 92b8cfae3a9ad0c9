// Package status works out a city's state, what to tell the player of it, and what they can do.
// The window's cards, dialog and queue, and citymaps list --json, only show what it returns.
package status

import (
	"github.com/lifeplay-revival/reprise/installer"
	"github.com/lifeplay-revival/reprise/internal/window/queue"
)

// A Game is what a city's status depends on in the game.
type Game struct {
	Version   string // "" if unknown
	NoInstall string // why cities can only be downloaded, if so
}

// GameOf describes the installer's game.
func GameOf(in *installer.Installer) Game {
	game := Game{Version: in.Game().Version}
	if err := in.CheckPackaged(); err != nil {
		game.NoInstall = err.Error()
	}
	return game
}

// needsVersion reports whether installing must wait for the player to give the game's version.
func (g Game) needsVersion() bool { return g.NoInstall == "" && g.Version == "" }

func (g Game) canInstall() bool { return g.NoInstall == "" && g.Version != "" }

// A City is all that a Status is made from.
type City struct {
	installer.City
	Game    Game
	Job     queue.Status // the zero Status if it has none
	Restart bool         // it has been put in place since citymaps started
}

// A State is one of those below if any applies, and otherwise the city's installer.State.
type State string

// The states that package installer doesn't have.
const (
	Working   State = "working" // or in the queue
	Failed    State = "failed"
	Waiting   State = "waiting" // for the player
	Damaged   State = "damaged"
	Unfit     State = "doesn't fit"
	Withdrawn State = "withdrawn"
)

// A Tone is a colour of the page.
type Tone string

// The tones.
const (
	Plain   Tone = "plain"
	Busy    Tone = "busy"
	Good    Tone = "good"
	Warn    Tone = "warn"
	Bad     Tone = "bad"
	Restart Tone = "restart"
)

// A Status is what the player is shown of a city, or of several that they have ticked.
type Status struct {
	State   State    `json:"state"`
	Title   string   `json:"title"`
	Notes   []Note   `json:"notes"`
	Actions []Action `json:"actions"`

	// These are for the card.
	Group   string  `json:"group"`
	Lines   []Note  `json:"lines"`
	Badges  []Badge `json:"badges"`
	CanTick bool    `json:"can_tick,omitempty"`

	// These are for the dialog. Offer is empty if there are no terms to show, and changes whenever they must be accepted again.
	Facts []Fact `json:"facts"`
	Offer string `json:"offer,omitempty"`

	// Row is set if the city is in the queue.
	Row *Row `json:"row,omitempty"`
}

// A Note is a sentence in the player's words. Its Detail is the technical text, which the page folds away.
type Note struct {
	Tone   Tone   `json:"tone"`
	Text   string `json:"text"`
	Code   string `json:"code,omitempty"` // a file's name, which follows the text
	Detail string `json:"detail,omitempty"`
}

// NoteOf returns a warning as a Note.
func NoteOf(w installer.Warning) Note { return Note{Tone: Warn, Text: w.Text, Detail: w.Detail} }

// A Badge is a word or two on a card. With Progress, the job's percentage follows it.
type Badge struct {
	Tone     Tone   `json:"tone"`
	Text     string `json:"text"`
	Progress bool   `json:"progress,omitempty"`
}

// A Fact is a line of the dialog. The page folds it under Details if it is Technical.
type Fact struct {
	Name      string `json:"name"`
	Value     string `json:"value"`
	Technical bool   `json:"technical,omitempty"`
}

// Of returns the city's status.
func Of(c City) Status {
	s := Status{
		State: c.state(), Title: c.Title, Notes: []Note{}, Actions: []Action{},
		Group: c.group(), CanTick: c.canTick(), Facts: c.facts(), Row: c.row(),
	}
	if c.Reason == "" {
		s.Offer = c.SHA256
	}
	if s.Row != nil {
		s.Notes = append(s.Notes, s.Row.Notes...)
		s.Actions = append(s.Actions, c.jobActions()...)
	}
	s.Notes = append(s.Notes, c.notes()...)
	s.Actions = append(s.Actions, c.actions()...)
	s.Badges = c.badges(s.Row)
	s.Lines = c.lines(s)
	return s
}

// isBusy reports whether the city has a job that must end before another can begin.
func (c City) isBusy() bool { return c.Job.ID != 0 && !c.Job.IsOver() }

func (c City) canGet() bool { return c.Reason == "" && !c.isBusy() }

// canTick reports whether the city may be installed along with others. A downgrade may not, because it asks first.
func (c City) canTick() bool {
	return c.canGet() && !c.Downgrade && (c.State != installer.StateInstalled || c.Damaged)
}

func (c City) state() State {
	switch job := c.Job; {
	case job.Phase == queue.Queued || job.Phase == queue.Running:
		return Working
	case job.HasFailed() && (job.Phase == queue.Waiting || job.Action == queue.Download || job.Action == queue.Install):
		return Failed
	case c.isBusy():
		return Waiting
	case c.Damaged:
		return Damaged
	case c.Unfit != "":
		return Unfit
	case c.Withdrawn:
		return Withdrawn
	}
	return State(c.State)
}

// needsRestart is false for a pack that a restart would not make playable.
func (c City) needsRestart() bool { return c.Restart && c.IsInstalled() && !c.Damaged && c.Unfit == "" }

func (c City) group() string {
	switch {
	case c.needsRestart():
		return "restart"
	case c.State == installer.StateDownloadable || c.State == installer.StateUnavailable:
		return string(c.State)
	}
	return "installed"
}
