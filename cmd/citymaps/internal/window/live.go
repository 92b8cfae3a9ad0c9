package window

import (
	"context"
	"time"

	"github.com/lifeplay-revival/reprise/internal/privateapi"
)

const (
	askEvery      = 15 * time.Minute
	askAgainAfter = time.Minute // a failure
)

// followLiveIndex asks for the live index and its pictures now and then, until ctx ends.
func (s *session) followLiveIndex(ctx context.Context) {
	timer := time.AfterFunc(privateapi.HostWait, s.stopWaiting)
	defer timer.Stop()
	for {
		answered := s.private.AskHosts(ctx)
		s.stopWaiting()
		pause := askAgainAfter
		if answered {
			s.private.KeepPictures(ctx)
		}
		if answered && len(s.private.LiveHosts()) > 0 {
			pause = askEvery
		}
		if !s.queue.Sleep(pause) {
			return
		}
	}
}
