package window

import (
	"context"
	"slices"
	"sync"
	"sync/atomic"
	"time"

	"github.com/lifeplay-revival/reprise/installer"
	"github.com/lifeplay-revival/reprise/internal/window/queue"
	"github.com/lifeplay-revival/reprise/internal/window/status"
)

const (
	askHostsEvery = 15 * time.Minute
	askAgainAfter = time.Minute // after a failure
)

// A session is the window's work on one game. It outlives the page that began it.
type session struct {
	in       *installer.Installer
	settings settings
	changes  *changeTracker

	queue        *queue.Queue
	restoreError error // why the stored queue can't be read

	listReady  chan struct{}                    // closed once the live list has come, or is no longer waited for
	lastListed atomic.Pointer[[]installer.City] // so that a search doesn't read the disk at each letter

	close func() // ends the queue, and waits for it
}

func (w *window) newSession(in *installer.Installer, set settings) *session {
	ctx, cancel := context.WithCancel(w.ctx)
	if w.changes[in.GameDir] == nil {
		w.changes[in.GameDir] = newChangeTracker(in.Cities())
	}
	s := &session{in: in, settings: set, changes: w.changes[in.GameDir], listReady: make(chan struct{})}
	s.queue = queue.New(ctx, in, queue.Options{WatchDir: w.watchDir, OnChange: s.changes.noteJob})
	s.restoreError = s.queue.Restore()
	var serving sync.WaitGroup
	serving.Go(func() { s.queue.Serve(w.watchEvery) })
	serving.Go(func() { s.followLiveList(ctx) })
	s.close = func() {
		cancel()
		serving.Wait()
	}
	return s
}

// followLiveList asks for the live list and its pictures now and then, until ctx ends.
func (s *session) followLiveList(ctx context.Context) {
	stopWaiting := sync.OnceFunc(func() { close(s.listReady) })
	defer time.AfterFunc(installer.HostWait, stopWaiting).Stop()
	for {
		hasHosts := len(s.in.LiveHosts()) > 0
		answered := hasHosts && s.settings.live && s.in.AskHosts(ctx)
		stopWaiting()
		// Without a bundle's host, the only pictures to fetch are those of an address that the player has named.
		if answered || !hasHosts {
			s.in.FetchPictures(ctx)
		}
		pause := askAgainAfter
		if answered {
			pause = askHostsEvery
		}
		if !s.queue.Sleep(pause) {
			return
		}
	}
}

// list returns every city, and separately those that have jobs, in the order of the queue.
func (s *session) list() (all, queued []status.City) {
	cities, jobs := s.queue.CitiesAndJobs()
	s.lastListed.Store(&cities)
	game := status.GameOf(s.in)
	for _, c := range cities {
		all = append(all, status.City{City: c, Game: game, Restart: s.changes.hasChanged(c)})
	}
	for _, job := range jobs {
		i := slices.IndexFunc(all, func(c status.City) bool { return c.Name == job.City })
		if i < 0 {
			gone := installer.City{Name: job.City, Title: job.Title}
			queued = append(queued, status.City{City: gone, Game: game, Job: job})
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
