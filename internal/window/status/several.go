package status

import (
	"cmp"
	"fmt"

	"github.com/lifeplay-revival/reprise/installer"
	"github.com/lifeplay-revival/reprise/internal/cli"
	"github.com/lifeplay-revival/reprise/internal/window/queue"
)

func countCities(n int) string { return cli.Count(n, "city", "cities") }

// OfSeveral returns the dialog for cities that are to be queued together. It leaves out those that can't be.
func OfSeveral(game Game, cities []City) Status {
	s := Status{Notes: []Note{}, Actions: []Action{}, Facts: []Fact{}}
	var (
		names     []string
		total     int64
		inBrowser int
	)
	label := "Update"
	for _, c := range cities {
		if !c.canTick() {
			continue
		}
		names = append(names, c.Name)
		total += c.Size
		s.Offer += c.SHA256
		version := c.Version
		if c.IsInstalled() {
			version = cmp.Or(c.InstalledVersion, "?") + " → " + version
		}
		s.Facts = append(s.Facts, Fact{Name: c.Title, Value: joined(version, size(c.Size))})
		if c.State != installer.StateUpdateAvailable {
			label = "Full install"
		}
		if c.needsBrowser() {
			inBrowser++
		}
	}
	if len(names) == 0 {
		s.Title = "Nothing is left to get"
		return s
	}
	s.Title = joined(countCities(len(names)), size(total))
	if game.needsVersion() {
		s.Notes = append(s.Notes, versionNeeded)
		s.Actions = append(s.Actions, chooseVersion)
	}
	s.Actions = append(s.Actions, getActions(game, label, names...)...)
	if game.NoInstall != "" {
		s.Notes = append(s.Notes, Note{Tone: Warn, Text: game.NoInstall + "."})
	}
	if inBrowser > 0 {
		s.Notes = append(s.Notes, Note{Tone: Plain, Text: "For " + countCities(inBrowser) + ", you will be given a link to download from in your browser."})
	}
	return s
}

// ForAll returns "Update all" and "Verify all", if there is anything for them to do.
func ForAll(cities []City) []Action {
	var updates, installed []string
	for _, c := range cities {
		if c.State == installer.StateUpdateAvailable && c.canGet() && c.Game.canInstall() {
			updates = append(updates, c.Name)
		}
		if c.canVerify() {
			installed = append(installed, c.Name)
		}
	}
	actions := []Action{}
	if len(updates) > 0 {
		actions = append(actions, Action{ID: OpenDialog, Label: fmt.Sprintf("Update all (%d)", len(updates)), Primary: true, Request: Request{Cities: updates}})
	}
	if len(installed) > 0 {
		actions = append(actions, order(queue.Verify, "Verify all", installed...))
	}
	return actions
}
