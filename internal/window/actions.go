package window

import (
	"cmp"
	"context"
	"fmt"
	"io"
	"net/http"
	"path/filepath"
	"slices"
	"strconv"
	"strings"

	"github.com/lifeplay-revival/reprise/installer"
	"github.com/lifeplay-revival/reprise/internal/window/queue"
	"github.com/lifeplay-revival/reprise/internal/window/status"
)

func (s *session) find(names []string) ([]installer.City, error) {
	cities, err := s.in.Find(names...)
	if err != nil {
		return nil, refusal{http.StatusNotFound, "That city is no longer in the list."}
	}
	return cities, nil
}

// enqueue adds all the request's cities to the queue, or none if any is refused.
func (s *session) enqueue(r status.Request) error {
	cities, err := s.find(r.Cities)
	if err != nil {
		return err
	}
	orders := make([]queue.Order, len(cities))
	for i, c := range cities {
		if err := checkOrder(c, r); err != nil {
			return err
		}
		orders[i] = queue.Order{City: c, Action: r.Action, Downgrade: r.Downgrade, Backup: r.Backup}
	}
	s.queue.Add(orders...)
	return nil
}

func checkOrder(c installer.City, r status.Request) error {
	switch {
	case slices.Contains([]queue.Action{queue.Repair, queue.Verify, queue.Uninstall, queue.Rollback}, r.Action):
		return nil // The player accepted the terms at the install.
	case r.Action != queue.Download && r.Action != queue.Install:
		return refusal{http.StatusBadRequest, fmt.Sprintf("There is no action %q.", r.Action)}
	case !r.Accepted:
		return refusal{http.StatusForbidden, "Accept the licence of this map first."}
	case r.Action == queue.Install && c.Downgrade && !r.Downgrade:
		return refusal{http.StatusConflict, status.DowngradeText(c) + "."}
	}
	return nil
}

func (s *session) retry(r status.Request) error {
	s.queue.Retry(r.Jobs...)
	return nil
}

func (s *session) cancel(r status.Request)  { s.queue.Cancel(r.Jobs...) }
func (s *session) dismiss(r status.Request) { s.queue.Remove(r.Jobs...) }

type versionForm struct {
	Version string `json:"version"`
}

func (w *window) setGameVersion(_ context.Context, form versionForm) error {
	s, err := w.usableSession()
	if err != nil {
		return errNotSetUp
	}
	version := strings.TrimSpace(form.Version)
	if installer.CheckGameVersion(version) != nil {
		return refusal{http.StatusUnprocessableEntity, "Type the whole version and nothing else, such as 2026.10.2.2a."}
	}
	if err := s.in.SetGameVersion(version); err != nil {
		return err
	}
	w.mu.Lock()
	defer w.mu.Unlock()
	w.revision++
	return nil
}

// receiveFile gives the request's body to a waiting job.
func (w *window) receiveFile(rw http.ResponseWriter, r *http.Request) {
	s, query := w.current(), r.URL.Query()
	id, _ := strconv.Atoi(query.Get("job"))
	wanted := s != nil && s.queue.Receive(id, cmp.Or(query.Get("name"), "The chosen file"), r.Body)
	// If the upload isn't read to its end, the browser takes it for a failure, and sends it again.
	_, _ = io.Copy(io.Discard, r.Body)
	if !wanted {
		reply(rw, refusal{http.StatusConflict, "No map is waiting for a file."})
		return
	}
	reply(rw, nil)
}

// showFolder opens only a folder that the page has been told of.
func (w *window) showFolder(_ context.Context, r status.Request) error {
	s := w.current()
	if s == nil {
		return errNotSetUp
	}
	jobs, _ := s.queue.Statuses()
	isSetAside := slices.ContainsFunc(s.in.SetAside(), func(f installer.Folder) bool { return f.Path == r.Folder })
	hasDownload := slices.ContainsFunc(jobs, func(j queue.Status) bool {
		return j.Action == queue.Download && j.Result != nil && filepath.Dir(j.Result.Zip) == r.Folder
	})
	if !isSetAside && !hasDownload {
		return refusal{http.StatusForbidden, "That is not a folder of City maps."}
	}
	return w.openFolder(r.Folder)
}
