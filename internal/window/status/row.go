package status

import (
	"cmp"
	"path/filepath"
	"slices"

	"github.com/lifeplay-revival/reprise/internal/cause"
	"github.com/lifeplay-revival/reprise/internal/web"
	"github.com/lifeplay-revival/reprise/internal/window/queue"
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
	// A Compact row shows only its first action, so that several failures fit the screen. The dialog has the others.
	Compact bool    `json:"compact,omitempty"`
	Stop    *Action `json:"stop,omitempty"` // the × button

	rank rank
}

// A rank is a row's place in the queue. What needs the player comes first.
type rank int

const (
	waiting rank = iota
	failed
	paused
	running
	queued
	cancelled
	done
)

var workLabels = map[queue.Action]string{
	queue.Download: "Starting", queue.Install: "Starting", queue.Repair: "Repairing",
	queue.Verify: "Verifying", queue.Uninstall: "Uninstalling", queue.Rollback: "Rolling back",
}

func (c City) row() *Row {
	job := c.Job
	if job.ID == 0 {
		return nil
	}
	r := &Row{Job: job.ID, City: c.Name, Title: c.Title, Running: job.Phase == queue.Running, Notes: c.jobNotes(), Actions: c.nextSteps()}
	switch {
	case job.Failure.Kind == cause.Damaged && !r.Running:
		r.rank, r.Tone, r.Phase = failed, Bad, "Damaged"
	case job.Phase == queue.Failed:
		r.rank, r.Tone, r.Phase = failed, Bad, "Failed"
	case c.mustUseBrowser():
		r.rank, r.Tone, r.Phase = waiting, Warn, "Download it from "+hostName(job.Host)
	case job.Phase == queue.Waiting:
		r.rank, r.Tone, r.Phase = failed, Bad, "Download failed"
	case job.Phase == queue.Paused:
		r.rank, r.Tone, r.Phase = paused, Warn, "Not finished"
	case r.Running && job.Stalled:
		r.rank, r.Tone, r.Phase = running, Warn, "Still trying"
	case r.Running:
		r.rank, r.Tone, r.Phase = running, Busy, cmp.Or(job.Stage, workLabels[job.Action])
	case job.Phase == queue.Queued:
		r.rank, r.Tone, r.Phase = queued, Busy, "In the queue"
	case job.Phase == queue.Cancelled:
		r.rank, r.Tone, r.Phase = cancelled, Plain, "Cancelled"
	default:
		r.rank, r.Tone, r.Phase = done, Good, "Done"
	}
	r.Compact = r.rank == failed || r.rank == paused || r.rank == cancelled
	switch kind := job.Failure.Kind; {
	case kind == cause.Damaged && c.canRepair():
		r.Actions = append(r.Actions, c.repair())
	case kind == cause.UnknownVersion && c.Game.needsVersion():
		r.Actions = []Action{chooseVersion}
	case kind == cause.ListChanged && !c.isNoLongerOffered():
		r.Actions = append(r.Actions, Action{ID: OpenDialog, Label: "Show the map…", Request: Request{Cities: []string{c.Name}}})
	}
	if job.IsOver() || r.rank == failed {
		r.Stop = new(onJobs("dismiss", "Take "+r.Title+" off the list", job.ID))
	} else if !job.Posing {
		r.Stop = new(onJobs("cancel", "Cancel "+r.Title, job.ID))
	}
	return r
}

