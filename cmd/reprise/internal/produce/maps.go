package produce

import (
	"context"
	"errors"
	"fmt"
	"slices"

	"github.com/lifeplay-revival/reprise/cmd/reprise/internal/pictures"
	"github.com/lifeplay-revival/reprise/convert"
	"github.com/lifeplay-revival/reprise/internal/winname"
)

// convert returns the conversions that are current, and ends the cities that have none.
func (n *Night) convert(ctx context.Context, end func(*task, City)) (map[*task]convert.City, error) {
	conversions, byName := map[*task]convert.City{}, map[string]*task{}
	plan := &convert.Plan{Notes: n.chosen.Notes}
	fail := func(t *task, err error) { end(t, City{Err: err, Conversion: convert.City{Name: t.Name, Err: err}}) }
	for _, t := range n.tasks {
		switch {
		case t.deferred:
		case t.refusal != nil:
			fail(t, t.refusal)
		case t.Conversion.Err == nil:
			conversions[t] = t.Conversion
		default:
			plan.Cities, byName[t.Name] = append(plan.Cities, t.Planned), t
		}
	}
	slices.SortFunc(plan.Cities, func(a, b convert.Planned) int { return winname.Compare(a.Name, b.Name) })
	opts := n.settings.ConvertOptions(n.folder.Work)
	opts.Jobs, opts.DryRun, opts.Resume, opts.Progress = n.opts.Jobs, n.opts.DryRun, true, n.progress.converted
	if n.opts.Redo {
		opts.SetAside = func(path string) error { return n.archive.Move(path, "") }
	}
	opts.Finished = func(city convert.City) {
		if t := byName[city.Name]; city.Err != nil {
			fail(t, city.Err)
		} else {
			conversions[t] = city
		}
	}
	if !n.opts.Until.IsZero() {
		var cancel func()
		ctx, cancel = context.WithDeadline(ctx, n.opts.Until)
		defer cancel()
	}
	_, err := n.store.Convert(ctx, plan, opts)
	if errors.Is(err, context.DeadlineExceeded) {
		err = nil // the cities that it stopped are remaining
	}
	return conversions, err
}

// locate keeps where each converted city is, for the engine's .osm, the report and the players' window.
// A city that can't be located still gets its pack.
func (n *Night) locate(ctx context.Context, conversions map[*task]convert.City) error {
	plan := &convert.Plan{}
	for t := range conversions {
		plan.Cities = append(plan.Cities, t.Planned)
	}
	if n.opts.DryRun || ctx.Err() != nil || len(plan.Cities) == 0 {
		return ctx.Err()
	}
	slices.SortFunc(plan.Cities, func(a, b convert.Planned) int { return winname.Compare(a.Name, b.Name) })
	located, err := convert.Locate(ctx, plan, convert.LocateOptions{
		Dir: n.folder.Work, Jobs: n.opts.Jobs, Places: n.opts.Places, OSM: n.opts.OSM, Hash: n.store.Hashes.Hash,
		Note: func(text string) { n.opts.Say("note: " + text) },
	})
	for _, city := range located {
		if city.Err != nil && ctx.Err() == nil {
			n.opts.Say(fmt.Sprintf("note: %s is not located: %v", city.Name, city.Err))
		} else if city.Warning != "" {
			n.opts.Say("warning: " + city.Name + ": " + city.Warning)
		}
	}
	return err
}

// draw makes the report's pictures while the packs are made, one city at a time to bound the memory.
func (n *Night) draw(ctx context.Context, conversions map[*task]convert.City) error {
	for _, city := range conversions {
		if !n.opts.DryRun && ctx.Err() == nil {
			_, _ = pictures.Prepare(ctx, n.folder.Dir, city) // the report tries again, and says what is wrong
		}
	}
	return ctx.Err()
}
