package window

import (
	"context"
	"sync"
	"sync/atomic"

	"github.com/lifeplay-revival/reprise/cmd/citymaps/internal/queue"
	"github.com/lifeplay-revival/reprise/installer"
	"github.com/lifeplay-revival/reprise/internal/privateapi"
)

// A session is the window's work on one game. It outlives the page that began it.
type session struct {
	in      *installer.Installer
	private privateapi.Installer
	live    bool // the live index is asked for
	queue   *queue.Queue
	close   func()       // ends the queue, and waits for it
	started atomic.Int64 // the last job of the start route, which requests that name no job are about

	// listable is closed by stopWaiting, once the live index has come or has had its time.
	listable    chan struct{}
	stopWaiting func()

	atLaunch map[string]installer.City
	mu       sync.Mutex
	changed  map[string]bool // the cities that have been changed since, here or from a terminal
}

func (w *window) newSession(in *installer.Installer, live bool) *session {
	ctx, cancel := context.WithCancel(w.ctx)
	s := &session{in: in, private: privateapi.Of(in), live: live, listable: make(chan struct{}), atLaunch: map[string]installer.City{}, changed: map[string]bool{}}
	s.stopWaiting = sync.OnceFunc(func() { close(s.listable) })
	s.private.Reload(ctx, live)
	s.queue = queue.New(ctx, in, queue.Options{WatchDir: w.watchDir, OnChange: func(job queue.Status) { s.noteChange(job.City, job.Changed) }})
	for _, c := range in.Cities() {
		s.atLaunch[c.Name] = c
	}
	var serving sync.WaitGroup
	serving.Go(func() { s.queue.Serve(w.watchEvery) })
	serving.Go(func() { s.followLiveIndex(ctx) })
	s.close = func() {
		cancel()
		serving.Wait()
	}
	return s
}

// noteChange reports whether the city has changed, now or earlier.
func (s *session) noteChange(city string, changed bool) bool {
	s.mu.Lock()
	defer s.mu.Unlock()
	s.changed[city] = s.changed[city] || changed
	return s.changed[city]
}

// needsRestart reports whether the city has been put in place since the window opened.
func (s *session) needsRestart(c installer.City) bool {
	old := s.atLaunch[c.Name]
	changed := c.IsInstalled() != old.IsInstalled() || c.InstalledVersion != old.InstalledVersion || old.Damaged && !c.Damaged ||
		old.InstalledSHA256 != "" && c.InstalledSHA256 != old.InstalledSHA256
	return s.noteChange(c.Name, changed) && c.IsInstalled()
}