// jobNotes say how the city's job stands. A download's failure comes first, because a card shows only the first note.
func (c City) jobNotes() []Note {
	job, notes := c.Job, []Note{}
	switch job.Phase {
	case queue.Failed:
		text := Explain(job.Failure.Kind, job.Host)
		if c.isNoLongerOffered() {
			text = "This map is no longer offered, so nothing was done."
		} else if job.Failure.Kind == cause.UnknownVersion && !c.Game.needsVersion() {
			text = "Nothing was done, because your game's version wasn't known yet."
		}
		notes = append(notes, Note{Tone: Bad, Text: text, Detail: job.Failure.Text})
	case queue.Waiting:
		if job.HasFailed() {
			notes = append(notes, Note{Tone: Bad, Text: Explain(job.Failure.Kind, job.Host), Detail: job.Failure.Text + "\nThe file is " + job.Zip})
		}
		if job.File.Text != "" {
			notes = append(notes, c.fileNote())
		}
		if c.mustUseBrowser() {
			notes = append(notes, Note{Tone: Plain, Text: "Save this file in your Downloads folder:", Code: job.Zip})
		}
	case queue.Running:
		if job.Stalled {
			notes = append(notes, Note{Tone: Warn, Text: "Nothing is coming from " + job.Host + ".", Detail: job.Setback})
		}
	case queue.Cancelled:
		if job.Action.NeedsZip() && c.Downloaded > 0 && c.Downloaded < c.Size {
			notes = append(notes, Note{Tone: Plain, Text: "What was downloaded is kept, and the next try resumes from there."})
		}
	case queue.Done:
		notes = append(notes, c.outcome())
		for _, w := range job.Result.Warnings {
			notes = append(notes, NoteOf(w))
		}
	}
	return notes
}

func (c City) outcome() Note {
	n := Note{Tone: Good, Text: c.Job.Result.Message}
	if c.Job.Result.Backup != "" {
		n.Detail = "What was installed before is kept in " + c.Job.Result.Backup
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
	case file.OtherZip.Is != "":
		return Note{Tone: Warn, Text: sentence(file.OtherZip.Error()), Detail: file.Text}
	case file.Kind == cause.WrongFile:
		return Note{Tone: Warn, Text: "That file is not the map of " + c.Title + ", or not all of it. Download it again.", Detail: file.Text}
	case file.Kind == cause.Unknown:
		return Note{Tone: Bad, Text: "Its file could not be copied.", Detail: file.Text}
	default:
		return Note{Tone: Bad, Text: Explain(file.Kind, c.Job.Host), Detail: file.Text}
	}
}

// isNoLongerOffered reports whether the job has failed because its city can't be downloaded any more.
func (c City) isNoLongerOffered() bool {
	return c.Job.Failure.Kind == cause.ListChanged && (c.Reason != "" || c.Pack == "")
}

func (c City) mustUseBrowser() bool {
	return c.Job.Phase == queue.Waiting && (!c.Job.HasFailed() || c.Job.Failure.Kind == cause.PageOnHost)
}

// hostName returns the name that players know a host by.
func hostName(host string) string {
	if web.IsMega(host) {
		return "Mega"
	}
	return host
}

// nextSteps returns the actions on the city's job. The one that is most likely to help comes first.
func (c City) nextSteps() []Action {
	job, actions := c.Job, []Action{}
	if job.Phase == queue.Waiting {
		actions = append(actions,
			Action{ID: OpenBrowser, Label: "Open in browser", Link: job.Link},
			Action{ID: ChooseFile, Label: "Choose file…", Request: Request{Jobs: []int{job.ID}}})
	}
	retry := onJobs("retry", "Try again", job.ID)
	switch {
	case job.Phase == queue.Paused:
		actions = append(actions, onJobs("retry", "Resume", job.ID))
	case job.CanRetry() && c.mustUseBrowser() && job.File.Text == "":
		actions = append(actions, retry)
	case job.CanRetry():
		actions = slices.Insert(actions, 0, retry)
	case c.isNoLongerOffered():
		actions = append(actions, onJobs("dismiss", "OK", job.ID))
	}
	if len(actions) > 0 && job.Phase != queue.Cancelled {
		actions[0].Primary = true
	}
	if job.Phase == queue.Done && job.Action == queue.Download {
		actions = append(actions, Action{ID: "folder", Label: "Open folder", Route: "folder", Request: Request{Folder: filepath.Dir(job.Result.Zip)}})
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
