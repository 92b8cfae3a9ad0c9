package window

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"net/http"
	"slices"
	"strconv"

	"github.com/lifeplay-revival/reprise/cmd/citymaps/internal/queue"
	"github.com/lifeplay-revival/reprise/cmd/citymaps/internal/status"
	"github.com/lifeplay-revival/reprise/installer"
)

// A request is what the page posts. Each route reads its own fields.
type request struct {
	City      string   `json:"city"`
	Cities    []string `json:"cities"`
	Action    string   `json:"action"`
	Accepted  bool     `json:"accepted"`
	Downgrade bool     `json:"downgrade"`
	Backup    string   `json:"backup"` // that the player was shown before a rollback
	Job       int      `json:"job"`
	Jobs      []int    `json:"jobs"`
	Folder    string   `json:"folder"`

	Game        string `json:"game"`
	Index       string `json:"index"`
	GameVersion string `json:"game_version"`
	Live        *bool  `json:"live"`    // as it was, if absent
	Replace     bool   `json:"replace"` // a set-up that works
	Anyway      bool   `json:"anyway"`  // although Game has none of a game's marks
}

// A refusal is an error with the status that the page gets.
type refusal struct {
	code int
	text string
}

func (r refusal) Error() string { return r.text }

// findCities lists the game only once for the names that the page has from that list.
func findCities(in *installer.Installer, names ...string) ([]installer.City, error) {
	byName := map[string]installer.City{}
	for _, c := range in.Cities() {
		byName[c.Name] = c
	}
	cities := make([]installer.City, len(names))
	for i, name := range names {
		c, listed := byName[name]
		if !listed {
			var err error
			if c, err = in.City(name); err != nil {
				return nil, refusal{http.StatusNotFound, err.Error()}
			}
		}
		cities[i] = c
	}
	return cities, nil
}

// start begins one action on one city, and refuses another until that is over.
func (s *session) start(r request) error {
	orders, err := s.orders(r, r.City)
	if err != nil {
		return err
	}
	if last := s.queue.Status(s.jobOf(0)); last.ID != 0 && !last.IsOver() {
		return refusal{http.StatusConflict, "One thing at a time: " + last.City + " is not finished."}
	}
	id := s.begin(orders[0])
	if id == 0 {
		return refusal{http.StatusConflict, orders[0].City.Name + " is in the queue: wait for it, or cancel it."}
	}
	s.started.Store(int64(id))
	return nil
}

// begin returns the job's id, or 0. Work that needs no download doesn't wait for others' downloads.
func (s *session) begin(o queue.Order) int {
	if o.Work != nil {
		return s.queue.Start(o)
	}
	return s.queue.Add(o)
}

// enqueue adds cities to the queue, except those that are in it already.
func (s *session) enqueue(r request) error {
	orders, err := s.orders(r, r.Cities...)
	if len(orders) == 1 {
		s.begin(orders[0])
		return nil
	}
	for _, o := range orders {
		s.queue.Add(o)
	}
	return err
}

// orders returns the request's order for each city, or none if any is refused.
func (s *session) orders(r request, names ...string) ([]queue.Order, error) {
	cities, err := findCities(s.in, names...)
	if err != nil {
		return nil, err
	}
	orders := make([]queue.Order, len(cities))
	for i, c := range cities {
		orders[i], err = s.order(c, r)
		if err != nil {
			return nil, err
		}
	}
	return orders, nil
}

func (s *session) order(c installer.City, r request) (queue.Order, error) {
	o := queue.Order{City: c, Action: r.Action, Downgrade: r.Downgrade}
	switch r.Action {
	case queue.Download, queue.Install:
		return o, checkConsent(c, r)
	case queue.Repair:
		return queue.RepairOrder(s.in, c, "", s.watchDir), nil
	case queue.Verify:
		o.Work = func(ctx context.Context, _ installer.GetOptions) (installer.Result, error) {
			return s.in.Verify(ctx, c)
		}
	case queue.Uninstall:
		o.Work = func(ctx context.Context, _ installer.GetOptions) (installer.Result, error) {
			return s.in.Uninstall(ctx, c)
		}
	case queue.Rollback:
		o.Work = func(ctx context.Context, _ installer.GetOptions) (installer.Result, error) {
			return s.in.RollbackTo(ctx, c, r.Backup)
		}
	default:
		return o, refusal{http.StatusBadRequest, fmt.Sprintf("There is no action %q.", r.Action)}
	}
	return o, nil
}

func checkConsent(c installer.City, r request) error {
	switch {
	case !r.Accepted:
		return refusal{http.StatusForbidden, "Accept the licence of this map first."}
	case r.Action == queue.Install && c.Downgrade && !r.Downgrade:
		return refusal{http.StatusConflict, fmt.Sprintf("%s %s is installed, and the index has %s.", c.Name, c.InstalledVersion, status.OlderPack(c))}
	}
	return nil
}

func (s *session) jobOf(named int) int { return cmp.Or(named, int(s.started.Load())) }

func (s *session) retry(r request) error {
	s.queue.Retry(append(r.Jobs, r.Job)...)
	return nil
}

// cancel goes from the last job to the first, so that none begins because another has ended.
func (s *session) cancel(r request) {
	if len(r.Jobs) == 0 {
		s.queue.Cancel(s.jobOf(r.Job))
	}
	for _, id := range slices.Backward(r.Jobs) {
		s.queue.Cancel(id)
	}
}

// dismiss takes jobs off the list.
func (s *session) dismiss(r request) {
	for _, id := range slices.Backward(append(r.Jobs, r.Job)) {
		s.queue.Remove(id)
	}
}

// chooseFile gives the request's body to a waiting job. The page states the file's size, and sends
// no body if no job wants that: a browser takes an upload that is cut off for a failure, and sends it again.
func (w *window) chooseFile(rw http.ResponseWriter, r *http.Request) {
	s, query := w.current(), r.URL.Query()
	id, _ := strconv.Atoi(query.Get("job"))
	size, err := strconv.ParseInt(query.Get("size"), 10, 64)
	if err != nil {
		size = r.ContentLength
	}
	if s == nil || errors.Is(s.queue.Receive(s.jobOf(id), cmp.Or(query.Get("name"), "The chosen file"), size, r.Body), queue.ErrNotWaiting) {
		reply(rw, refusal{http.StatusConflict, "No map is waiting for a file."})
		return
	}
	reply(rw, nil)
}

// showFolder opens only a folder that the page has been told of.
func (w *window) showFolder(_ context.Context, r request) error {
	s := w.current()
	if s == nil {
		return errNotSetUp
	}
	jobs, _ := s.queue.Statuses()
	if !slices.ContainsFunc(s.in.SetAside(), func(f installer.Folder) bool { return f.Path == r.Folder }) &&
		!slices.ContainsFunc(jobs, func(j queue.Status) bool { return j.Folder != "" && j.Folder == r.Folder }) {
		return refusal{http.StatusForbidden, "That folder is not one of City maps'."}
	}
	return w.openFolder(r.Folder)
}
