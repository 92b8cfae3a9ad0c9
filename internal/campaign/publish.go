package campaign

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"slices"
	"time"

	"github.com/lifeplay-revival/reprise/internal/catalog"
	"github.com/lifeplay-revival/reprise/internal/cli"
	"github.com/lifeplay-revival/reprise/internal/cli/hint"
	"github.com/lifeplay-revival/reprise/internal/publish"
	"github.com/lifeplay-revival/reprise/internal/publish/forgejo"
	"github.com/lifeplay-revival/reprise/internal/safefile"
)

// maxCommitTries bounds how often a publication starts again because a colleague has committed first.
const maxCommitTries = 6

// An Upload tells what became of one pack.
type Upload struct {
	City  string `json:"city"`
	Zip   string `json:"zip"`
	State string `json:"state"` // "uploaded", "already uploaded", "to upload" or "failed"
	Link  string `json:"link,omitempty"`
}

// A Publication is what Publish did, or would do in a dry run.
type Publication struct {
	Changes   []publish.Change
	Uploads   []Upload
	Committed bool   // the repository has changed, or would
	Address   string // of the repository's index; empty unless the repository is up to date
	Cities    int    // how many are offered to players
	Problems  []Problem
	Notes     []Note
}

// A publication is one call of Publish.
type publication struct {
	*Folder
	result Publication
	links  map[string]string // of the packs that were tried, by hash; "" for one that failed
	// stopped is set once an upload has failed in a way that every other would too.
	stopped bool
}

// Publish uploads the packs that are ready, and commits the catalog. A pack that fails stops no other.
func (f *Folder) Publish(ctx context.Context) (Publication, error) {
	if f.repository == nil {
		return Publication{}, cli.WrongCall(hint.New("no repository is given", "add --to https://HOST/OWNER/REPO; or, if you upload the packs yourself, run "+f.command("index")))
	}
	p := &publication{Folder: f, links: map[string]string{}}
	err := p.try(ctx)
	for try := 1; errors.Is(err, forgejo.ErrConflict) && try < maxCommitTries; try++ {
		err = f.reopen(ctx)
		if err == nil {
			err = p.try(ctx)
		}
	}
	f.LastRun.PublishProblems = p.result.Problems
	if err != nil && ctx.Err() == nil {
		f.LastRun.PublishProblems = append([]Problem{NewProblem("publish", err)}, p.result.Problems...)
	}
	return p.result, errors.Join(err, f.saveLastRun(), f.planAll(context.WithoutCancel(ctx)))
}

// reopen takes in the repository's latest commit, and plans the cities again.
func (f *Folder) reopen(ctx context.Context) error {
	f.inputs, f.Notes, f.Problems = inputs{}, nil, nil
	return f.load(ctx)
}

func (p *publication) try(ctx context.Context) error {
	pending, err := p.Pending(ctx)
	if err != nil {
		return err
	}
	isEmpty := len(pending.catalog.Entries)+len(pending.Uploads)+len(pending.catalog.Withdraw) == 0
	if p.IsConvertOnly() || isEmpty && p.repository.IsEmpty() {
		return hint.New("there is no pack to publish", "run reprise status to see why")
	}
	for _, problem := range pending.Problems {
		p.fail(problem)
	}
	p.result.Notes = pending.Notes
	// A missing text must show before the uploads, which may take hours.
	if pending.licenceErr != nil {
		return pending.licenceErr
	}
	if !p.writes {
		p.dryRun(pending)
		return nil
	}
	if err := p.repository.Prepare(ctx); err != nil {
		return err
	}
	uploaded, err := p.uploadAll(ctx, pending.Uploads)
	if err != nil {
		return err
	}
	entries := publish.EntriesOf(pending.catalog)
	for _, upload := range uploaded {
		entries.Add(upload).SetLink(catalog.Link{URL: p.links[upload.SHA256], Proof: catalog.ProofHash}, time.Now())
	}
	p.applySettings(pending.catalog) // Pending has reported what is wrong with them.
	return p.commit(ctx, pending, uploaded)
}

