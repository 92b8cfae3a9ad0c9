package fetch

import (
	"sync"
	"time"

	"github.com/lifeplay-revival/reprise/internal/web"
)

// stallNotice is how long a download makes no progress before its caller hears of it.
const stallNotice = 5 * time.Second

// A stallReporter calls a Request's Stalled when progress stops, and again when it resumes.
type stallReporter struct {
	report func(stalled bool)
	timer  *time.Timer

	mu      sync.Mutex
	done    int64
	stalled bool
	stopped bool
}

// reportStalls returns r with a Progress that also watches for stalls. Call stop when the download ends.
func reportStalls(r Request, clock web.Clock, held int64) (watched Request, stop func()) {
	if r.Stalled == nil {
		return r, func() {}
	}
	s := &stallReporter{report: r.Stalled, done: held}
	s.timer = clock.AfterFunc(stallNotice, s.expire)
	watched = r
	watched.Progress = func(stage string, done int64) {
		s.advance(done)
		r.Progress(stage, done)
	}
	return watched, s.stop
}

func (s *stallReporter) expire() {
	s.mu.Lock()
	defer s.mu.Unlock()
	if !s.stopped && !s.stalled {
		s.stalled = true
		s.report(true)
	}
}

func (s *stallReporter) advance(done int64) {
	s.mu.Lock()
	defer s.mu.Unlock()
	if done == s.done {
		return // Each new try repeats the count.
	}
	s.done = done
	s.timer.Reset(stallNotice)
	if s.stalled {
		s.stalled = false
		s.report(false)
	}
}

func (s *stallReporter) stop() {
	s.mu.Lock()
	defer s.mu.Unlock()
	s.stopped = true
	s.timer.Stop()
}
