package campaign

import (
	"cmp"
	"context"

	"github.com/lifeplay-revival/reprise/internal/publish"
)

// Bundle writes the zip that players unzip.
func (f *Folder) Bundle(ctx context.Context, output string) (publish.Bundle, error) {
	pending, err := f.Pending(ctx)
	if err != nil {
		return publish.Bundle{}, err
	}
	data, missingText, err := f.data(ctx, pending.catalog)
	if err := cmp.Or(err, missingText); err != nil {
		return publish.Bundle{}, err
	}
	bundle, err := publish.WriteBundle(ctx, data, publish.BundleOptions{Output: output, Program: f.Settings.Program, DryRun: f.Settings.DryRun})
	for _, problem := range pending.Problems {
		bundle.Notes = append(bundle.Notes, problem.Subject+": "+problem.Err().Error())
	}
	if len(pending.Changes) > 0 && f.Hosted != nil {
		bundle.Notes = append(bundle.Notes, "players get what the repository has, and that is not up to date; run "+f.command("publish"))
	}
	return bundle, err
}
