// Package status works out a city's state, what to tell the player of it, and what they can do.
// The window's cards, dialog and queue, and the terminal's list, only show what it returns.
package status

import (
	"cmp"

	"github.com/lifeplay-revival/reprise/cmd/citymaps/internal/queue"
	"github.com/lifeplay-revival/reprise/installer"
	"github.com/lifeplay-revival/reprise/internal/catalog/gallery"
	"github.com/lifeplay-revival/reprise/internal/names"
	"github.com/lifeplay-revival/reprise/internal/privateapi"
)

// A Game is what is known of the game that the cities are for.
type Game struct {
	Version   string // "" if unknown
	NoInstall string // why cities can only be downloaded, if so
}

// GameOf describes the installer's game.
func GameOf(in *installer.Installer, version string) Game {
	if err := in.CheckPackaged(); err != nil {
		return Game{version, err.Error()}
	}
	return Game{Version: version}
}

// A City is all that a Status is made from.
type City struct {
	installer.City
	Game    Game
	Facts   gallery.City
	Job     queue.Status // the zero Status if it has none
	Restart bool         // it has been put in place since citymaps started
}

// A State is one of installer's, or one of those below, which come first.
type State string

// The states that installer doesn't have.
const (
	Damaged State = "damaged"
	Unfit   State = "doesn't fit"
	Working State = "working" // or about to
	Waiting State = "waiting" // for the player
	Failed  State = "failed"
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
	Notes   []Note   `json:"notes"`
	Actions []Action `json:"actions"`

	Title    string  `json:"title"`
	Subtitle string  `json:"subtitle,omitempty"` // the map's own name, if the title is its place's
	Group    string  `json:"group"`              // of cards
	Lines    []Note  `json:"lines"`              // of the card
	Badges   []Badge `json:"badges"`
	CanTick  bool    `json:"can_tick,omitempty"`

	Facts    []Fact `json:"facts"` // of the dialog
	HasTerms bool   `json:"has_terms,omitempty"`
	// Offer changes whenever the terms must be accepted anew.
	Offer string `json:"offer,omitempty"`

	Row *Row `json:"row,omitempty"` // in the queue
}

// A Note is a plain sentence. Its Detail is the technical text, to be folded away.
type Note struct {
	Tone   Tone   `json:"tone"`
	Text   string `json:"text"`
	Code   string `json:"code,omitempty"` // a file's name, which ends the text
	Detail string `json:"detail,omitempty"`
	// Warning is the note as a terminal prints it, if it does.
	Warning string `json:"-"`
}

// A Badge is a word or two on a card. With Progress, the job's percentage follows it.
type Badge struct {
	Tone     Tone   `json:"tone"`
	Text     string `json:"text"`
	Progress bool   `json:"progress,omitempty"`
}

// A Fact is a line of the dialog.
type Fact struct {
	Name  string `json:"name"`
	Value string `json:"value"`
}

// Of returns the city's status.
func Of(c City) Status {
	s := Status{
		State: c.state(), Title: c.Title(), Group: c.group(), Facts: c.facts(), Row: c.row(),
		CanTick:  c.canGet() && !c.Downgrade && (c.State != installer.StateInstalled || c.Damaged),
		HasTerms: c.Reason == "", Offer: c.details().SHA256,
		Notes: []Note{}, Actions: []Action{},
	}
	if names.Key(s.Title) != names.Key(c.Name) {
		s.Subtitle = c.Name
	}
	if s.Row != nil {
		s.Notes, s.Actions = append(s.Notes, s.Row.Notes...), append(s.Actions, c.jobActions()...)
	}
	s.Notes, s.Actions = append(s.Notes, c.notes()...), append(s.Actions, c.actions()...)
	s.Badges, s.Lines = c.badges(s.Row), c.lines(s)
	return s
}

// Warnings returns the notes that a terminal prints.
func (s Status) Warnings() (warnings []string) {
	for _, n := range s.Notes {
		if n.Warning != "" {
			warnings = append(warnings, n.Warning)
		}
	}
	return warnings
}

// Title returns the name that players know the city by.
func (c City) Title() string { return cmp.Or(c.Facts.Place, c.Name) }

func (c City) details() privateapi.Details { return privateapi.DetailsOf(c.City) }

// isBusy reports whether the city has a job that must end before another can begin.
func (c City) isBusy() bool { return c.Job.ID != 0 && !c.Job.IsOver() }

func (c City) canGet() bool { return c.Reason == "" && !c.isBusy() }

func (c City) state() State {
	switch job := c.Job; {
	case job.Phase == queue.Queued || job.Phase == queue.Running:
		return Working
	case job.Phase == queue.Waiting && job.Cause != "", job.Phase == queue.Failed && job.IsTransfer():
		return Failed
	case c.isBusy():
		return Waiting
	case c.Damaged:
		return Damaged
	case c.details().Unfit != nil:
		return Unfit
	}
	return State(c.State)
}

func (c City) group() string {
	switch {
	case c.Restart:
		return "restart"
	case c.State == installer.StateDownloadable || c.State == installer.StateUnavailable:
		return string(c.State)
	}
	return "installed"
}

// MustRepair reports whether a city is damaged, and the index has neither its version nor a newer one.
func MustRepair(c installer.City) bool { return c.Damaged && (c.Reason != "" || c.Downgrade) }

// needsNewerGame reports whether an update may be for a later game than the player's.
func (c City) needsNewerGame() bool {
	d := c.details()
	return c.Game.Version == "" && c.State == installer.StateUpdateAvailable && installer.CompareVersions(d.Needs, d.InstalledNeeds) > 0
}
