package campaign

import (
	"cmp"
	"context"
	"errors"
	"slices"

	"github.com/lifeplay-revival/reprise/internal/names"
	"github.com/lifeplay-revival/reprise/internal/parallel"
	"github.com/lifeplay-revival/reprise/internal/publish"
	"github.com/lifeplay-revival/reprise/internal/report/picture"
)

// finish brings the catalog up to date, and writes what the morning needs.
func (n *night) finish(ctx context.Context, cities []*City, nightErr error) (Night, error) {
	var result Night
	for _, c := range cities {
		o := n.outcomes[c]
		o.City, o.Result = c.Name, cmp.Or(o.Result, ResultRemaining)
		result.Outcomes = append(result.Outcomes, o)
	}
	for _, unknown := range n.inputs.unknown {
		result.Outcomes = append(result.Outcomes, Outcome{City: unknown.Subject, Result: ResultFailed, Err: unknown.Err()})
		n.tell(result.Outcomes[len(result.Outcomes)-1])
	}
	slices.SortFunc(result.Outcomes, func(a, b Outcome) int { return names.Compare(a.City, b.City) })
	if nightErr != nil && ctx.Err() == nil {
		result.Problems = append(result.Problems, NewProblem("the night", nightErr))
	}
	if ctx.Err() == nil {
		if err := n.updateCatalog(ctx, &result); err != nil && ctx.Err() == nil {
			result.Problems = append(result.Problems, NewProblem("the catalog", err))
		}
	}
	n.LastRun.Unfinished, n.LastRun.Problems = ctx.Err() != nil, result.Problems
	if ctx.Err() != nil {
		return result, errors.Join(ctx.Err(), n.saveLastRun())
	}
	return result, n.saveLastRun()
}

// updateCatalog gives the folder's catalog the new links and withdrawals, and lists the packs that lack a link.
func (n *night) updateCatalog(ctx context.Context, result *Night) error {
	n.tell(Progress{Doing: "updating the catalog", Total: 1})
	pending, err := n.Pending(ctx)
	if err != nil {
		return err
	}
	files, err := n.licenceTexts(pending.catalog)
	if err == nil && n.Hosted == nil && len(pending.catalog.Entries) > 0 {
		var data *publish.Data
		data, _, err = n.data(ctx, pending.catalog)
		if err == nil {
			files = data.New
		}
	}
	if err != nil {
		return err
	}
	if err := n.saveCatalog(pending.catalog, files); err != nil {
		return err
	}
	if n.Hosted == nil {
		result.Changes, pending.Changes = pending.Changes, nil
		n.republish()
	}
	result.Pending = pending
	if n.writes {
		_, err = publish.WriteUploadList(n.Dir, pending.Uploads)
	}
	return err
}

// newMaps returns the conversions that this night has written.
func (n *night) newMaps() []publish.Map {
	var maps []publish.Map
	for _, c := range n.Cities {
		if n.outcomes[c].Converted && n.writes {
			maps = append(maps, publish.Map{Dir: c.Dir, Conversion: c.Record.Convert.Conversion})
		}
	}
	return maps
}

// startDrawing makes the pictures of some maps in the background, so that the packs can be made meanwhile.
// It returns a function that waits for the last picture, and shows the progress while it waits.
func (n *night) startDrawing(ctx context.Context, maps []publish.Map) (wait func()) {
	drawn := make(chan picture.Set, len(maps))
	pool := parallel.Options[publish.Map, picture.Set]{Jobs: n.Settings.Jobs, Finished: func(set picture.Set) { drawn <- set }}
	go func() {
		defer close(drawn)
		_, _ = parallel.Map(ctx, maps, pool, func(ctx context.Context, m publish.Map) (picture.Set, error) {
			set, _ := picture.Prepare(ctx, n.Dir, m.Dir, m.Conversion) // The report tries again, and says why it can't.
			return set, nil
		})
	}()
	return func() {
		progress := Progress{Doing: "drawing the maps", Total: int64(len(maps))}
		n.tell(progress)
		for range drawn {
			progress.Done++
			n.tell(progress)
		}
	}
}
