package status

import (
	"cmp"
	"net/url"
	"strings"

	"github.com/lifeplay-revival/reprise/cmd/citymaps/internal/queue"
	"github.com/lifeplay-revival/reprise/internal/cause"
)

// A Row is a city's job in the queue. The city's dialog has the same notes and actions.
type Row struct {
	Job     int      `json:"job"`
	City    string   `json:"city"`
	Title   string   `json:"title"`
	Phase   string   `json:"phase"`
	Tone    Tone     `json:"tone"`
	Running bool     `json:"running,omitempty"`
	Notes   []Note   `json:"notes"`
	Actions []Action `json:"actions"`
	Stop    *Action  `json:"stop,omitempty"` // the × button

	standing standing
}

// A standing is a row's place in the queue: what needs the player comes first.
type standing int

const (
	failed standing = iota
	waiting
	paused
	running
	queued
	cancelled
	done
)

var workWords = map[string]string{
	queue.Download: "Starting", queue.Install: "Starting", queue.Repair: "Repairing",
	queue.Verify: "Verifying", queue.Uninstall: "Uninstalling", queue.Rollback: "Rolling back",
}

func (c City) row() *Row {
	job := c.Job
	if job.ID == 0 {
		return nil
	}
	r := &Row{Job: job.ID, City: c.Name, Title: c.Title(), Running: job.Phase == queue.Running, Notes: c.jobNotes()}
	switch {
	case job.Phase == queue.Failed && job.Kind == cause.Damaged:
		r.standing, r.Tone, r.Phase = failed, Bad, "Damaged"
	case job.Phase == queue.Failed:
		r.standing, r.Tone, r.Phase = failed, Bad, "Failed"
	case job.Phase == queue.Waiting && job.Cause != "":
		r.standing, r.Tone, r.Phase = failed, Bad, "Download failed"
	case job.Phase == queue.Waiting:
		r.standing, r.Tone, r.Phase = waiting, Warn, "Needs its file"
	case job.Phase == queue.Paused:
		r.standing, r.Tone, r.Phase = paused, Warn, "Not finished"
	case job.Phase == queue.Running && job.Stalled:
		r.standing, r.Tone, r.Phase = running, Warn, "Stalled"
	case job.Phase == queue.Running:
		r.standing, r.Tone, r.Phase = running, Busy, cmp.Or(job.Stage, workWords[job.Action])
	case job.Phase == queue.Queued:
		r.standing, r.Tone, r.Phase = queued, Busy, "In the queue"
	case job.Phase == queue.Cancelled:
		r.standing, r.Tone, r.Phase = cancelled, Plain, "Cancelled"
	default:
		r.standing, r.Tone, r.Phase = done, Good, "Done"
	}
	r.Actions = append([]Action{}, c.nextSteps()...)
	switch {
	case job.Kind == cause.Damaged && c.Damaged && c.Game.NoInstall == "":
		r.Actions = append(r.Actions, c.repair())
	case job.Kind == cause.ListChanged && !c.isWithdrawn(), job.Kind == cause.ZipGone:
		r.Actions = append(r.Actions, Action{ID: OpenDialog, Label: "Show the map…", Request: Request{Cities: []string{c.Name}}})
	}
	if job.IsOver() {
		r.Stop = new(onJobs("dismiss", "Take "+r.Title+" off the list", job.ID))
	} else if !job.Posing {
		r.Stop = new(onJobs("cancel", "Cancel "+r.Title, job.ID))
	}
	return r
}

