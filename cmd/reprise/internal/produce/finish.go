package produce

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"slices"

	"github.com/lifeplay-revival/reprise/cmd/reprise/internal/folderindex"
	"github.com/lifeplay-revival/reprise/cmd/reprise/internal/index"
	installer "github.com/lifeplay-revival/reprise/cmd/reprise/internal/oldindex"
	"github.com/lifeplay-revival/reprise/cmd/reprise/internal/records"
	"github.com/lifeplay-revival/reprise/cmd/reprise/internal/state"
	"github.com/lifeplay-revival/reprise/cmd/reprise/internal/table"
	"github.com/lifeplay-revival/reprise/internal/pack"
	"github.com/lifeplay-revival/reprise/internal/safefile"
)

// finish reads the folder as the night has left it, and writes the index and the table from that one view.
func (n *Night) finish(ctx context.Context, result *Result, nightErr error) error {
	run := records.LastRun{Unfinished: ctx.Err() != nil, Remaining: result.Remaining, Notes: n.warnings}
	run.Problems = n.unknownCities()
	if nightErr != nil && ctx.Err() == nil {
		run.Problems = append(run.Problems, records.Problem{Subject: "The night", Failure: records.NewFailure(nightErr)})
	}
	// All that is left reads no more than the night has changed, and must outlive Ctrl-C.
	lasting := context.WithoutCancel(ctx)
	view, err := result.View, error(nil)
	if slices.ContainsFunc(n.tasks, func(t *task) bool { return t.fate == taken || t.Plan.Find(state.Recook) != nil }) {
		if view, err = n.store.ReadAgain(lasting); err != nil {
			return errors.Join(nightErr, err, n.save(ctx))
		}
	}
	result.Changed = changedSince(result.Cities, view)
	if ctx.Err() == nil {
		result.Index, err = n.updateIndex(ctx, view)
		switch {
		case result.Index != nil:
			run.Notes = append(run.Notes, result.Index.Notes...)
		case ctx.Err() != nil:
			run.Unfinished = true
		case err != nil:
			run.Problems = append(run.Problems, records.Problem{Subject: installer.IndexName, Failure: records.NewFailure(err)})
		}
	}
	n.store.SetLastRun(run)
	saveErr := n.save(ctx) // which also takes in what another run has saved
	result.View = n.store.Refresh(lasting)
	var tableErr error
	result.Table, tableErr = table.Write(ctx, n.store.Store, result.View)
	return errors.Join(nightErr, err, saveErr, safefile.Explain(tableErr))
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
	opts := folderindex.Options(n.store, view, n.given)
	opts.Steps = n.opts.Proving
	result, err := index.Update(ctx, opts)
	if errors.Is(err, index.ErrNoPack) {
		return nil, nil
	}
	if err != nil {
		return nil, err
	}
	cities := map[string]*state.City{}
	for _, c := range view.Cities {
		cities[pack.CityKey(c.Name)] = c
	}
	for i, p := range result.Packs {
		name, _ := pack.ParseName(p.Zip)
		if p.State == index.Withheld {
			result.Packs[i].Err = nil // its city has said why
		}
		if c := cities[pack.IDKey(name.ID)]; c != nil {
			n.store.Ended(ctx, c, records.Indexing, leftOut(result.Packs[i].Err))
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