func (p *publication) fail(problem Problem) {
	if !slices.Contains(p.result.Problems, problem) {
		p.result.Problems = append(p.result.Problems, problem)
	}
}

func (p *publication) dryRun(pending Pending) {
	for _, upload := range pending.Uploads {
		p.ended(Upload{upload.City, upload.Name.String(), "to upload", p.repository.AssetURL(upload)})
	}
	p.result.Changes, p.result.Committed = pending.Changes, len(pending.Changes) > 0
	p.result.Address, p.result.Cities = pending.afterUploads.Address, len(pending.afterUploads.IndexEntries())
}

func (p *publication) ended(u Upload) {
	p.result.Uploads = append(p.result.Uploads, u)
	p.tell(u)
}

// uploadAll returns the packs that were uploaded and read back. Their addresses are in links.
func (p *publication) uploadAll(ctx context.Context, uploads []publish.Pack) (uploaded []publish.Pack, err error) {
	// Each pack is sent, and then read back.
	var done, total int64
	for _, upload := range uploads {
		total += 2 * upload.Bytes
	}
	for i, upload := range uploads {
		if _, wasTried := p.links[upload.SHA256]; !wasTried && !p.stopped {
			doing, before := fmt.Sprintf("uploading %s (%d/%d)", upload.City, i+1, len(uploads)), done
			p.links[upload.SHA256] = p.upload(ctx, upload, len(uploads)-i-1, func(bytes int64) {
				p.tell(Progress{Doing: doing, Done: before + bytes, Total: total, InBytes: true})
			})
		}
		if ctx.Err() != nil {
			return nil, ctx.Err()
		}
		if p.links[upload.SHA256] != "" {
			uploaded = append(uploaded, upload)
		}
		done += 2 * upload.Bytes
	}
	return uploaded, nil
}

// upload returns the pack's address, or "" if it has failed. Left counts the packs that come after it.
func (p *publication) upload(ctx context.Context, upload publish.Pack, left int, progress func(int64)) string {
	result, err := p.repository.Upload(ctx, upload, progress)
	state := "already uploaded"
	switch {
	case ctx.Err() != nil:
		return ""
	case err != nil:
		state, p.stopped = "failed", forgejo.StopsUploads(err)
		problem := NewProblem(upload.City, err)
		if p.stopped && left > 0 {
			problem.Cause += ", so " + cli.Count(left, "more pack was", "more packs were") + " not tried"
		}
		p.fail(problem)
	case result.Sent:
		state = "uploaded"
	}
	p.ended(Upload{upload.City, upload.Name.String(), state, result.URL})
	return result.URL
}

// commit makes the pending catalog the repository's, and then the folder's.
func (p *publication) commit(ctx context.Context, pending Pending, uploaded []publish.Pack) error {
	p.tell(Progress{Doing: "committing the catalog", Total: 1})
	next := pending.catalog
	data, missingText, err := p.data(ctx, next)
	if err := cmp.Or(err, missingText); err != nil {
		return err
	}
	files := data.AtHand()
	for path, text := range pending.texts {
		files[path] = text
		next.SetFile(path, safefile.HashBytes(text))
	}
	changes, cities := p.changesTo(next, uploaded), len(next.IndexEntries())
	committed, err := p.repository.Commit(ctx, next, files, "Publish "+cli.Count(cities, "city", "cities"))
	if err != nil {
		return err
	}
	p.result.Changes, p.result.Committed, p.result.Address, p.result.Cities = changes, committed, next.Address, cities
	p.Hosted, p.bundleAddress = next, next.Address
	// With a repository, no pack is left to upload by hand.
	_, err = publish.WriteUploadList(p.Dir, nil)
	return errors.Join(p.saveHosted(), p.saveCatalog(next.Clone(), data.New), err)
}
