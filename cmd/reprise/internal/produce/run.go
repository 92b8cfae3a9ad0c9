package produce

import (
	"cmp"
	"context"
	"fmt"
	"path/filepath"
	"runtime/debug"
	"slices"
	"strings"
	"sync"
	"time"

	"golang.org/x/sync/errgroup"

	"github.com/lifeplay-revival/reprise/cmd/reprise/internal/index"
	"github.com/lifeplay-revival/reprise/cmd/reprise/internal/options"
	"github.com/lifeplay-revival/reprise/cmd/reprise/internal/pictures"
	"github.com/lifeplay-revival/reprise/cmd/reprise/internal/progress"
	"github.com/lifeplay-revival/reprise/cmd/reprise/internal/queue"
	"github.com/lifeplay-revival/reprise/cmd/reprise/internal/records"
	"github.com/lifeplay-revival/reprise/cmd/reprise/internal/state"
	"github.com/lifeplay-revival/reprise/convert"
	"github.com/lifeplay-revival/reprise/internal/cli"
	"github.com/lifeplay-revival/reprise/internal/ordered"
	"github.com/lifeplay-revival/reprise/internal/safefile"
)

// A Result is what a night did.
type Result struct {
	Cities    []City   // those that ended, in name order
	Remaining []string // those that didn't, in the order in which they would be taken
	Notes     []convert.Note
	// Changed are the cities that ended well, and whose inputs changed before the night did.
	Changed []City
	Index   *index.Result
	Table   string      // the path of PRODUCTION.csv
	View    *state.View // the folder after the night; nil if the night didn't start
}

// Run produces the cities. A city's failure is in its Err, and leaves the others alone.
// Whatever stops the night once it has started, its table is written and its View returned.
func (n *Night) Run(ctx context.Context) (Result, error) {
	result := Result{Notes: n.sayNotes()}
	view, err := n.store.Read(ctx)
	if err != nil {
		return result, err
	}
	n.tasks, n.published = n.newTasks(view), map[string]bool{}
	for _, c := range view.Cities {
		n.published[c.Entry.Zip] = true
	}
	n.schedule()
	n.preflight(view)
	if err := n.start(ctx, view); err != nil {
		return result, err
	}
	n.boundMemory()
	result.Cities, err = n.produce(ctx)
	result.Remaining, result.View = n.remaining(), view
	if n.dryRun {
		return result, err
	}
	return result, n.finish(ctx, &result, err)
}

// start writes all that a kill must not lose, before any work.
func (n *Night) start(ctx context.Context, view *state.View) error {
	var recooks []*state.City
	for _, t := range n.tasks {
		if t.Plan.Find(state.Recook) != nil && n.failure(t.City) == nil {
			recooks = append(recooks, t.City)
		}
	}
	if !n.dryRun {
		n.store.BeginRecooks(recooks)
		n.store.SetLastRun(records.LastRun{Unfinished: true, Remaining: n.remaining(), Notes: n.warnings})
		if err := cmp.Or(n.save(ctx), n.store.WriteNight(), index.RememberWithdrawn(ctx, n.store.Dir, n.given.IfGiven(options.Withdraw))); err != nil {
			return err
		}
		pictures.Sweep(n.store.Dir)
		var unrecorded []string
		for _, c := range view.Cities {
			if c.Conversion.Dir != "" {
				safefile.Sweep(c.Conversion.Dir)
			}
			if e := c.Target; e.Recipe != nil && e.Pack.Path != "" && e.PackChanges == nil {
				// This records a pack that has no record, so that it is read only once, and can serve as its own checkpoint.
				if record := filepath.Join(c.Conversion.Dir, "made-"+e.Version+".json"); !safefile.Exists(record) {
					unrecorded = append(unrecorded, record)
				}
				_, _ = n.packer.Compare(ctx, e.Recipe)
			}
		}
		if len(unrecorded) > 0 {
			n.note(fmt.Sprintf("%s missing, first %s: each is made again from its recipe and its pack", cli.Count(len(unrecorded), "record is", "records are"), unrecorded[0]))
		}
	}
	// All at once, so that a plain run goes on after a bound or a kill.
	for _, c := range recooks {
		for _, path := range c.Plan.Find(state.Recook).SetsAside {
			if err := n.setAside(path); err != nil {
				return err
			}
		}
	}
	return nil
}

// boundMemory collects garbage more often if a large map is to be worked on. The heap is then a
// few large buffers without pointers, so that costs little, and lowers the peak.
func (n *Night) boundMemory() {
	const largeMapBytes = 16 << 20
	if slices.ContainsFunc(n.tasks, func(t *task) bool { return t.fate == taken && t.Planned.MapBytes > largeMapBytes }) {
		debug.SetGCPercent(25)
	}
}

func (n *Night) remaining() (cities []string) {
	for _, t := range n.tasks {
		if !t.ended {
			cities = append(cities, t.Name)
		}
	}
	return cities
}

// mayStart reports whether the night still starts a city that has work to do.
func (n *Night) mayStart(t *task) bool {
	tooLate := !n.until.IsZero() && !time.Now().Before(n.until)
	return !tooLate && (t.Plan.EngineSteps() == 0 || n.engine.Down() == nil)
}

// produce converts the cities, which takes minutes at most, and then packs them in order.
func (n *Night) produce(ctx context.Context) ([]City, error) {
	var total convert.Progress
	for _, t := range n.tasks {
		if t.fate != deferred {
			total.TotalCities++
			total.TotalBytes += t.Planned.MapBytes
		}
	}
	n.progress = progress.New(total, n.opts.Progress, n.opts.Steps)
	results := ordered.New(len(n.tasks), n.opts.Finished, n.opts.InOrder)
	end := func(t *task, city City) {
		city.Name, t.ended = t.Name, true
		city.Announced = city.Err != nil && t.expected != nil && t.Planned.Err == nil && strings.Contains(city.Err.Error(), t.expected.Error())
		n.progress.Ended(t.Name, t.Planned.MapBytes)
		results.Put(t.place, city)
	}
	converted, err := n.convertTasks(ctx, end)
	// Locating and drawing go on beside the packs. Only the engine needs a city's location.
	var cities []*state.City
	for _, t := range converted {
		cities = append(cities, t.City)
	}
	locate := sync.OnceValue(func() error { return n.locate(ctx, cities) })
	var beside errgroup.Group
	beside.Go(func() error { return cmp.Or(locate(), n.draw(ctx, converted)) })
	var jobs []queue.Job
	for _, t := range converted {
		if t.Plan.Find(state.Convert) != nil || t.Plan.Find(state.Recook) != nil {
			n.store.Replan(ctx, t.City)
		}
		steps := t.Plan.EngineSteps()
		n.progress.Expect(t.Name, steps)
		jobs = append(jobs, queue.Job{NeedsEngine: steps > 0, Do: func() {
			if steps > 0 {
				_ = locate() // reported below
			}
			if t.NeedsWork() && n.failure(t.City) == nil && !n.mayStart(t) {
				n.progress.Ended(t.Name, t.Planned.MapBytes)
			} else if city := n.pack(ctx, t); city.Err == nil || ctx.Err() == nil {
				end(t, city)
			}
		}})
	}
	queue.Run(ctx, n.given.Count(options.Jobs), jobs)
	return results.Close(), cmp.Or(err, beside.Wait(), ctx.Err(), n.engine.Down())
}
