package campaign

import (
	"cmp"
	"context"
	"slices"
	"time"

	"github.com/lifeplay-revival/reprise/internal/catalog"
	"github.com/lifeplay-revival/reprise/internal/cli/hint"
	"github.com/lifeplay-revival/reprise/internal/publish"
)

// LinkChecked is what a check found of one link.
type LinkChecked struct {
	City  string          `json:"city"`
	Zip   string          `json:"zip"`
	State publish.Verdict `json:"state"`
	By    catalog.Proof   `json:"by,omitempty"` // what confirmed it
	Link  string          `json:"link"`
}

// CheckLinks tries every link that players are given, and the repository's own files. It records the
// verdicts in the folder's catalog, and the next publish shares them. With full, it reads each pack whole.
func (f *Folder) CheckLinks(ctx context.Context, full bool) (checked []LinkChecked, problems []Problem, err error) {
	live, next := f.live(), f.merged()
	entries := slices.DeleteFunc(slices.Clone(live.Entries), func(e catalog.Entry) bool { return e.Withdrawn || e.Fault != "" })
	if len(entries) == 0 {
		return nil, nil, hint.New("nothing is published, so there is no link to check", "run reprise status to see what is next")
	}
	paths := map[string]string{}
	for _, c := range f.Cities {
		for _, file := range slices.Concat(c.Files.Own, c.Files.Earlier) {
			paths[file.SHA256] = file.Path
		}
	}
	for i, e := range entries {
		f.tell(Progress{Doing: "checking the links of " + e.City, Done: int64(i), Total: int64(len(entries))})
		hasLiveLink := len(e.LiveLinks()) > 0
		for _, known := range e.Links {
			if known.Dead != "" && hasLiveLink {
				continue
			}
			link, linkErr := publish.CheckLink(ctx, f.client, e, known, paths[e.SHA256], full)
			if ctx.Err() != nil {
				return checked, problems, cmp.Or(f.saveCatalog(next, nil), ctx.Err())
			}
			publish.Find(next, e.SHA256).SetLink(link, time.Now())
			result := LinkChecked{e.City, e.Zip, publish.VerdictOf(link), link.Proof, link.URL}
			if linkErr != nil && link.Dead == "" {
				result.State, result.By = publish.Unconfirmed, ""
			}
			checked = append(checked, result)
			f.tell(result)
			if linkErr != nil {
				problems = append(problems, linkProblem(e, link, linkErr))
			}
		}
	}
	if f.repository != nil {
		for _, err := range f.repository.CheckFiles(ctx) {
			problems = append(problems, NewProblem("the repository", err))
		}
	}
	return checked, problems, cmp.Or(f.saveCatalog(next, nil), f.planAll(ctx))
}

func linkProblem(e catalog.Entry, link catalog.Link, err error) Problem {
	problem := NewProblem(e.City, err)
	problem.Cause = link.URL + ": " + problem.Cause
	if link.Dead != "" {
		problem.Next = "run publish to upload the pack again, or give it another link"
	}
	return problem
}
