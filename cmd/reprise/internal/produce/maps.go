package produce

import (
	"context"
	"errors"
	"fmt"
	"slices"

	"github.com/lifeplay-revival/reprise/cmd/reprise/internal/options"
	"github.com/lifeplay-revival/reprise/cmd/reprise/internal/pictures"
	"github.com/lifeplay-revival/reprise/cmd/reprise/internal/records"
	"github.com/lifeplay-revival/reprise/cmd/reprise/internal/state"
	"github.com/lifeplay-revival/reprise/convert"
	"github.com/lifeplay-revival/reprise/internal/names"
)

// convertTasks returns, in order, the tasks whose conversion is now current, and ends those that fail before.
func (n *Night) convertTasks(ctx context.Context, end func(*task, City)) ([]*task, error) {
	var toConvert []*state.City
	tasks := map[*state.City]*task{}
	fail := func(t *task, err error) { end(t, City{Err: err, Conversion: convert.City{Name: t.Name, Err: err}}) }
	for _, t := range n.tasks {
		switch {
		case t.fate == refused && t.Planned.Err != nil:
			n.store.Ended(ctx, t.City, records.Converting, t.expected)
			fail(t, t.expected)
		case t.fate == refused:
			n.store.Ended(ctx, t.City, records.Packing, t.expected)
			fail(t, t.expected)
		case t.fate == taken && t.Conversion.Err != nil:
			toConvert, tasks[t.City] = append(toConvert, t.City), t
		}
	}
	if !n.until.IsZero() {
		var cancel func()
		ctx, cancel = context.WithDeadline(ctx, n.until)
		defer cancel()
	}
	slices.SortFunc(toConvert, func(a, b *state.City) int { return names.Compare(a.Name, b.Name) })
	// What may not be replaced was refused above.
	_, err := n.convert(ctx, toConvert, true, n.progress.Converted, func(c *state.City, conversion convert.City) {
		if conversion.Err != nil {
			fail(tasks[c], conversion.Err)
		} else {
			c.Conversion, tasks[c].elapsed = conversion, conversion.Elapsed
		}
	})
	if errors.Is(err, context.DeadlineExceeded) {
		err = nil // the cities that it stopped are remaining
	}
	return slices.DeleteFunc(slices.Clone(n.tasks), func(t *task) bool { return t.ended || t.fate == deferred || t.Conversion.Err != nil }), err
}

// locate keeps where each converted city is, for the engine's .osm, the report and the players' window.
// A city that can't be located still gets its pack.
func (r *run) locate(ctx context.Context, converted []*state.City) error {
	plan := &convert.Plan{}
	for _, c := range converted {
		plan.Cities = append(plan.Cities, c.Planned)
	}
	if r.dryRun || ctx.Err() != nil || len(plan.Cities) == 0 {
		return ctx.Err()
	}
	slices.SortFunc(plan.Cities, func(a, b convert.Planned) int { return names.Compare(a.Name, b.Name) })
	located, err := convert.Locate(ctx, plan, convert.LocateOptions{
		Dir: r.store.Work, Jobs: r.given.Count(options.Jobs), Hash: r.store.Hashes.Hash,
		Places: r.given.Text(options.Places), OSM: r.given.List(options.OSM),
		Note: func(text string) { r.note(text) },
	})
	for _, city := range located {
		if city.Err != nil && ctx.Err() == nil {
			r.opts.Say(fmt.Sprintf("note: %s is not located: %v", city.Name, city.Err))
		} else if city.Warning != "" {
			r.opts.Say("warning: " + city.Name + ": " + city.Warning)
		}
	}
	return err
}

// draw makes the report's pictures while the packs are made, one city at a time to bound the memory.
func (n *Night) draw(ctx context.Context, converted []*task) error {
	for _, t := range converted {
		if !n.dryRun && ctx.Err() == nil {
			_, _ = pictures.Prepare(ctx, n.store.Dir, t.Conversion) // the report tries again, and says what is wrong
		}
	}
	return ctx.Err()
}
