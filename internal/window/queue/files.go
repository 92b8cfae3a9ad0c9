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
	"github.com/lifeplay-revival/reprise/internal/pack"
)

// Receive checks a file that the player has chosen for a job. The job's status tells the outcome.
// It returns false if that job isn't Waiting.
func (q *Queue) Receive(id int, name string, file io.Reader) bool {
	if s := q.Status(id); s.Link == "" || s.IsOver() {
		return false
	}
	q.mu.Lock()
	j := q.waitUntilIdle(id, false) // The job is Running while it examines a file of the browser's folder.
	isWaiting := j != nil && j.Phase == Waiting
	q.mu.Unlock()
	if !isWaiting {
		return false
	}
	if problem := q.copyIn(j, name, file); problem.Text != "" {
		problem.Chosen = true
		q.update(j, func() { j.File = problem })
	}
	return true
}

// checkBrowserFolder takes from the browser's folder the zip of every city that still lacks one, and notes near misses.
func (q *Queue) checkBrowserFolder() {
	q.mu.Lock()
	jobs := slices.Clone(q.jobs)
	q.mu.Unlock()
	q.lookForZips(jobs...)
}

func (q *Queue) lookForZips(jobs ...*job) {
	q.mu.Lock()
	jobs = slices.DeleteFunc(jobs, func(j *job) bool { return !j.lacksZip() })
	cities := make([]installer.City, len(jobs))
	for i, j := range jobs {
		cities[i] = j.order.City
	}
	q.mu.Unlock()
	if len(jobs) == 0 {
		return
	}
	for i, files := range installer.FindZips(q.opts.WatchDir, cities) {
		var problem FileProblem
		for _, f := range files {
			problem = cmp.Or(q.examine(jobs[i], cities[i], f), problem)
		}
		q.update(jobs[i], func() { jobs[i].noteNearMiss(problem) })
	}
}

// noteNearMiss shows what is wrong in the browser's folder now. The problem of a file that
// the player chose is only replaced by another problem.
func (j *job) noteNearMiss(p FileProblem) {
	if j.Phase != Waiting || p == j.nearMiss {
		return
	}
	j.nearMiss = p
	if p.Text != "" || !j.File.Chosen {
		j.File = p
	}
}

// examine copies the file if it may be the job's zip, and otherwise returns what is wrong with it.
func (q *Queue) examine(j *job, c installer.City, found installer.FoundFile) FileProblem {
	name := filepath.Base(found.Path)
	// Another city's zip may have the same size.
	if other, err := pack.ParseName(name); err == nil && other.ID != c.Pack && name != c.Zip {
		return FileProblem{}
	}
	if found.Problem != "" {
		return FileProblem{Failure: Failure{Text: found.Problem}, NearMiss: true}
	}
	if problem, refused := q.recallRefusal(j, found); refused {
		return problem
	}
	f, err := os.Open(found.Path)
	if err != nil {
		return FileProblem{} // the browser or an antivirus still holds it
	}
	defer f.Close()
	problem := q.copyIn(j, name, f)
	q.mu.Lock()
	defer q.mu.Unlock()
	if problem.Text != "" {
		j.refused[found] = &refusal{FileProblem: problem}
	}
	return problem
}

// A refusal remembers why a file of the browser's folder was not taken, so that it isn't read at every look.
type refusal struct {
	FileProblem
	looksSince int
}

// A file that could not be copied is tried again after this many looks.
const looksBeforeRetry = 5

func (q *Queue) recallRefusal(j *job, found installer.FoundFile) (p FileProblem, refused bool) {
	q.mu.Lock()
	defer q.mu.Unlock()
	r := j.refused[found]
	if r == nil {
		return p, false
	}
	r.looksSince++
	return r.FileProblem, !r.mayBeRight() || r.looksSince < looksBeforeRetry
}

// copyIn queues the job again if file is its zip. Otherwise it says what is wrong, and the job keeps its phase.
func (q *Queue) copyIn(j *job, name string, file io.Reader) (problem FileProblem) {
	q.mu.Lock()
	if !j.lacksZip() {
		q.mu.Unlock()
		return problem
	}
	before := j.Phase
	ctx, ok := q.begin(j)
	q.mu.Unlock()
	if !ok {
		return problem
	}
	copyFile := func(ctx context.Context, opts installer.GetOptions) (installer.Result, error) {
		opts.File = file
		return q.in.Download(ctx, j.order.City, opts)
	}
	q.run(ctx, j, copyFile, func(j *job, result installer.Result, err error) {
		switch {
		case err == nil:
			j.reset(Queued)
			j.hasZip = true
		case errors.Is(err, context.Canceled):
			q.conclude(j, result, err)
		default:
			j.Phase = before
			problem.Failure = failureOf(fmt.Errorf("%s: %w", name, err))
			if other, ok := errors.AsType[*installer.OtherZipError](err); ok {
				problem.OtherZip = *other
			}
		}
	})
	return problem
}
