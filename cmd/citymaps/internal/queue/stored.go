package queue

import (
	"errors"
	"io/fs"
	"os"
	"path/filepath"
	"slices"
	"sync"

	"github.com/lifeplay-revival/reprise/installer"
	"github.com/lifeplay-revival/reprise/internal/jsonfile"
	"github.com/lifeplay-revival/reprise/internal/privateapi"
)

const storedFormat = 1

type storedQueue struct {
	Format int           `json:"format"`
	Orders []storedOrder `json:"orders"`
}

type storedOrder struct {
	City      string `json:"city"`
	Action    string `json:"action"`
	SHA256    string `json:"sha256"` // of the zip whose terms were accepted
	Downgrade bool   `json:"downgrade,omitempty"`
}

// A Store keeps a queue's unfinished downloads and installs in the game, for the next start.
type Store struct {
	queue *Queue
	path  string

	mu    sync.Mutex
	saved []storedOrder
}

// Restore adds what was left unfinished in the game as Paused jobs. With an error, the Store works all the same.
func (q *Queue) Restore() (*Store, error) {
	s := &Store{queue: q, path: filepath.Join(q.in.GameDir, "Saved", "CityMaps", "queue.json")}
	stored, err := jsonfile.Read[storedQueue](s.path, storedFormat)
	if errors.Is(err, fs.ErrNotExist) {
		return s, nil
	} else if err != nil {
		return s, err
	}
	s.saved = stored.Orders
	cities := q.in.Cities()
	q.mu.Lock()
	defer q.mu.Unlock()
	for _, o := range stored.Orders {
		i := slices.IndexFunc(cities, func(c installer.City) bool { return c.Name == o.City })
		if i < 0 || o.Action != Download && o.Action != Install {
			continue
		}
		if j := q.add(Order{City: cities[i], Action: o.Action, Downgrade: o.Downgrade}); j != nil {
			j.Status = Status{ID: j.ID, City: j.City, Action: j.Action, Phase: Paused}
			j.due, j.order.accepted = false, o.SHA256
		}
	}
	return s, nil
}

// Save writes the unfinished orders if they have changed. A game that can't be written to only loses the offer to go on.
func (s *Store) Save() {
	s.mu.Lock()
	defer s.mu.Unlock()
	orders := s.queue.unfinished()
	if slices.Equal(orders, s.saved) || privateapi.Of(s.queue.in).CheckPresent() != nil {
		return
	}
	if os.MkdirAll(filepath.Dir(s.path), 0o777) == nil && jsonfile.Write(s.path, storedQueue{storedFormat, orders}) == nil {
		s.saved = orders
	}
}

func (q *Queue) unfinished() []storedOrder {
	q.mu.Lock()
	defer q.mu.Unlock()
	orders := []storedOrder{}
	for _, j := range q.jobs {
		if j.IsTransfer() && (!j.IsOver() || j.Phase == Failed && j.CanRetry()) {
			orders = append(orders, storedOrder{j.City, j.Action, j.order.accepted, j.order.Downgrade})
		}
	}
	return orders
}
