package status

import (
	"cmp"
	"fmt"
	"slices"
)

// A Queue is the panel of jobs.
type Queue struct {
	Summary string   `json:"summary"`
	Tone    Tone     `json:"tone"`
	Urgent  int      `json:"urgent"` // how many of the first rows need the player
	Rows    []Row    `json:"rows"`
	Actions []Action `json:"actions"`
	Hint    string   `json:"hint,omitempty"`
}

// QueueOf returns the panel for the cities that have jobs, which are given in the order of those jobs.
func QueueOf(cities []City, watchDir string) Queue {
	q := Queue{Tone: Plain, Rows: []Row{}, Actions: []Action{}}
	jobs := map[rank][]int{}
	var retriable []int
	for _, c := range cities {
		row := c.row()
		q.Rows = append(q.Rows, *row)
		jobs[row.rank] = append(jobs[row.rank], row.Job)
		if row.rank == failed && c.Job.CanRetry() {
			retriable = append(retriable, row.Job)
		}
	}
	slices.SortStableFunc(q.Rows, func(a, b Row) int { return cmp.Compare(a.rank, b.rank) })
	q.Summary = summary(jobs, len(cities))
	q.Urgent = len(jobs[waiting]) + len(jobs[failed]) + len(jobs[paused])
	if len(jobs[failed]) > 0 {
		q.Tone = Bad
	} else if q.Urgent > 0 {
		q.Tone = Warn
	}
	// Only "Clear failed" takes a failure away.
	for _, a := range []Action{
		primary(onJobs("retry", "Try all again", retriable...)),
		primary(onJobs("retry", "Resume all", jobs[paused]...)),
		onJobs("cancel", "Cancel all", slices.Concat(jobs[waiting], jobs[paused], jobs[running], jobs[queued])...),
		onJobs("dismiss", "Clear finished", slices.Concat(jobs[cancelled], jobs[done])...),
		onJobs("dismiss", "Clear failed", jobs[failed]...),
	} {
		if len(a.Request.Jobs) > 0 {
			q.Actions = append(q.Actions, a)
		}
	}
	if len(jobs[waiting]) > 0 {
		q.Hint = "Keep this page open. It is watching " + watchDir
	} else if len(jobs[running])+len(jobs[queued]) > 0 {
		q.Hint = "You can go on browsing, but keep this page open."
	}
	return q
}

func summary(jobs map[rank][]int, all int) string {
	text := fmt.Sprintf("%d of %d done", len(jobs[done]), all)
	for _, part := range []struct {
		rank
		words string
	}{{failed, "failed"}, {waiting, "waiting for you"}, {paused, "left from last time"}, {cancelled, "cancelled"}} {
		if n := len(jobs[part.rank]); n > 0 {
			text += fmt.Sprintf(", %d %s", n, part.words)
		}
	}
	return text
}
