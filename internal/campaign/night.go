package campaign

import (
	"cmp"
	"context"
	"errors"
	"slices"
	"sync"
	"time"

	"github.com/lifeplay-revival/reprise/internal/cli"
	"github.com/lifeplay-revival/reprise/internal/cli/hint"
	"github.com/lifeplay-revival/reprise/internal/parallel"
)

// A night is one call of Produce.
type night struct {
	*Folder
	mu       sync.Mutex
	outcomes map[*City]Outcome
	health   engineHealth
}

// Produce runs the plans of the chosen cities. A city's failure is in its Outcome, and leaves the others alone.
func (f *Folder) Produce(ctx context.Context) (Night, error) {
	if len(f.Settings.Inputs) == 0 {
		return Night{}, cli.WrongCall(hint.Wrap(errors.New("no input is given"), "name the folder of city zips, or set inputs in the settings"))
	}
	n := &night{Folder: f, outcomes: map[*City]Outcome{}}
	cities := n.order()
	if err := n.start(ctx, cities); err != nil {
		return Night{}, err
	}
	defer keepAwake()()
	toPack := n.convertAll(ctx, cities)
	locateErr := n.locateChosen(ctx)
	waitForPictures := n.startDrawing(ctx, n.newMaps())
	n.packAll(ctx, toPack)
	waitForPictures()
	return n.finish(ctx, cities, cmp.Or(locateErr, n.health.down()))
}

// order returns the chosen cities in the order in which they are taken: that of the lot, or else by name. Those whose
// pack must be replaced come first. Those that failed come last, so that they don't take the place of others.
func (n *night) order() []*City {
	rank := func(c *City) int {
		switch {
		case c.Plan.State == Failed:
			return 2
		case c.Plan.NeedsRedo:
			return 0
		}
		return 1
	}
	cities := n.chosen()
	slices.SortStableFunc(cities, func(a, b *City) int { return rank(a) - rank(b) })
	return cities
}

// refusal says why the night can't do a city's steps, or returns nil.
func (n *night) refusal(c *City) error {
	switch {
	case c.Plan.Obstacle != nil:
		return c.Plan.Obstacle.Err
	case n.lacksRedo(c):
		return hint.Wrapf(errors.New("it is out of date: "+c.Plan.redoReason), "undo the change, or run %s", n.redoCommand(c))
	case c.Plan.State == NotStarted && !c.Plan.HasWork():
		return hint.Wrap(errNoZip, "put it among the inputs")
	}
	return nil
}

func (f *Folder) lacksRedo(c *City) bool { return c.Plan.NeedsRedo && !f.Settings.Redo }

// canPack reports whether a city would get a pack tonight, were there no limit.
func (n *night) canPack(c *City) bool { return c.Plan.Pack != nil && n.refusal(c) == nil }

// waits reports whether a city is left for another night because it lacks an earlier pack or an engine.
// A limit asks for the next cities that can be made, whereas a city that is named must be made.
func (n *night) waits(c *City) bool {
	return c.Plan.isBlockedBy(Waiting) && n.Settings.Limit > 0 && !n.inputs.areNamed
}

// convertAll converts the cities that the night takes, and returns those that are to be packed. Only a
// conversion shows that a map is damaged or is a placeholder, so such a city gives its place to the next.
func (n *night) convertAll(ctx context.Context, cities []*City) (toPack []*City) {
	limit := cmp.Or(n.Settings.Limit, len(cities))
	batch, left := n.nextBatch(cities, limit)
	for len(batch) > 0 && ctx.Err() == nil {
		n.convertBatch(ctx, batch)
		for _, c := range batch {
			if n.settle(ctx, c) {
				toPack = append(toPack, c)
			}
		}
		batch, left = n.nextBatch(left, limit-len(toPack))
	}
	return toPack
}

// nextBatch takes as many cities that can be packed as there are places, and all those that can't.
func (n *night) nextBatch(cities []*City, places int) (batch, left []*City) {
	for _, c := range cities {
		switch {
		case !n.canPack(c):
			batch = append(batch, c)
		case places > 0:
			batch = append(batch, c)
			places--
		default:
			left = append(left, c)
		}
	}
	return batch, left
}

func (n *night) shouldConvert(c *City) bool {
	if !c.Plan.Convert || n.lacksRedo(c) {
		return false
	}
	// A city that lacks an earlier pack or an engine is still converted, unless a limit asks for a short night.
	return c.Plan.Obstacle == nil || c.Plan.isBlockedBy(Waiting) && !n.waits(c)
}

func (n *night) convertBatch(ctx context.Context, batch []*City) {
	batch = filter(batch, n.shouldConvert)
	n.convertCities(ctx, batch, func(c *City, err error) {
		n.update(c, func(o *Outcome) { o.Converted = err == nil })
		if err != nil {
			n.fail(ctx, c, stepConvert, err)
		}
	})
}

// settle ends a city that gets no pack tonight. It reports whether the city is to be packed.
func (n *night) settle(ctx context.Context, c *City) bool {
	err := n.refusal(c)
	switch {
	case n.outcome(c).Result != "" || ctx.Err() != nil:
	case n.waits(c):
		n.update(c, func(o *Outcome) { o.Why = causeOf(err) })
	case c.Plan.isBlockedBy(Waiting) && c.Record.Convert != nil:
		n.fail(ctx, c, stepWaiting, err)
	case err != nil:
		// The plan finds this again each time, so there is nothing to record.
		n.end(c, ResultFailed, err)
	case c.Plan.Pack != nil:
		return true
	case c.Plan.State == Packed || c.Plan.State == StatePublished:
		n.end(c, ResultDone, nil)
	default:
		n.end(c, ResultSkipped, nil)
	}
	return false
}

// packAll packs the cities in order. Those that need the engine go one at a time, and don't hold up the others.
func (n *night) packAll(ctx context.Context, cities []*City) {
	progress := newPackProgress(cities, n.tell)
	toCook := filter(cities, (*City).needsEngine)
	others := filter(cities, func(c *City) bool { return !c.needsEngine() })
	var cooking sync.WaitGroup
	cooking.Go(func() {
		for _, c := range toCook {
			if ctx.Err() == nil && !n.isLate() && n.health.down() == nil {
				n.health.ended(c.Name, n.packCity(ctx, c, progress))
			}
			progress.ended(c)
		}
	})
	_, _ = parallel.Map(ctx, others, parallel.Options[*City, *City]{Jobs: n.Settings.Jobs}, func(ctx context.Context, c *City) (*City, error) {
		if !n.isLate() {
			_ = n.packCity(ctx, c, progress) // The city's outcome has the error.
		}
		progress.ended(c)
		return c, nil
	})
	cooking.Wait()
}

func (c *City) needsEngine() bool { return c.Plan.Pack != nil && c.Plan.Pack.NeedsEngine }

func (n *night) isLate() bool {
	return !n.Settings.Until.IsZero() && !time.Now().Before(n.Settings.Until)
}

func (n *night) packCity(ctx context.Context, c *City, progress *packProgress) error {
	c.started = time.Now()
	out := n.outcome(c)
	err := n.pack(ctx, c, &out, func(step string, took time.Duration) {
		n.tell(EngineStep{c.Name, step, took})
		progress.step(c, step, took)
	})
	n.update(c, func(o *Outcome) { *o = out })
	if err == nil {
		n.end(c, ResultMade, nil)
	} else if ctx.Err() == nil {
		n.fail(ctx, c, stepPack, err)
	}
	return err
}
