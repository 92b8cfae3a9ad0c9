package status

import (
	"cmp"
	"fmt"

	"github.com/lifeplay-revival/reprise/installer"
	"github.com/lifeplay-revival/reprise/internal/pack"
	"github.com/lifeplay-revival/reprise/internal/window/queue"
)

// An Action is a button. Most post their Request to one of the window's routes.
type Action struct {
	ID      string  `json:"id"`
	Label   string  `json:"label"`
	Primary bool    `json:"primary,omitempty"`
	Route   string  `json:"route,omitempty"`
	Request Request `json:"request,omitzero"`
	Link    string  `json:"link,omitempty"` // to open instead
	// Consent is true if the terms must be accepted first.
	Consent  bool      `json:"consent,omitempty"`
	Question *Question `json:"question,omitempty"`
}

// The ids of the actions that the page carries out itself. The others are named after a route or a queue.Action.
const (
	OpenDialog    = "open"
	OpenBrowser   = "browser"
	ChooseFile    = "choose"
	ChooseVersion = "version"
)

// A Request is what the page posts for an Action.
type Request struct {
	Cities    []string     `json:"cities,omitempty"`
	Action    queue.Action `json:"action,omitempty"`
	Downgrade bool         `json:"downgrade,omitempty"`
	Jobs      []int        `json:"jobs,omitempty"`
	Folder    string       `json:"folder,omitempty"`
	// The page adds these from the player's answers.
	Accepted bool   `json:"accepted,omitempty"`
	Backup   string `json:"backup,omitempty"`
}

// A Question is asked before an action.
type Question struct {
	Title   string   `json:"title"`
	Text    string   `json:"text"`
	Yes     string   `json:"yes,omitempty"` // the button's label; empty if nothing can be chosen
	Choices []Choice `json:"choices,omitempty"`
}

// A Choice is a version that a rollback could bring back.
type Choice struct {
	Backup   string `json:"backup"`
	Label    string `json:"label"`
	Warning  string `json:"warning,omitempty"`
	Default  bool   `json:"default,omitempty"`
	Disabled bool   `json:"disabled,omitempty"`
}

func order(action queue.Action, label string, cities ...string) Action {
	return Action{ID: string(action), Label: label, Route: "queue", Request: Request{Cities: cities, Action: action}}
}

func onJobs(route, label string, ids ...int) Action {
	return Action{ID: route, Label: label, Route: route, Request: Request{Jobs: ids}}
}

func primary(a Action) Action {
	a.Primary = true
	return a
}

var chooseVersion = Action{ID: ChooseVersion, Label: "Choose your game's version…", Primary: true}

// actions returns what can be begun on the city. Nothing can while it has a job.
func (c City) actions() (actions []Action) {
	if c.isBusy() {
		return nil
	}
	if c.Game.needsVersion() && (c.canGet() || c.Damaged || c.CanRollBack) {
		actions = append(actions, chooseVersion)
	}
	// A failed repair has its own "Try again".
	if c.canRepair() && (c.Job.Action != queue.Repair || !c.Job.CanRetry()) {
		actions = append(actions, c.repair())
	}
	if c.CanRollBack && c.Game.canInstall() {
		actions = append(actions, order(queue.Rollback, c.rollBackLabel()+"…", c.Name))
	}
	if c.IsInstalled() && c.Game.NoInstall == "" {
		actions = append(actions, c.uninstall())
	}
	if c.canVerify() {
		actions = append(actions, order(queue.Verify, "Verify", c.Name))
	}
	if !c.canGet() {
		return actions
	}
	get := getActions(c.Game, c.installLabel(), c.Name)
	if install := &get[len(get)-1]; c.Downgrade && install.Request.Action == queue.Install {
		install.Request.Downgrade = true
		install.Question = &Question{
			Title: "Downgrade " + c.Title + "?", Yes: "Downgrade",
			Text: fmt.Sprintf("Version %s is installed. It will be set aside for %s.", c.InstalledVersion, OlderPack(c.City)),
		}
	}
	return append(actions, get...)
}

func (c City) canVerify() bool { return c.InstalledSHA256 != "" && !c.isBusy() }

func (c City) canRepair() bool { return c.Damaged && c.Unfit == "" && c.Game.canInstall() }

func (c City) repair() Action { return primary(order(queue.Repair, "Repair", c.Name)) }

func (c City) uninstall() Action {
	a := order(queue.Uninstall, "Uninstall…", c.Name)
	a.Question = &Question{
		Title: "Uninstall " + c.Title + "?", Yes: "Uninstall",
		Text: "Its files are set aside, not deleted. Saved games that are set in this city may need it.",
	}
	return a
}

// getActions returns the buttons that need the player's consent. The labels "Download only" and "Full install" are the game's own.
func getActions(game Game, installLabel string, cities ...string) []Action {
	actions := []Action{order(queue.Download, "Download only", cities...)}
	if game.canInstall() {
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
		return c.updateLabel()
	case c.IsInstalled():
		return "Install again"
	}
	return "Full install"
}

func (c City) updateLabel() string {
	switch order := pack.CompareVersions(c.Version, c.InstalledVersion); {
	case order < 0:
		return "Go back to " + c.Version
	case order == 0:
		return "Update to another build"
	}
	return "Update to " + c.Version
}

// OlderPack names what a downgrade would install.
func OlderPack(c installer.City) string {
	if pack.CompareVersions(c.Version, c.InstalledVersion) == 0 {
		return "an older build of " + c.Version
	}
	return "the older " + c.Version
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
