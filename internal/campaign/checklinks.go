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
	By    catalog.Proof   `json:"by,omitempty"` // how this check confirmed it
	Link  string          `json:"link"`
}

// A linkCheck is one call of CheckLinks.
type linkCheck struct {
	*Folder
	full     bool
	paths    map[string]string // of the packs on this disk, by hash
	next     *publish.Entries  // of the catalog that gets the verdicts
	inUse    map[string]bool   // the addresses that some entry doesn't call dead
	checked  []LinkChecked
	problems []Problem
}

// CheckLinks tries every link that players are given, and the repository's own files. It records the
// verdicts in the folder's catalog, and the next publish shares them. With full, it reads each pack whole.
func (f *Folder) CheckLinks(ctx context.Context, full bool) (checked []LinkChecked, problems []Problem, err error) {
	live, next := f.live(), f.merged()
	live.Entries = slices.DeleteFunc(live.Entries, func(e catalog.Entry) bool { return e.Withdrawn || e.Fault != "" })
	if len(live.Entries) == 0 {
		return nil, nil, hint.New("nothing is published, so there is no link to check", "run reprise status to see what is next")
	}
	check := &linkCheck{Folder: f, full: full, paths: f.packPaths(), next: publish.EntriesOf(next), inUse: map[string]bool{}}
	for _, e := range live.Entries {
		for _, link := range e.LiveLinks() {
			check.inUse[link.URL] = true
		}
	}
	byCity := live.ByCity()
	for i, e := range live.Entries {
		f.tell(Progress{Doing: "checking the links of " + e.City, Done: int64(i), Total: int64(len(live.Entries))})
		offer := catalog.Offer(byCity[e.CityKey()], e.GameMin)
		isMissed := offer == nil || catalog.Compare(*offer, e) < 0
		for _, link := range e.Links {
			check.try(ctx, e, link, isMissed)
		}
	}
	if f.repository != nil {
		for _, err := range f.repository.CheckFiles(ctx) {
			check.problems = append(check.problems, NewProblem("the repository", err))
		}
	}
	return check.checked, check.problems, cmp.Or(f.saveCatalog(next, nil), ctx.Err(), f.planAll(ctx))
}

func (f *Folder) packPaths() map[string]string {
	paths := map[string]string{}
	for _, c := range f.Cities {
		for _, file := range slices.Concat(c.Files.Own, c.Files.Earlier) {
			paths[file.SHA256] = file.Path
		}
	}
	return paths
}

// try checks one link, and records its verdict. A link that was dead already and still is gets
// reported only if players miss its pack: if they have neither another link to it nor a later version.
func (c *linkCheck) try(ctx context.Context, e catalog.Entry, known catalog.Link, isMissed bool) {
	if hasMoved := known.Dead != "" && c.inUse[known.URL]; hasMoved {
		return
	}
	link, method, err := publish.CheckLink(ctx, c.client, e, known, c.paths[e.SHA256], c.full)
	if ctx.Err() != nil || known.Dead != "" && link.Dead != "" && !isMissed {
		return
	}
	result := LinkChecked{e.City, e.Zip, publish.VerdictOf(link), "", link.URL}
	if err == nil && result.State == publish.Confirmed {
		result.By = method
	}
	if hasLearnt := err == nil || link.Dead != known.Dead; hasLearnt {
		c.next.Find(e.SHA256).SetLink(link, time.Now())
	}
	if err != nil {
		problem := NewProblem(e.City, err)
		problem.Cause = link.URL + ": " + problem.Cause
		if link.Dead != "" {
			problem.Next = "run publish to upload the pack again, or give it another link"
		} else {
			result.State = publish.Unconfirmed
		}
		c.problems = append(c.problems, problem)
	}
	c.checked = append(c.checked, result)
	c.tell(result)
}
