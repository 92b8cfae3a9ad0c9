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

// A store keeps the unfinished and failed downloads in the game, for the next start.
type store struct {
	mu    sync.Mutex
	saved []storedOrder // what queue.json holds
}

func (q *Queue) storePath() string {
	return filepath.Join(q.in.GameDir, "Saved", "CityMaps", "queue.json")
}

// Restore adds the jobs that [Queue.Save] left in the game. It starts no download, and must be called
// before any other method. After an error, the queue is empty but works.
func (q *Queue) Restore() error {
	stored, err := jsonfile.Read[storedQueue](q.storePath(), storedFormat)
	if errors.Is(err, fs.ErrNotExist) {
		return nil
	}
	if err != nil {
		return err
	}
	q.store.saved = stored.Orders
	named := byName(q.in.Cities())
	q.mu.Lock()
	defer q.mu.Unlock()
	for _, o := range stored.Orders {
		if c, listed := named[o.City]; listed && o.Action.NeedsZip() {
			q.restore(o, q.cityFor(o.Action, c))
		}
	}
	return nil
}

func (q *Queue) restore(stored storedOrder, c installer.City) {
	o := Order{City: c, Action: stored.Action, Downgrade: stored.Downgrade}
	o.City.SHA256 = strings.ToLower(stored.SHA256)
	// The failure of a pack that is no longer offered tells the player nothing.
	failureIsStale := stored.Failure.Text != "" && o.Action != Repair && !o.isOffered(c)
	if o.isFulfilled(c) || failureIsStale {
		return
	}
	j := q.add(o)
	if j == nil {
		return
	}
	switch {
	case stored.Waiting && o.isOffered(c) && c.Downloaded < c.Size:
		j.reset(Waiting)
		j.Link, j.Failure = c.BrowserLink(), stored.Failure
	case !stored.Waiting && stored.Failure.Text != "":
		j.reset(Failed)
		j.Failure = stored.Failure
	default:
		j.reset(Paused)
	}
	j.lastSeen = j.snapshotOf(c)
}

// Save writes the queue if it has changed. An error is ignored: the next start then only has an older queue.
func (q *Queue) Save() {
	q.store.mu.Lock()
	defer q.store.mu.Unlock()
	orders := q.toStore()
	if slices.Equal(orders, q.store.saved) || q.in.CheckPresent() != nil {
		return
	}
	err := os.MkdirAll(filepath.Dir(q.storePath()), 0o777)
	if err == nil {
		err = jsonfile.Write(q.storePath(), storedQueue{storedFormat, orders})
	}
	if err == nil {
		q.store.saved = orders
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
