package produce

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"slices"

	"github.com/lifeplay-revival/reprise/cmd/reprise/internal/index"
	"github.com/lifeplay-revival/reprise/cmd/reprise/internal/state"
	"github.com/lifeplay-revival/reprise/installer"
	"github.com/lifeplay-revival/reprise/internal/pack"
	"github.com/lifeplay-revival/reprise/internal/safefile"
)

// finish reads the folder as the night has left it, and writes the index and the table from that one view.
func (n *Night) finish(ctx context.Context, result *Result, nightErr error) error {
	run := state.LastRun{Unfinished: ctx.Err() != nil, Remaining: result.Remaining, Notes: n.warnings}
	run.Problems = unknownCities(n.plan, n.chosen)
	if nightErr != nil && ctx.Err() == nil {
		run.Problems = append(run.Problems, state.Problem{Subject: "The night", Failure: state.NewFailure(nightErr)})
	}
	// All that is left reads no more than the night has changed, and must outlive Ctrl-C.
	lasting := context.WithoutCancel(ctx)
	view, err := result.View, error(nil)
	if slices.ContainsFunc(n.tasks, func(t *task) bool { return t.worked || t.recook }) {
		n.store.ForgetInputs() // they may have changed while it worked
		if view, err = n.store.Read(lasting); err != nil {
			return errors.Join(nightErr, err, n.store.Save())
		}
	}
	result.Changed = changedSince(result.Cities, view)
	if ctx.Err() == nil {
		if result.Index, err = n.updateIndex(ctx, view); result.Index != nil {
			run.Notes = append(run.Notes, result.Index.Notes...)
		} else if run.Unfinished = ctx.Err() != nil; err != nil && !run.Unfinished {
			run.Problems = append(run.Problems, state.Problem{Subject: installer.IndexName, Failure: state.NewFailure(err)})
		}
	}
	n.store.SetLastRun(run)
	result.View = n.store.Refresh(lasting)
	var tableErr error
	result.Table, tableErr = writeTable(result.View)
	return errors.Join(nightErr, err, n.store.Save(), safefile.Explain(tableErr))
}

func changedSince(cities []City, view *state.View) (changed []City) {
	ended := map[string]bool{}
	for _, city := range cities {
		ended[city.Name] = city.Err == nil
	}
	for _, c := range view.Cities {
		if err := cmp.Or(c.Planned.Err, c.Refusal()); ended[c.Name] && err != nil {
			changed = append(changed, City{Name: c.Name, Err: fmt.Errorf("it changed during the night: %w", err)})
		}
	}
	return changed
}

// updateIndex returns nil if there is no pack. Without links it only lists the packs to upload.
func (n *Night) updateIndex(ctx context.Context, view *state.View) (*index.Result, error) {
	opts := n.indexOptions()
	opts.Withhold, opts.Hashes, opts.Served = view.Withhold(), n.store.Hashes, n.store.ServedLinks(view)
	opts.InheritedTexts = append(opts.InheritedTexts, view.Wordings()...)
	result, err := index.Update(ctx, opts)
	if errors.Is(err, index.ErrNoPack) {
		return nil, nil
	}
	if err != nil {
		return nil, err
	}
	cities := map[string]string{}
	for _, c := range view.Cities {
		cities[pack.CityKey(c.Name)] = c.Name
	}
	for _, p := range result.Packs {
		if name, err := pack.ParseName(p.Zip); err == nil && cities[pack.IDKey(name.ID)] != "" {
			n.store.Ended(cities[pack.IDKey(name.ID)], state.Indexing, leftOut(p.Err))
		}
	}
	return &result, nil
}

func leftOut(err error) error {
	if err == nil {
		return nil
	}
	return fmt.Errorf("left out of the index: %w", err)
}
