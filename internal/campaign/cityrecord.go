package campaign

import (
	"context"
	"errors"
	"time"

	"github.com/lifeplay-revival/reprise/internal/campaign/record"
	"github.com/lifeplay-revival/reprise/internal/cli/hint"
	"github.com/lifeplay-revival/reprise/recipe"
)

// The steps at which a city's failure is recorded.
const (
	stepConvert = "convert"
	stepCook    = "cook"
	stepPack    = "pack"
	stepWaiting = "waiting" // it lacked an earlier pack or an engine
)

func (f *Folder) save(c *City) error {
	if !f.writes {
		return nil
	}
	c.Record.Name = c.Name
	return c.Record.Write(c.Dir)
}

// noteTime records when the night's work on the city ended.
func (c *City) noteTime() {
	c.Record.Finished, c.Record.Seconds = time.Now().Truncate(time.Second), int(time.Since(c.started).Seconds())
}

// recordFailure keeps why a city failed, for status and the report.
func (f *Folder) recordFailure(ctx context.Context, c *City, step string, err error) {
	if !f.writes || c.Found.Err != nil || c.recordErr != nil {
		return
	}
	if errors.As(err, new(*recipe.EngineError)) {
		step = stepCook
	}
	cause, next := hint.Split(err)
	before := c.Record.Failure
	c.Record.Failure = &record.Failure{Step: step, Cause: cause, Next: next}
	// The failed step may have left a recipe or a checkpoint, and the zip may not have been hashed yet.
	f.observe(ctx, c)
	c.Record.Failure.Inputs = c.Plan.wantedDigest
	if before != nil && *before == *c.Record.Failure {
		return
	}
	c.noteTime()
	_ = f.save(c) // The failure is reported anyway, and may be that the disk is full.
}
