package status

import (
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
	OpenDialog  = "open"
	OpenBrowser = "browser"
	ChooseFile  = "choose"
	askVersion  = "version"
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

var chooseVersion = Action{ID: askVersion, Label: "Choose your game's version…", Primary: true}

// actions returns what the player can begin on the city. There is nothing while it has a job under way.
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
	if c.Downgrade && c.Game.canInstall() {
		install := &get[len(get)-1]
		install.Request.Downgrade = true
		install.Question = &Question{
			Title: "Downgrade " + c.Title + "?", Yes: "Downgrade",
			Text: fmt.Sprintf("Version %s is installed. It will be set aside for %s.", c.InstalledVersion, olderPack(c.City)),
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
