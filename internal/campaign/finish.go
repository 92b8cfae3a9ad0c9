package campaign

import (
	"cmp"
	"context"
	"errors"

	"github.com/lifeplay-revival/reprise/internal/publish"
)

// finish brings the catalog up to date, and writes what the morning needs.
func (n *night) finish(ctx context.Context, cities []*City, nightErr error) (Night, error) {
	var result Night
	for _, c := range cities {
		o := n.outcomes[c]
		o.City, o.Result = c.Name, cmp.Or(o.Result, ResultRemaining)
		result.Outcomes = append(result.Outcomes, o)
	}
	for _, unknown := range n.unknownCities() {
		n.tell(unknown)
		result.Outcomes = append(result.Outcomes, unknown)
	}
	result.Outcomes = byName(result.Outcomes)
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
func (f *Folder) updateCatalog(ctx context.Context, result *Night) error {
	f.tell(Progress{Doing: "updating the catalog", Total: 1})
	pending, err := f.Pending(ctx)
	if err != nil {
		return err
	}
	files, err := f.licenceTexts(pending.catalog)
	if err == nil && f.Hosted == nil && len(pending.catalog.Entries) > 0 {
		var data *publish.Data
		data, _, err = f.data(ctx, pending.catalog)
		if err == nil {
			files = data.New
		}
	}
	if err != nil {
		return err
	}
	if err := f.saveCatalog(pending.catalog, files); err != nil {
		return err
	}
	if f.Hosted == nil {
		result.Changes, pending.Changes = pending.Changes, nil
		f.republish()
	}
	result.Pending = pending
	if f.writes {
		_, err = publish.WriteUploadList(f.Dir, pending.Uploads)
	}
	return err
}
