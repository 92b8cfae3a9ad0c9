package queue

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"io"
	"os"
	"path/filepath"
	"slices"

	"github.com/lifeplay-revival/reprise/installer"
	"github.com/lifeplay-revival/reprise/internal/cause"
)

// A refusal remembers why a file of the browser's folder was not taken.
type refusal struct {
	FileProblem
	looks int // since
}

// A file that could not be copied is tried again after this many looks.
const looksBeforeRetry = 5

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
	cities := make([]installer.City, len(jobs))
	for i, j := range jobs {
		cities[i] = j.order.City
	}
	q.mu.Unlock()
	if len(jobs) == 0 {
		return
	}
	for i, sightings := range installer.FindZips(q.opts.WatchDir, cities) {
		var problem FileProblem
		for _, seen := range sightings {
			problem = cmp.Or(q.examine(jobs[i], cities[i], seen), problem)
		}
		q.update(jobs[i], func() { jobs[i].noteNearMiss(problem) })
	}
}

func (j *job) needsZip() bool {
	c := j.order.City
	hasPack := c.State == installer.StateInstalled && !c.Damaged && !c.Downgrade && c.InstalledSHA256 != ""
	return j.IsTransfer() && !j.hasZip && (j.Phase == Waiting || j.Phase == Queued && c.Downloaded < c.Size && !hasPack)
}

// noteNearMiss shows what is wrong in the browser's folder now. A chosen file's problem stays until there is a newer one.
func (j *job) noteNearMiss(p FileProblem) {
	if j.Phase != Waiting || p == j.nearMiss {
		return
	}
	j.nearMiss = p
	if p.Text != "" || !j.File.Chosen {
		j.setFileProblem(p)
	}
}

func (j *job) setFileProblem(p FileProblem) { j.File, j.Message = p, cmp.Or(p.Text, j.Cause) }

// examine copies the file if it may be the job's zip, and otherwise returns what is wrong with it.
func (q *Queue) examine(j *job, c installer.City, seen installer.Sighting) FileProblem {
	name := filepath.Base(seen.Path)
	// Two packs may well have one size.
	if other, err := installer.ParsePackName(name); err == nil && other.ID != c.Pack && name != c.Zip {
		return FileProblem{}
	}
	if seen.Problem != "" {
		return FileProblem{Name: name, Text: seen.Problem, NearMiss: true}
	}
	if problem, refused := q.recallRefusal(j, seen); refused {
		return problem
	}
	f, err := os.Open(seen.Path)
	if err != nil {
		return FileProblem{} // the browser or an antivirus still holds it
	}
	defer f.Close()
	problem := q.copyIn(j, name, f)
	q.mu.Lock()
	defer q.mu.Unlock()
	if problem.Text != "" {
		j.tried[seen] = &refusal{FileProblem: problem}
	}
	return problem
}

func (q *Queue) recallRefusal(j *job, seen installer.Sighting) (p FileProblem, refused bool) {
	q.mu.Lock()
	defer q.mu.Unlock()
	r := j.tried[seen]
	if r == nil {
		return p, false
	}
	r.looks++
	return r.FileProblem, !r.isCopyFailure() || r.looks < looksBeforeRetry
}

// copyIn gives the job a turn if file is its zip. Otherwise the job goes on as before.
func (q *Queue) copyIn(j *job, name string, file io.Reader) (problem FileProblem) {
	q.mu.Lock()
	before, c := j.Phase, j.order.City
	var run runner
	if j.needsZip() {
		run = q.begin(j)
	}
	q.mu.Unlock()
	if run == nil {
		return problem
	}
	run(func(ctx context.Context, opts installer.GetOptions) (installer.Result, error) {
		opts.File = file
		return q.in.Download(ctx, c, opts)
	}, func(j *job, _ installer.Result, err error) {
		switch {
		case err == nil:
			j.Status = Status{ID: j.ID, City: j.City, Action: j.Action, Phase: Queued}
			j.due, j.hasZip = true, true
		case errors.Is(err, context.Canceled):
			q.conclude(j, installer.Result{}, err)
		default:
			j.Phase, problem = before, problemOf(name, err)
			j.setFileProblem(j.File)
		}
	})
	return problem
}

func problemOf(name string, err error) FileProblem {
	return FileProblem{Name: name, Text: fmt.Sprintf("%s: %v", name, err), Kind: cause.Of(err)}
}
