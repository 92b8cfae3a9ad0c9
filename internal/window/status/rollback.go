package status

import (
	"cmp"

	"github.com/lifeplay-revival/reprise/installer"
)

// A Choice is a version that a rollback could bring back.
type Choice struct {
	Backup   string `json:"backup"`
	Label    string `json:"label"`
	Warning  string `json:"warning,omitempty"`
	Default  bool   `json:"default,omitempty"`
	Disabled bool   `json:"disabled,omitempty"`
}

func (c City) rollBackLabel() string {
	if c.IsInstalled() {
		return "Roll back"
	}
	return "Bring back"
}

// RollbackQuestion lets the player choose among the versions that are kept. The default is the
// first that has nothing wrong with it, or else the first that can come back at all.
func RollbackQuestion(c City, backups []installer.Backup) Question {
	q := Question{Title: c.rollBackLabel() + " " + c.Title + "?", Yes: c.rollBackLabel(), Text: "This brings back:"}
	if c.IsInstalled() {
		q.Text = "What is installed now is set aside, and this comes back:"
	}
	best := -1
	for i, b := range backups {
		choice := choiceOf(b)
		if !choice.Disabled && (best < 0 || q.Choices[best].Warning != "" && choice.Warning == "") {
			best = i
		}
		q.Choices = append(q.Choices, choice)
	}
	if best < 0 {
		q.Yes, q.Text = "", "None of the versions that are kept would work in this game."
	} else {
		q.Choices[best].Default = true
	}
	return q
}

func choiceOf(b installer.Backup) Choice {
	choice := Choice{Backup: b.Path, Label: "Version " + cmp.Or(b.Version, "unknown")}
	if b.Needs != "" {
		choice.Label += ", for LifePlay " + b.Needs
	}
	choice.Label += b.Time.Local().Format(", set aside on 2 January 2006 at 15:04")
	switch {
	case b.Unfit != nil:
		choice.Warning, choice.Disabled = "It is not made for this version of the game.", true
	case b.Damaged:
		choice.Warning = "That copy is damaged: some of its files are missing or changed."
	case b.Withdrawn:
		choice.Warning = "It was withdrawn by its maker."
	case !b.Checked:
		choice.Warning = "That copy was placed by hand, so it can't be checked."
	}
	return choice
}
