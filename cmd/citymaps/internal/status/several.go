package status

import (
	"cmp"
	"fmt"
	"slices"
	"strings"

	"github.com/lifeplay-revival/reprise/cmd/citymaps/internal/queue"
	"github.com/lifeplay-revival/reprise/installer"
	"github.com/lifeplay-revival/reprise/internal/cli"
)

func countCities(n int) string { return cli.Count(n, "city", "cities") }

// OfSeveral returns the dialog for cities that are to be queued together. It leaves out those that can't be.
func OfSeveral(cities []City) Status {
	s := Status{Notes: []Note{}, Actions: []Action{}, Facts: []Fact{}, HasTerms: true}
	var (
		names, tooNew []string
		total         int64
		inBrowser     int
		game          Game
	)
	verb := "Update"
	for _, c := range cities {
		if !Of(c).CanTick {
			continue
		}
		names, total, game = append(names, c.Name), total+c.Size, c.Game
		s.Offer += c.details().SHA256
		version := c.Version
		if c.IsInstalled() {
			version = cmp.Or(c.InstalledVersion, "?") + " → " + version
		}
		if c.State != installer.StateUpdateAvailable {
			verb = "Install"
		}
		s.Facts = append(s.Facts, Fact{c.Title(), strings.TrimSpace(joined(version, size(c.Size)) + "\n" + c.Needs())})
		if c.needsNewerGame() {
			tooNew = append(tooNew, c.Title()+" needs "+c.Needs()+".")
		}
		if c.needsBrowser() {
			inBrowser++
		}
	}
	s.Title = joined(countCities(len(names)), size(total))
	if len(names) == 0 {
		s.Title, s.HasTerms = "Nothing is left to get", false
		return s
	}
	s.Actions = getActions(game, verb+" "+countCities(len(names)), names...)
	if len(tooNew) > 3 {
		tooNew = []string{fmt.Sprintf("%d of these updates need a newer LifePlay than what they replace, as listed below.", len(tooNew))}
	}
	if len(tooNew) > 0 {
		s.Notes = append(s.Notes, Note{Tone: Warn, Text: strings.Join(append(tooNew, unknownGame), " ")})
		s.Actions = append(s.Actions, Action{ID: OpenSetup, Label: "Set-up"})
	}
	if game.NoInstall != "" {
		s.Notes = append(s.Notes, Note{Tone: Warn, Text: game.NoInstall + "."})
	}
	if inBrowser > 0 {
		s.Notes = append(s.Notes, Note{Tone: Plain, Text: "For " + countCities(inBrowser) + ", you will be given a link to open, and the name of the file to save."})
	}
	return s
}

// ForAll returns "Update all" and "Verify all", where there is anything for them to do.
func ForAll(cities []City) []Action {
	var updates, installed []string
	for _, c := range cities {
		if c.State == installer.StateUpdateAvailable && c.canGet() {
			updates = append(updates, c.Name)
		}
		if slices.ContainsFunc(c.actions(), func(a Action) bool { return a.ID == queue.Verify }) {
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

// A Queue is the panel of jobs.
type Queue struct {
	Summary string   `json:"summary"`
	Tone    Tone     `json:"tone"`
	Needy   int      `json:"needy"` // how many of the first rows need the player
	Rows    []Row    `json:"rows"`
	Actions []Action `json:"actions"`
	Hints   []string `json:"hints"`
}

// QueueOf returns the panel for the cities that have jobs, given in the order of those.
func QueueOf(cities []City) Queue {
	q := Queue{Tone: Plain, Rows: []Row{}, Actions: []Action{}, Hints: []string{}}
	var again, left, unfinished, over []int
	count, watchDir := map[standing]int{}, ""
	for _, c := range cities {
		row, job := c.row(), c.Job
		q.Rows = append(q.Rows, *row)
		count[row.standing]++
		switch {
		case row.standing == paused:
			left = append(left, job.ID)
		case row.standing == failed && job.CanRetry():
			again = append(again, job.ID)
		}
		if job.IsOver() {
			over = append(over, job.ID)
		} else {
			unfinished = append(unfinished, job.ID)
		}
		if job.Phase == queue.Waiting && c.mustUseBrowser() {
			watchDir = job.WatchDir
		}
	}
	slices.SortStableFunc(q.Rows, func(a, b Row) int { return cmp.Compare(a.standing, b.standing) })
	q.Summary, q.Needy = summary(count, len(cities)), count[failed]+count[waiting]+count[paused]
	if count[failed] > 0 {
		q.Tone = Bad
	} else if q.Needy > 0 {
		q.Tone = Warn
	}
	for _, a := range []Action{
		primary(onJobs("retry", "Try all again", again...)), primary(onJobs("retry", "Go on with all", left...)),
		onJobs("cancel", "Cancel all", unfinished...), onJobs("dismiss", "Clear finished", over...),
	} {
		if len(a.Request.Jobs) > 0 {
			q.Actions = append(q.Actions, a)
		}
	}
	if watchDir != "" {
		q.Hints = append(q.Hints, "Watching "+watchDir)
	}
	if count[running]+count[queued]+count[waiting] > 0 {
		q.Hints = append(q.Hints, "Go on browsing, but keep this page open.")
	}
	return q
}

func summary(count map[standing]int, all int) string {
	text := fmt.Sprintf("%d of %d done", count[done], all)
	for _, part := range []struct {
		standing
		words string
	}{{failed, "failed"}, {waiting, "waiting for you"}, {paused, "left from last time"}, {cancelled, "cancelled"}} {
		if n := count[part.standing]; n > 0 {
			text += fmt.Sprintf(", %d %s", n, part.words)
		}
	}
	return text
}
