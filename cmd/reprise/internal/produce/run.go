package produce

import (
	"cmp"
	"context"
	"runtime/debug"
	"slices"
	"strings"
	"sync"
	"time"

	"golang.org/x/sync/errgroup"

	"github.com/lifeplay-revival/reprise/cmd/reprise/internal/index"
	"github.com/lifeplay-revival/reprise/cmd/reprise/internal/pictures"
	"github.com/lifeplay-revival/reprise/cmd/reprise/internal/queue"
	"github.com/lifeplay-revival/reprise/cmd/reprise/internal/state"
	"github.com/lifeplay-revival/reprise/convert"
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
	result := Result{Notes: n.chosen.Notes}
	for _, text := range n.warnings {
		result.Notes = append(result.Notes, convert.Note{Text: text})
	}
	for _, note := range result.Notes {
		n.opts.Say("note: " + note.Text)
	}
	n.store.Begin(n.settings, n.plan, n.chosen)
	view, err := n.store.Read(ctx)
	if err != nil {
		return result, err
	}
	n.tasks, n.published = n.newTasks(view), map[string]bool{}
	for _, c := range view.Cities {
		n.published[c.Entry.Zip] = true
	}
	n.preflight()
	if err := n.start(ctx, view); err != nil {
		return result, err
	}
	n.boundMemory()
	result.Cities, err = n.produce(ctx)
	result.Remaining, result.View = n.remaining(), view
	if n.opts.DryRun {
		return result, err
	}
	return result, n.finish(ctx, &result, err)
}

// start writes all that a kill must not lose, before any work.
func (n *Night) start(ctx context.Context, view *state.View) error {
	if !n.opts.DryRun {
		n.store.SetLastRun(state.LastRun{Unfinished: true, Remaining: n.remaining()})
		night, err := state.ReadNight(n.folder.Dir)
		if err = cmp.Or(err, n.store.Save()); err == nil {
			err = safefile.Explain(night.Write(n.folder.Dir, n.folder.Work))
		}
		if err != nil {
			return err
		}
		pictures.Sweep(n.folder.Dir)
		for _, c := range view.Cities {
			if c.Conversion.Dir != "" {
				safefile.Sweep(c.Conversion.Dir)
			}
			if c.Target.Done {
				// This records a pack from before there were records, so that it is read only once.
				_, _ = n.packer.Compare(ctx, c.Target.Recipe)
			}
		}
	}
	for _, t := range n.tasks {
		if t.recook {
			if err := n.setCookAside(ctx, t); err != nil {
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
	if slices.ContainsFunc(n.tasks, func(t *task) bool { return t.worked && t.Planned.MapBytes > largeMapBytes }) {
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

// tooLate reports whether the time has come to start no new city.
func (n *Night) tooLate() bool { return !n.opts.Until.IsZero() && !time.Now().Before(n.opts.Until) }

// produce converts the cities, which takes minutes at most, and then packs them in order.
func (n *Night) produce(ctx context.Context) ([]City, error) {
	n.progress = newProgress(n.tasks, n.opts)
	results := ordered.New(len(n.tasks), n.opts.Finished, n.opts.InOrder)
	end := func(t *task, city City) {
		city.Name, t.ended = t.Name, true
		city.Announced = city.Err != nil && t.expected != nil && strings.Contains(city.Err.Error(), t.expected.Error())
		n.progress.ended(t)
		results.Put(t.place, city)
	}
	conversions, err := n.convert(ctx, end)
	// Locating and drawing go on beside the packs. Only the engine needs a city's location.
	locate := sync.OnceValue(func() error { return n.locate(ctx, conversions) })
	var beside errgroup.Group
	beside.Go(func() error { return cmp.Or(locate(), n.draw(ctx, conversions)) })
	var jobs []queue.Job
	for _, t := range n.tasks {
		conversion, ok := conversions[t]
		if !ok || ctx.Err() != nil {
			continue
		}
		if t.Conversion = conversion; !conversion.Resumed {
			t.elapsed = conversion.Elapsed
			n.store.Judge(ctx, t.City)
		}
		n.progress.expect(t.Name, t.engineSteps())
		jobs = append(jobs, queue.Job{NeedsEngine: t.engineSteps() > 0, Do: func() {
			if t.engineSteps() > 0 {
				_ = locate() // reported below
			}
			if t.NeedsWork() && t.expected == nil && n.tooLate() {
				n.progress.ended(t)
			} else if city := n.pack(ctx, t); city.Err == nil || ctx.Err() == nil {
				end(t, city)
			}
		}})
	}
	queue.Run(ctx, n.opts.Jobs, jobs)
	return results.Close(), cmp.Or(err, beside.Wait(), ctx.Err())
}
