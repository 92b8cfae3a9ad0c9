package queue

import (
	"errors"
	"io"
	"os"
	"slices"
	"strings"

	"github.com/lifeplay-revival/reprise/internal/safefile"
)

// ErrNotWaiting is the answer to a file that no job asks for.
var ErrNotWaiting = errors.New("no map is waiting for a file")

// A taker is a job that needs a zip, as it was when a file was chosen.
type taker struct {
	*job
	order Order
}

// Receive checks a file that the player has chosen for a Waiting job, and gives it to whichever job's zip it is.
// The statuses tell the outcome. A size that is known, and no job's, refuses the file before any of it is read.
func (q *Queue) Receive(id int, name string, size int64, file io.Reader) error {
	if s := q.Status(id); s.Link == "" || s.IsOver() {
		return ErrNotWaiting
	}
	var asked taker
	var takers []taker
	// A file of the browser's folder may be under examination.
	q.whenIdle(id, func(*job) {}, func(j *job) {
		if j.Phase == Waiting {
			asked, takers = taker{j, j.order}, q.takersOf(size)
		}
	})
	var problem FileProblem
	switch {
	case asked.job == nil:
		return ErrNotWaiting
	case size < 0:
		problem = q.copyIn(asked.job, name, file)
	case len(takers) == 0:
		problem = problemOf(name, asked.order.City.CheckSize(size))
	case len(takers) == 1:
		problem = q.copyIn(takers[0].job, name, file)
	default:
		problem = q.copyByHash(takers, name, file)
	}
	problem.Chosen = problem.Text != ""
	q.update(asked.job, func() {
		if asked.Phase == Waiting && (problem.Chosen || asked.File.Chosen) {
			asked.setFileProblem(problem)
		}
	})
	return nil
}

// WantedSizes returns the sizes of the zips that jobs need.
func (q *Queue) WantedSizes() []int64 {
	q.mu.Lock()
	defer q.mu.Unlock()
	sizes := []int64{}
	for _, j := range q.jobs {
		if j.Phase == Running || j.needsZip() {
			sizes = append(sizes, j.order.City.Size)
		}
	}
	return sizes
}

func (q *Queue) takersOf(size int64) (takers []taker) {
	for _, j := range q.jobs {
		if (j.needsZip() || j.Phase == Waiting) && j.order.City.Size == size {
			takers = append(takers, taker{j, j.order})
		}
	}
	return takers
}

// copyByHash tells apart zips of one size. The file can only be read once, so it goes through a scratch copy.
func (q *Queue) copyByHash(takers []taker, name string, file io.Reader) FileProblem {
	scratch, err := os.CreateTemp("", "citymaps-")
	if err != nil {
		return problemOf(name, err)
	}
	defer os.Remove(scratch.Name())
	defer scratch.Close()
	digest := safefile.NewDigest()
	size, err := safefile.Copy(q.ctx, io.MultiWriter(scratch, digest), io.LimitReader(file, takers[0].order.City.Size+1))
	if err != nil {
		return problemOf(name, err)
	}
	// If the file is nobody's, the first job says why.
	i := max(0, slices.IndexFunc(takers, func(t taker) bool { return strings.EqualFold(t.order.accepted, digest.Sum()) }))
	return q.copyIn(takers[i].job, name, io.NewSectionReader(scratch, 0, size))
}