// jobNotes give a download's cause first: a near miss never hides it.
func (c City) jobNotes() []Note {
	job, notes := c.Job, []Note{}
	switch job.Phase {
	case queue.Failed:
		text := explain(job.Kind, c.Host)
		if c.isWithdrawn() {
			text = "This map is no longer offered, so nothing was done."
		}
		notes = append(notes, Note{Tone: Bad, Text: text, Detail: job.Message})
	case queue.Waiting:
		if job.Cause != "" {
			notes = append(notes, Note{Tone: Bad, Text: explain(job.Kind, c.Host), Detail: job.Cause + "\nThe file to fetch is " + c.Zip})
		}
		if job.File.Text != "" {
			notes = append(notes, c.fileNote())
		}
		if c.mustUseBrowser() {
			notes = append(notes, Note{Tone: Plain, Text: "Save this file from " + hostOf(job.Link) + ":", Code: c.Zip})
		}
	case queue.Running:
		if job.Stalled {
			notes = append(notes, Note{Tone: Warn, Text: "Nothing is coming from " + c.Host + ". Still trying.", Detail: job.Message})
		}
	case queue.Cancelled:
		if job.Message != "Cancelled." {
			notes = append(notes, Note{Tone: Plain, Text: job.Message})
		}
	case queue.Done:
		notes = append(notes, c.outcome())
		for line := range strings.Lines(job.Warning) {
			notes = append(notes, Note{Tone: Warn, Text: sentence(strings.TrimSpace(line))})
		}
	}
	return notes
}

func (c City) outcome() Note {
	n := Note{Tone: Good, Text: c.Job.Message}
	if c.Job.Backup != "" {
		n.Detail = "What was installed before is kept in " + c.Job.Backup
	}
	if c.Job.Action == queue.Verify && c.InstalledSHA256 == "" {
		n.Tone = Warn
	}
	return n
}

func (c City) fileNote() Note {
	switch file := c.Job.File; {
	case file.NearMiss:
		return Note{Tone: Warn, Text: file.Text + "."}
	case file.Kind == cause.WrongFile:
		return Note{Tone: Warn, Text: "That file is not the map of " + c.Title() + ", or not all of it: download it again.", Detail: file.Text}
	case file.Kind == cause.Unknown:
		return Note{Tone: Bad, Text: "Its file could not be copied.", Detail: file.Text}
	default:
		return Note{Tone: Bad, Text: explain(file.Kind, c.Host), Detail: file.Text}
	}
}

// isWithdrawn reports whether the job has failed because the index has dropped its city.
func (c City) isWithdrawn() bool {
	return c.Job.Kind == cause.ListChanged && (c.Reason != "" || c.Pack == "")
}

func (c City) mustUseBrowser() bool { return c.Job.Cause == "" || c.Job.Kind == cause.PageOnHost }

func hostOf(link string) string {
	u, err := url.Parse(link)
	if err != nil {
		return link
	}
	return u.Hostname()
}

// nextSteps returns the actions on the city's job, with the one that is most likely to help as the primary.
func (c City) nextSteps() (actions []Action) {
	job := c.Job
	retry := onJobs("retry", "Try again", job.ID)
	retry.Primary = job.Phase != queue.Cancelled && job.Kind != cause.PageOnHost
	if job.Phase == queue.Paused {
		retry.Label, retry.Primary = "Go on", false
	}
	if job.CanRetry() {
		actions = append(actions, retry)
	}
	if job.Phase == queue.Waiting {
		actions = append(actions,
			Action{ID: OpenBrowser, Label: "Open in browser", Link: job.Link, Primary: !job.CanRetry() || !retry.Primary},
			Action{ID: ChooseFile, Label: "Choose file…", Request: Request{Jobs: []int{job.ID}}})
	}
	if c.isWithdrawn() {
		actions = append(actions, primary(onJobs("dismiss", "OK", job.ID)))
	}
	if job.Kind == cause.NewerGame {
		actions = append(actions, Action{ID: OpenSetup, Label: "Set-up"})
	}
	if job.Folder != "" {
		actions = append(actions, Action{ID: "folder", Label: "Open folder", Route: "folder", Request: Request{Folder: job.Folder}})
	}
	return actions
}

// jobActions are nextSteps for the dialog, which has no × button.
func (c City) jobActions() []Action {
	if c.isBusy() && !c.Job.Posing {
		return append(c.nextSteps(), onJobs("dismiss", "Remove from queue", c.Job.ID))
	}
	return c.nextSteps()
}
