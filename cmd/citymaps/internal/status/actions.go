package status

import (
	"cmp"
	"fmt"

	"github.com/lifeplay-revival/reprise/cmd/citymaps/internal/queue"
	"github.com/lifeplay-revival/reprise/installer"
	"github.com/lifeplay-revival/reprise/internal/privateapi"
)

// An Action is a button. Most post Request to one of the window's routes.
type Action struct {
	ID      string  `json:"id"`
	Label   string  `json:"label"`
	Primary bool    `json:"primary,omitempty"`
	Route   string  `json:"route,omitempty"`
	Request Request `json:"request,omitzero"`
	Link    string  `json:"link,omitempty"` // to open instead
	// Consent tells that the terms must be accepted first.
	Consent  bool      `json:"consent,omitempty"`
	Question *Question `json:"question,omitempty"`
}

// The ids of the actions that the page carries out itself. The others are named after a route, or one of queue's actions.
const (
	OpenDialog  = "open"
	OpenBrowser = "browser"
	ChooseFile  = "choose"
	OpenSetup   = "setup"
)

// A Request holds the fields that an Action posts.
type Request struct {
	Cities    []string `json:"cities,omitempty"`
	Action    string   `json:"action,omitempty"`
	Downgrade bool     `json:"downgrade,omitempty"`
	Jobs      []int    `json:"jobs,omitempty"`
	Folder    string   `json:"folder,omitempty"`
}

// A Question is asked before an action.
type Question struct {
	Title   string   `json:"title"`
	Text    string   `json:"text"`
	Yes     string   `json:"yes"`
	Choices []Choice `json:"choices,omitempty"` // the first is the default
}

// A Choice is a kept version.
type Choice struct {
	Backup  string `json:"backup"`
	Label   string `json:"label"`
	Warning string `json:"warning,omitempty"`
}

func order(action, label string, cities ...string) Action {
	return Action{ID: action, Label: label, Route: "queue", Request: Request{Cities: cities, Action: action}}
}

func onJobs(route, label string, ids ...int) Action {
	return Action{ID: route, Label: label, Route: route, Request: Request{Jobs: ids}}
}

func primary(a Action) Action {
	a.Primary = true
	return a
}

// actions returns what can be begun on the city. Nothing can while it has a job.
func (c City) actions() (actions []Action) {
	if c.isBusy() {
		return nil
	}
	if c.Game.NoInstall == "" {
		actions = c.changes()
	}
	if c.IsInstalled() && c.InstalledSHA256 != "" {
		actions = append(actions, order(queue.Verify, "Verify", c.Name))
	}
	if c.needsNewerGame() || c.details().Unfit != nil {
		actions = append(actions, Action{ID: OpenSetup, Label: "Set-up"})
	}
	if !c.canGet() {
		return actions
	}
	get := getActions(c.Game, c.installLabel(), c.Name)
	if install := &get[len(get)-1]; c.Downgrade && install.ID == queue.Install {
		install.Request.Downgrade = true
		install.Question = &Question{
			Title: "Downgrade " + c.Title() + "?", Yes: "Downgrade",
			Text: fmt.Sprintf("Version %s is installed. It will be set aside for %s.", c.InstalledVersion, OlderPack(c.City)),
		}
	}
	return append(actions, get...)
}

// changes returns the actions that change the game, and need no new consent.
func (c City) changes() (actions []Action) {
	if c.Damaged && (c.Job.Action != queue.Repair || !c.Job.CanRetry()) {
		actions = append(actions, c.repair())
	}
	if c.CanRollBack {
		actions = append(actions, order(queue.Rollback, c.rollBackWords()+"…", c.Name))
	}
	if c.IsInstalled() {
		uninstall := order(queue.Uninstall, "Uninstall…", c.Name)
		uninstall.Question = &Question{
			Title: "Uninstall " + c.Title() + "?", Yes: "Uninstall",
			Text: "Its files are set aside, not deleted. Saved games that are set in this city may need it.",
		}
		actions = append(actions, uninstall)
	}
	return actions
}

func (c City) repair() Action { return primary(order(queue.Repair, "Repair", c.Name)) }

func getActions(game Game, installLabel string, cities ...string) []Action {
	actions := []Action{order(queue.Download, "Download only", cities...)}
	if game.NoInstall == "" {
		actions = append(actions, primary(order(queue.Install, installLabel, cities...)))
	}
	for i := range actions {
		actions[i].Consent = true
	}
	return actions
}

func (c City) installLabel() string {
	switch {
	case c.Downgrade:
		return "Downgrade…"
	case c.State == installer.StateUpdateAvailable:
		return "Update"
	case c.IsInstalled():
		return "Install again"
	}
	return "Full install"
}

func (c City) rollBackWords() string {
	if c.IsInstalled() {
		return "Roll back"
	}
	return "Bring back"
}

// RollbackQuestion lets the player choose among the versions that are kept.
func RollbackQuestion(c City, versions []privateapi.Version) Question {
	q := Question{Title: c.rollBackWords() + " " + c.Title() + "?", Yes: c.rollBackWords(), Text: "This brings back:"}
	if c.IsInstalled() {
		q.Text = "What is installed now is set aside, and this comes back:"
	}
	for _, v := range versions {
		choice := Choice{Backup: v.Path, Label: "Version " + cmp.Or(v.Version, "unknown")}
		if v.Needs != "" {
			choice.Label += ", for LifePlay " + v.Needs
		}
		choice.Label += v.Time.Local().Format(", set aside on 2 January 2006 at 15:04")
		if v.Damaged {
			choice.Warning = "That copy is damaged: some of its files are missing or changed."
		} else if !v.Checked {
			choice.Warning = "That copy has no receipt, so it can't be checked."
		}
		q.Choices = append(q.Choices, choice)
	}
	return q
}
