package campaign

import (
	"time"

	"github.com/lifeplay-revival/reprise/internal/cli/hint"
	"github.com/lifeplay-revival/reprise/internal/settings"
)

// An Event is something that a command tells its user while it runs. The types below are all the events.
type Event interface{ isEvent() }

// SettingsRead names the settings that a command goes by.
type SettingsRead struct{ Path string }

// SettingsEdited lists the changes to the settings.
type SettingsEdited struct {
	Path  string
	Edits []settings.Edit
	// Cause says where they come from, such as "from the repository". It is empty for the command's own flags.
	Cause string
	// Saved is false if the command writes nothing.
	Saved bool
}

// A Note is something worth knowing that fails nothing.
type Note struct {
	City    string `json:"city,omitempty"` // empty if it is about the whole folder
	Text    string `json:"text"`
	Warning bool   `json:"warning,omitempty"`
}

// Started gives a night's forecast, before any work.
type Started struct {
	Cities, ToPack, ToCook, Done, Remaining int
	WillFail                                []Problem
}

// EngineStep tells that an engine step starts or, if it has a time, that it has ended.
type EngineStep struct {
	City, Step string
	Took       time.Duration
}

// SetAside tells of a file that was moved to _ancien, or that would be in a dry run.
type SetAside struct {
	Path, Folder string
	DryRun       bool
}

// Progress says what a command is doing, and how far it has come.
type Progress struct {
	Doing       string
	Done, Total int64
	InBytes     bool
	Left        time.Duration // an estimate, or 0
}

func (SettingsRead) isEvent()   {}
func (SettingsEdited) isEvent() {}
func (Note) isEvent()           {}
func (Started) isEvent()        {}
func (EngineStep) isEvent()     {}
func (SetAside) isEvent()       {}
func (Progress) isEvent()       {}
func (Outcome) isEvent()        {}
func (Upload) isEvent()         {}
func (LinkChecked) isEvent()    {}

// A Problem is a failure as it is stored and shown.
type Problem struct {
	Subject string `json:"subject"` // a city, a file or a command
	Cause   string `json:"cause"`
	Next    string `json:"next,omitempty"`
}

// NewProblem splits err into its cause and its next step.
func NewProblem(subject string, err error) Problem {
	cause, next := hint.Split(err)
	return Problem{subject, cause, next}
}

// Err returns the problem as an error again, without its subject.
func (p Problem) Err() error { return hint.New(p.Cause, p.Next) }

func causeOf(err error) string {
	cause, _ := hint.Split(err)
	return cause
}
