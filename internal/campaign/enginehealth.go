package campaign

import (
	"errors"
	"fmt"

	"github.com/lifeplay-revival/reprise/internal/cli/hint"
	"github.com/lifeplay-revival/reprise/recipe"
)

// maxLikeFailures is how many cities in a row must fail alike before the engine counts as down.
const maxLikeFailures = 3

// engineHealth tells an engine that is down from cities that fail. Only the engine's queue uses it during a night.
type engineHealth struct {
	pattern string
	inARow  int
}

// ended takes the outcome of a city that needed the engine.
func (h *engineHealth) ended(city string, err error) {
	switch {
	case err == nil:
		h.inARow = 0
	case !errors.As(err, new(*recipe.EngineError)):
	case h.pattern == NewProblem(city, err).pattern():
		h.inARow++
	default:
		h.pattern, h.inARow = NewProblem(city, err).pattern(), 1
	}
}

// down says why the engine is not started any more, or returns nil.
func (h *engineHealth) down() error {
	if h.inARow < maxLikeFailures {
		return nil
	}
	return hint.Wrap(fmt.Errorf("%d cities in a row failed in the engine with the same cause, so it was not started again", maxLikeFailures), "fix that cause, and run again")
}
