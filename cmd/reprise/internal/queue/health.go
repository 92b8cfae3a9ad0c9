package queue

import (
	"errors"
	"fmt"
	"sync"

	"github.com/lifeplay-revival/reprise/internal/cli/hint"
	"github.com/lifeplay-revival/reprise/internal/pack/cook"
)

// EngineHealth tells an engine that is down from cities that fail.
type EngineHealth struct {
	mu     sync.Mutex
	last   *cook.Failure
	inARow int
}

// Ended takes the outcome of a city that needed the engine.
func (h *EngineHealth) Ended(err error) {
	h.mu.Lock()
	defer h.mu.Unlock()
	failure, failed := errors.AsType[*cook.Failure](err)
	switch {
	case err == nil:
		h.last, h.inARow = nil, 0
	case !failed: // the engine had no part in it
	case h.last != nil && h.last.Step == failure.Step && h.last.Cause == failure.Cause:
		h.inARow++
	default:
		h.last, h.inARow = failure, 1
	}
}

// Down returns why the engine is started no more, or nil.
func (h *EngineHealth) Down() error {
	const limit = 3
	h.mu.Lock()
	defer h.mu.Unlock()
	if h.inARow < limit {
		return nil
	}
	return hint.Wrap(fmt.Errorf("the engine is down: %d cities in a row failed in %s with the same cause, so it was started no more", limit, h.last.Step),
		"fix that cause, and run again")
}
