package window

import (
	"context"
	"slices"
	"sync"
	"sync/atomic"

	"github.com/lifeplay-revival/reprise/cmd/citymaps/internal/queue"
	"github.com/lifeplay-revival/reprise/cmd/citymaps/internal/search"
	"github.com/lifeplay-revival/reprise/cmd/citymaps/internal/status"
	"github.com/lifeplay-revival/reprise/installer"
	"github.com/lifeplay-revival/reprise/internal/privateapi"
)

// A session is the window's work on one game. It outlives the page that began it.
type session struct {
	in       *installer.Installer
	private  privateapi.Installer
	settings settings
	watchDir string
	changes  *changes

	queue      *queue.Queue
	store      *queue.Store
	storeError error
	started    atomic.Int64 // the last job of the start route, which requests that name no job are about

	listable    chan struct{} // closed by stopWaiting, once the live index has come or has had its time
	stopWaiting func()
	searched    atomic.Pointer[[]search.City] // as last listed

	close func() // ends the queue, and waits for it
}

func (w *window) newSession(in *installer.Installer, set settings) *session {
	ctx, cancel := context.WithCancel(w.ctx)
	s := &session{in: in, private: privateapi.Of(in), settings: set, watchDir: w.watchDir, listable: make(chan struct{})}
	s.stopWaiting = sync.OnceFunc(func() { close(s.listable) })
	s.private.Reload(ctx, set.live)
	if w.changes[in.GameDir] == nil {
		w.changes[in.GameDir] = newChanges(in.Cities())
	}
	s.changes = w.changes[in.GameDir]
	s.queue = queue.New(ctx, in, queue.Options{WatchDir: w.watchDir, OnChange: s.changes.noteJob})
	s.store, s.storeError = s.queue.Restore()
	var serving sync.WaitGroup
	serving.Go(func() { s.queue.Serve(w.watchEvery) })
	serving.Go(func() { s.followLiveIndex(ctx) })
	serving.Go(func() {
		for s.queue.Sleep(w.watchEvery) {
			s.store.Save()
		}
	})
	s.close = func() {
		cancel()
		serving.Wait()
		s.store.Save()
	}
	return s
}

// list returns every city, and again those that have jobs, in the order of the queue.
func (s *session) list(ctx context.Context) (all, queued []status.City) {
	s.private.Reload(ctx, s.settings.live)
	facts, _ := s.private.Gallery(ctx) // the state tells why some are missing
	cities, jobs := s.queue.List()
	game := status.GameOf(s.in, s.settings.GameVersion)
	searched := make([]search.City, len(cities))
	for i, c := range cities {
		all = append(all, status.City{City: c, Game: game, Facts: facts[c.Pack], Restart: s.changes.needsRestart(c)})
		searched[i] = search.City{Name: c.Name, Facts: facts[c.Pack]}
	}
	s.searched.Store(&searched)
	for _, job := range jobs {
		i := slices.IndexFunc(all, func(c status.City) bool { return c.Name == job.City })
		if i < 0 {
			queued = append(queued, status.City{City: installer.City{Name: job.City}, Job: job}) // the index has dropped it
			continue
		}
		all[i].Job = job
		queued = append(queued, all[i])
	}
	return all, queued
}

func (s *session) isWorking() bool {
	all, _ := s.queue.Statuses()
	return slices.ContainsFunc(all, func(job queue.Status) bool { return job.Phase == queue.Queued || job.Phase == queue.Running })
}
