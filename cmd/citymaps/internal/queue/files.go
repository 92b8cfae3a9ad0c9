package queue

import (
	"context"
	"errors"
	"fmt"
	"io"
	"os"
	"path/filepath"
	"slices"

	"github.com/lifeplay-revival/reprise/installer"
)

// Look takes from the browser's folder the zip of every city that still needs one, and reports near misses.
func (q *Queue) Look() {
	q.mu.Lock()
	jobs := slices.Clone(q.jobs)
	q.mu.Unlock()
	q.look(jobs...)
}

func (q *Queue) look(jobs ...*job) {
	q.mu.Lock()
	jobs = slices.DeleteFunc(jobs, func(j *job) bool { return !j.needsZip() })
	q.mu.Unlock()
	if len(jobs) == 0 {
		return
	}
	cities := make([]installer.City, len(jobs))
	for i, j := range jobs {
		cities[i] = j.order.City
	}
	for i, sightings := range installer.FindZips(q.opts.WatchDir, cities) {
		for _, seen := range sightings {
			q.examine(jobs[i], seen)
		}
	}
}

func (j *job) needsZip() bool {
	c := j.order.City
	return !j.hasZip && (j.Phase == Waiting || j.Phase == Queued && c.Downloaded < c.Size && c.State != installer.StateInstalled)
}

// examine deals with each state of a file once.
func (q *Queue) examine(j *job, seen installer.Sighting) {
	q.mu.Lock()
	skip := j.seen[seen] || !j.needsZip()
	q.mu.Unlock()
	name := filepath.Base(seen.Path)
	// Two packs may well have one size.
	if other, err := installer.ParsePackName(name); skip || err == nil && other.ID != j.order.City.Pack && name != j.order.City.Zip {
		return
	}
	if seen.Problem != "" {
		q.update(j, func() {
			if j.Phase == Waiting {
				j.seen[seen], j.Message = true, seen.Problem
			}
		})
		return
	}
	f, err := os.Open(seen.Path)
	if err != nil {
		return // the browser or an antivirus still holds it
	}
	defer f.Close()
	q.mu.Lock()
	before := j.Phase
	run := q.begin(j)
	j.seen[seen] = run != nil
	q.mu.Unlock()
	if run != nil {
		run(q.copyIn(j, name, f), func(_ installer.Result, err error) { j.afterCopy(before, err) })
	}
}

// ErrNotWaiting is the answer to a file that no job asks for.
var ErrNotWaiting = errors.New("no map is waiting for a file")

// Receive checks a file that the player has chosen for a Waiting job. The job's status tells the outcome.
// A size that is known, and wrong, refuses the file before any of it is read.
func (q *Queue) Receive(id int, name string, size int64, file io.Reader) error {
	if s := q.Status(id); s.Link == "" || s.IsOver() {
		return ErrNotWaiting
	}
	copyFile := func() {}
	err := ErrNotWaiting
	// A file of the browser's folder may be under examination.
	q.whenIdle(id, func(*job) {}, func(j *job) {
		if j.Phase != Waiting {
			return
		}
		if err = nil; size >= 0 && j.order.City.CheckSize(size) != nil {
			j.Message = fmt.Sprintf("%s: %v", name, j.order.City.CheckSize(size))
		} else if run := q.begin(j); run != nil {
			copyFile = func() {
				run(q.copyIn(j, name, file), func(_ installer.Result, err error) { j.afterCopy(Waiting, err) })
			}
		}
	})
	copyFile()
	return err
}

func (q *Queue) copyIn(j *job, name string, file io.Reader) Work {
	return func(ctx context.Context, opts installer.GetOptions) (installer.Result, error) {
		opts.File = file
		result, err := q.in.Download(ctx, j.order.City, opts)
		if err != nil {
			err = fmt.Errorf("%s: %w", name, err)
		}
		return result, err
	}
}

// afterCopy gives the job a turn if it now has its zip. Otherwise it goes on as before.
func (j *job) afterCopy(before Phase, err error) {
	switch {
	case err == nil:
		j.Status = Status{ID: j.ID, City: j.City, Action: j.Action, Phase: Queued}
		j.due, j.hasZip = true, true
	case errors.Is(err, context.Canceled):
		j.conclude(installer.Result{}, err, "")
	case before == Queued:
		j.Phase = Queued // the player has not been asked for a file
	default:
		j.Phase, j.Message = before, err.Error()
	}
}
