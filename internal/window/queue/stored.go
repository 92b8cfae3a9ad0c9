package queue

import (
	"errors"
	"io/fs"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"sync"

	"github.com/lifeplay-revival/reprise/installer"
	"github.com/lifeplay-revival/reprise/internal/cause"
	"github.com/lifeplay-revival/reprise/internal/jsonfile"
)

// Format 1 had no repairs, and neither "waiting" nor "failure".
const storedFormat = 2

// A storedQueue is the content of queue.json.
type storedQueue struct {
	Format int           `json:"format"`
	Orders []storedOrder `json:"orders"`
}

type storedOrder struct {
	City      string  `json:"city"`
	Action    Action  `json:"action"`
	SHA256    string  `json:"sha256"` // of the zip whose terms were accepted
	Downgrade bool    `json:"downgrade,omitempty"`
	Waiting   bool    `json:"waiting,omitempty"`
	Failure   Failure `json:"failure,omitzero"`
}

// A Store keeps a queue's unfinished and failed downloads in the game, for the next start.
type Store struct {
	queue *Queue
	path  string

	mu    sync.Mutex
	saved []storedOrder
}

// Restore adds the jobs that were left in the game. It starts no download. With an error, the Store still works.
func (q *Queue) Restore() (*Store, error) {
	s := &Store{queue: q, path: filepath.Join(q.in.GameDir, "Saved", "CityMaps", "queue.json")}
	stored, err := jsonfile.Read[storedQueue](s.path, storedFormat)
	if errors.Is(err, fs.ErrNotExist) {
		return s, nil
	} else if err != nil {
		return s, err
	}
	s.saved = stored.Orders
	named := byName(q.in.Cities())
	q.mu.Lock()
	defer q.mu.Unlock()
	for _, o := range stored.Orders {
		if c, listed := named[o.City]; listed && o.Action.NeedsZip() {
			q.restore(o, c)
		}
	}
	return s, nil
}

func (q *Queue) restore(stored storedOrder, c installer.City) {
	o := Order{Action: stored.Action, Downgrade: stored.Downgrade}
	c = q.wanted(o, c)
	o.City = c
	o.City.SHA256 = strings.ToLower(stored.SHA256)
	isCurrent := o.isOffered(c) || o.Action == Repair
	if o.isMet(c) || stored.Failure.Text != "" && !isCurrent {
		return
	}
	j := q.add(o)
	if j == nil {
		return
	}
	switch {
	case stored.Waiting && o.isOffered(c) && c.Downloaded < c.Size:
		j.restart(Waiting)
		j.Link, j.Failure = c.BrowserLink(), stored.Failure
	case !stored.Waiting && stored.Failure.Text != "":
		j.restart(Failed)
		j.Failure = stored.Failure
	default:
		j.restart(Paused)
	}
	j.after = j.snapshotOf(c)
}

// Save writes the queue if it has changed. If the game can't be written to, the next start only has an empty queue.
func (s *Store) Save() {
	s.mu.Lock()
	defer s.mu.Unlock()
	orders := s.queue.toStore()
	if slices.Equal(orders, s.saved) || s.queue.in.CheckPresent() != nil {
		return
	}
	if os.MkdirAll(filepath.Dir(s.path), 0o777) == nil && jsonfile.Write(s.path, storedQueue{storedFormat, orders}) == nil {
		s.saved = orders
	}
}

func (q *Queue) toStore() []storedOrder {
	q.mu.Lock()
	defer q.mu.Unlock()
	orders := []storedOrder{}
	for _, j := range q.jobs {
		if !j.Action.NeedsZip() || j.Phase == Done || j.Phase == Cancelled || j.Failure.Kind == cause.ListChanged {
			continue
		}
		o := storedOrder{City: j.City, Action: j.Action, SHA256: j.order.City.SHA256, Downgrade: j.order.Downgrade}
		if j.Phase == Waiting || j.Phase == Failed {
			o.Waiting, o.Failure = j.Phase == Waiting, j.Failure
		}
		orders = append(orders, o)
	}
	return orders
}
